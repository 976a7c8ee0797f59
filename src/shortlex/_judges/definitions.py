"""A judge: how its input frames the cases, how it prints an answer, and what it accepts.

A format works with any moves and any row of labels: `Judge.on` puts it on a teacher's own puzzle.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from shortlex._judges.templates import PLACEHOLDER, Templates
from shortlex._judges.tokens import Tokens
from shortlex._judges.typed import TypedBoards, Typing, typed_boards
from shortlex._model.board_text import is_typable
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.hints import NamedTuple
from shortlex._model.moves import Word
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle


class Case(NamedTuple):
    """One question. Only a word of at most `limit` moves counts.

    Where the judge gives no target, `target` is the solved board, and the goals are the puzzle's.
    """

    start: Board
    target: Board
    limit: int | None = None


def _without_trailing_space(text: str) -> str:
    return re.sub(r"(?<![ \t\r])[ \t\r]+$", "", text, flags=re.MULTILINE).rstrip()


def _no_space_after_0(text: str) -> str:
    return re.sub(r"^0 $", "0", text, flags=re.MULTILINE)


def _one_space_after_lengths(text: str) -> str:
    return _no_space_after_0(re.sub(r"^(\d+) +", r"\1 ", text, flags=re.MULTILINE))


def squeezed(text: str) -> str:
    """The text with no white space at all."""
    return "".join(text.split())


SPACINGS: dict[str, Callable[[str], str]] = {  # an output without the white space that is forgiven
    "exact": str,
    "after-0": _no_space_after_0,
    "after-length": _one_space_after_lengths,
    "trailing": _without_trailing_space,
    "any": squeezed,
}


class Judge(NamedTuple):
    """A judge's format, and what its statement promises."""

    name: str
    puzzle: Puzzle
    framing: str  # "one", "counted", "to-end" or "sentinel"
    sentinel: str
    fields: tuple[str, ...]  # of a case, in order: "start", "target", "limit"
    typing: Typing
    templates: Templates
    limit: int | None  # of every case
    files: tuple[str, str] | None  # what programs for this problem read and write
    streams_only: bool  # but this judge gives them no files
    any_word: bool  # it accepts any valid word, not just the shortlex one
    any_shortest: bool  # or any of the least length
    most_moves: int | None  # in a word that it accepts
    spacing: Callable[[str], str]
    most_cases: int | None
    timed_cases: int | None  # so many must be answered in the time; None: `most_cases`
    most_depth: int | None
    most_limit: int | None
    time_limit: float | None  # seconds
    memory_limit: int | None  # bytes
    unsolvable: bool  # a case may have no answer
    needs_move: bool  # no case is solved already, or the statement does not say what is printed

    @property
    def many(self) -> bool:
        """Whether the judge's inputs hold many cases."""
        return self.framing != "one" and self.most_cases != 1

    def holds(self, cases: int) -> bool:
        """Whether its inputs hold many cases, and may hold this many."""
        return self.many and cases <= (self.most_cases or cases)

    @property
    def has_target(self) -> bool:
        """Whether a case gives its target."""
        return "target" in self.fields

    @property
    def has_pairs(self) -> bool:
        """Whether it gives its start too. An end that is not given is the solved board."""
        return "start" in self.fields and self.has_target

    @property
    def has_limit(self) -> bool:
        """Whether a case gives its limit."""
        return "limit" in self.fields

    @property
    def is_limited(self) -> bool:
        """Whether cases have a limit, of their own or in common."""
        return self.has_limit or self.limit is not None

    @property
    def deepest(self) -> int | None:
        """The most moves that any answer has, as far as the statement says."""
        bounds = self.most_depth, self.limit, self.most_limit, self.most_moves
        return min((bound for bound in bounds if bound is not None), default=None)

    @property
    def length_only(self) -> bool:
        """Whether an answer shows no word."""
        return "{word}" not in self.templates.word

    @property
    def bare_pairs(self) -> bool:
        """Whether only pairs go in and words come out, so that the scanners of a batch serve."""
        pairs = (self.framing, self.fields, self.limit) == ("to-end", ("start", "target"), None)
        return pairs and self.typing == Typing(packed=True) and self.templates == Templates()

    @property
    def boards(self) -> TypedBoards:
        """How it types the puzzle's boards."""
        return typed_boards(self.typing, self.puzzle)

    def on(self, puzzle: Puzzle) -> Judge:
        """The same format on another puzzle."""
        check_puzzle(puzzle)
        return self._replace(puzzle=puzzle)

    def allows(self, case: Case, length: int) -> bool:
        """Whether a word may be this long."""
        limits = case.limit, self.limit, self.most_moves
        return all(limit is None or length <= limit for limit in limits)

    def cases_in(self, text: str) -> Iterator[Case]:
        """The cases of a whole input."""
        return self.read(Tokens(enumerate(text.splitlines(), 1)))

    def read(self, tokens: Tokens) -> Iterator[Case]:
        """Each case, as soon as it is complete."""
        boards, solved = self.boards, self.puzzle.pieces.solved
        what = "a limit on the moves" + (f", or {self.sentinel}" if self.sentinel else "")
        for _ in self._frames(tokens):
            ends, limit = {"start": solved, "target": solved}, self.limit
            for field in self.fields:
                if field == "limit":
                    limit = tokens.number(what)
                else:
                    ends[field] = boards.read(tokens, f"the {field}")
            yield Case(ends["start"], ends["target"], limit)

    def _frames(self, tokens: Tokens) -> Iterator[None]:
        """Yield where a case begins."""
        if self.framing == "one":
            yield
        elif self.framing == "counted":
            count = tokens.number("the number of cases")
            for done in range(count):
                if not tokens.more():
                    raise tokens.error(f"the input ends after {counted(done, 'case')} of {count:,}")
                yield
        else:
            while tokens.more() and not tokens.skip(self.sentinel):
                yield

    def input(self, cases: Sequence[Case]) -> str:
        """An input that holds these cases."""
        write = self.boards.write
        lines = [str(len(cases))] if self.framing == "counted" else []
        lines += (
            str(case.limit) if field == "limit" else write(getattr(case, field))
            for case in cases
            for field in self.fields
        )
        lines += [self.sentinel] if self.sentinel else []
        return "".join(line + "\n" for line in lines)

    def output(self, number: int, case: Case, word: Word | None, end: Board | None = None) -> str:
        """The answer to case `number` (from 1), where None is no word. It shows cells of `end`."""
        templates = self.templates
        if word is None:
            return templates.no_answer.replace("{case}", str(number)) + "\n"

        def shown(placeholder: re.Match[str]) -> str:
            name, _, cell = placeholder[1].partition(" ")
            if cell:
                board = end or self.puzzle.trail(case.start, word)[-1]
                return self.boards.label(board, int(cell) - 1)
            if name == "word":
                return self._spelt(case.start, word)
            return str(number if name == "case" else len(word))

        template = templates.word if word or templates.no_move is None else templates.no_move
        return re.sub(PLACEHOLDER, shown, template) + "\n"

    def _spelt(self, start: Board, word: Word) -> str:
        separator, size = self.templates.separator, self.templates.wrap or len(word) or 1
        lines = [slice(at, at + size) for at in range(0, len(word), size)]
        if self.names_pieces:
            names = [self.boards.slid(*step) for step in pairwise(self.puzzle.trail(start, word))]
            separator = separator or ("" if self.has_letters else " ")
        elif separator is None:
            return "\n".join(self.puzzle.spell(word[line]) for line in lines)
        else:
            names = self.puzzle.names(word)
        return "\n".join(separator.join(names[line]) for line in lines)

    @property
    def names_pieces(self) -> bool:
        """Whether a move is printed as the piece that it slides. Another puzzle may have none."""
        return self.templates.by_piece and slides_distinct_pieces(self.puzzle)

    @property
    def move_names(self) -> Sequence[str]:
        """What printed words are made of."""
        if not self.names_pieces:
            return self.puzzle.moves
        blank = self.puzzle.pieces.blank
        return [symbol for colour, symbol in enumerate(self.boards.symbols) if colour != blank]

    @property
    def has_letters(self) -> bool:
        """Whether those are one character each."""
        return max(map(len, self.move_names)) == 1

    def read_word(self, text: str) -> list[str] | None:
        """The names of the moves in one answer; None if it has no word in the format's shape."""
        word = self.templates.read(text).get("word")
        if word is None or self.length_only:
            return None
        return list(squeezed(word)) if self.has_letters else word.split()


def slides_distinct_pieces(puzzle: Puzzle) -> bool:
    """Whether the piece that slides tells which move is made."""
    return puzzle.pieces.blank is not None and puzzle.pieces.distinct


def check_puzzle(puzzle: Puzzle) -> None:
    """Refuse a puzzle whose boards no judge's format can hold."""
    if puzzle.blocks or len(puzzle.pieces.sets) > 1 or not is_typable(puzzle.pieces):
        raise InputError(
            f"a judge's board is one row of simple labels, which {quoted(puzzle.name)} has not: "
            "use `shortlex batch` for it"
        )
