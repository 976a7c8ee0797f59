"""Which lines are clean: those laid out exactly like one that the parser has read.

A *form* is a question's text with the labels taken out, such as `........,........`. The first
time one is seen, it is filled with known boards and given to the parser, which so decides both
whether it is allowed and which board is which. A scanner then has only to match the gaps byte for
byte and to check that each board holds every label once.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import accumulate

from shortlex._batch.questions import Pair
from shortlex._model.board_text import runs_together
from shortlex._model.errors import InputError
from shortlex._model.hints import NamedTuple
from shortlex._model.puzzle import Puzzle

MOST_CELLS = 56  # the compiled scan adds up one bit for each label
MOST_FORMS = 256
LONGEST_FORM = 4_096
NO_LIMIT = 2**31 - 1  # the longest length that a table can give

_LINE = re.compile(rb"[^\n]*\n?(?:[ \t\r]*\n)*+")  # with the blank lines that follow it
_SEPARATORS = b" \t,;\"'->\r\n"


class Form(NamedTuple):
    """A layout of one question. A board that it does not hold is the solved one."""

    gaps: tuple[bytes, ...]  # before each label, and after the last
    has_start: bool
    has_target: bool
    lines: int
    places: tuple[int, ...]  # where each label stands, if all are one byte long


class Span(NamedTuple):
    """A block up to `end`: questions of one form, answered, or else lines left to the parser."""

    end: int
    questions: int = 0
    lines: int = 0
    text: bytes | memoryview = b""
    statuses: frozenset[int] = frozenset()


def has_forms(puzzle: Puzzle) -> bool:
    """Whether scanners can read this puzzle's boards and write its words."""
    pieces = puzzle.pieces
    labels = "".join(map(str, pieces.sets[0].labels))
    simple = labels.isascii() and all(str(label).isalnum() for label in pieces.sets[0].labels)
    fits = pieces.plain and pieces.distinct and 1 < pieces.cells <= MOST_CELLS
    return simple and fits and puzzle.joiner is not None and puzzle.goals == (pieces.solved,)


class Forms:
    """The forms met so far.

    A scanner answers with words of up to `max_length` moves or, with `lengths`, with their lengths.
    With `midway`, every question is a pair that may go *across* lines, and it tells whether the
    parser holds half of one.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        parse: Callable[[str], Pair | None],
        max_length: int | None = None,
        lengths: bool = False,
        midway: Callable[[], bool] | None = None,
    ) -> None:
        self.puzzle, self.lengths = puzzle, lengths
        self.limit = NO_LIMIT if max_length is None else min(max_length, NO_LIMIT)
        self.across, self.midway = midway is not None, midway or (lambda: False)
        meanings = puzzle.pieces.meanings[: puzzle.cells]
        self.labels = [str(meaning.label).encode() for meaning in meanings]  # by colour
        self.single = runs_together(puzzle.pieces)
        self._parse = parse
        self._known: dict[bytes, Form | None] = {}
        self._mark = self.labels[0]
        letters = b"".join(self.labels)
        self._marks = bytes.maketrans(letters, self._mark[:1] * len(letters))

    def _skeleton(self, text: bytes) -> bytes:
        """The text with one and the same label in the place of each."""
        if self.single:
            return text.translate(self._marks)
        return re.sub(rb"[0-9A-Za-z]+", self._mark, text)

    def line_end(self, block: bytes, at: int) -> int:
        """Where the line at `at` ends, with any blank lines after it."""
        match = _LINE.match(block, at)
        assert match is not None  # the pattern also matches nothing
        return match.end()

    def at(self, block: bytes, at: int) -> tuple[Form | None, int]:
        """The form of the question at `at`, if it is clean, and where that question ends."""
        end = self.line_end(block, at)
        if self.across and block.count(self._mark, at, end) == 1:
            end = self.line_end(block, end)
        if end - at > LONGEST_FORM:
            return None, end
        skeleton = self._skeleton(block[at:end])
        if skeleton not in self._known and len(self._known) < MOST_FORMS:
            self._known[skeleton] = self._learn(skeleton)
        return self._known.get(skeleton), end

    def _learn(self, skeleton: bytes) -> Form | None:
        *gaps, last = skeleton.split(self._mark)
        solved = self.puzzle.pieces.solved
        if len(gaps) not in (len(solved), 2 * len(solved)) or not last.endswith(b"\n"):
            return None
        if b"".join([*gaps, last]).strip(_SEPARATORS) or b"\r" in skeleton.replace(b"\r\n", b""):
            return None
        first, second = (*solved[1:], solved[0]), solved[::-1]
        filled = [gap + self.labels[c] for gap, c in zip(gaps, first + second, strict=False)]
        try:
            read = self._parse(b"".join([*filled, last]).decode())
        except InputError:
            return None
        roles: dict[Pair | None, tuple[bool, bool]] = {(first, second): (True, True)}
        if len(gaps) == len(solved):
            roles = {(first, None): (True, False), (solved, first): (False, True)}
        if read not in roles:
            return None
        places = tuple(end - 1 for end in accumulate(len(gap) + 1 for gap in gaps))
        return Form((*gaps, last), *roles[read], skeleton.count(b"\n"), places)
