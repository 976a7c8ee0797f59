"""A judge's answers as templates, such as `Case {case}: {length}`. Each is followed by a line end.

The placeholders are `{case}`, `{length}`, `{word}` and `{cell N}`: what ends up in that cell.
"""

from __future__ import annotations

import re
from functools import lru_cache

from shortlex._model.hints import NamedTuple

PLACEHOLDER = r"\{([^{}]*)\}"
_PATTERNS = {"case": r"\d{1,18}", "length": r"\d{1,18}", "word": ".*?", "cell": r"\S{1,20}"}


class Templates(NamedTuple):
    """What is printed for a word, for the empty word, and where there is none."""

    word: str = "{word}"
    no_move: str | None = None  # None: as any word
    no_answer: str = "unreachable"
    separator: str | None = None  # between moves; None: as `solve` prints them
    wrap: int | None = None  # moves a line
    by_piece: bool = False  # a move is printed as the piece that it slides

    def read(self, text: str) -> dict[str, str]:
        """What an answer shows, whatever its white space: `word`, `length`, `case`, `cell_7`."""
        text = " ".join(text.split())
        if _pattern(self.no_answer).fullmatch(text):
            return {}
        if self.no_move is not None and (found := _pattern(self.no_move).fullmatch(text)):
            shown = {"word": "", "length": "0", **found.groupdict()}
            if shown["length"] == "0" and not shown["word"]:
                return shown
        shown = found.groupdict() if (found := _pattern(self.word).fullmatch(text)) else {}
        if "word" in shown and (mark := (self.separator or "").strip()):
            shown["word"] = shown["word"].replace(mark, " ")
        return shown


@lru_cache(maxsize=64)
def _pattern(template: str) -> re.Pattern[str]:
    """For text in which each run of white space is one space."""
    items: list[str] = []
    for at, part in enumerate(parts := re.split(PLACEHOLDER, template)):
        name = part.replace(" ", "_")
        if at % 2 == 0:
            items += map(re.escape, "".join(part.split()))
        elif part in parts[1:at:2]:
            items.append(f"(?P={name})")
        else:
            items.append(f"(?P<{name}>{_PATTERNS[part.split()[0]]})")
    return re.compile(" ?+".join(items))
