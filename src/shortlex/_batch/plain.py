"""The scanner that needs no NumPy: clean lines of up to eight tiles, by operations on bytes.

Lines of one form are equally long, so a slice with that stride takes one cell out of thousands of
boards. `_tables/lanes.py` relabels and ranks those columns, and one `join` spells the answers. A
question then takes some 0.2 µs, so that loading Numba pays only from millions of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

from shortlex._batch.forms import NO_LIMIT, Form, Forms, Span
from shortlex._tables.lanes import Lanes, LaneTable, column
from shortlex._tables.outcomes import NONE, STATUS_NAMES, UNREACHABLE

ROWS = 2**12  # the most questions in one call


def _repeats(block: bytes, at: int, form: Form, width: int) -> int:
    """How many rows from `at` have the form's gaps, up to `ROWS`, found by doubling."""
    shape = b"\0".join(form.gaps)
    gaps = [(at + place, bytes([byte])) for place, byte in enumerate(shape) if byte]
    count, step = 0, 1
    while step:
        begin, end = count * width, at + (count + step) * width
        if count + step <= ROWS and all(
            block[begin + p : end : width] == b * step for p, b in gaps
        ):
            count, step = count + step, count + step
        else:
            step //= 2
    return count


class LaneScanner:
    """A word has one letter for each move, and a status is a word of one made-up letter."""

    threaded = False

    def __init__(self, forms: Forms, table: LaneTable) -> None:
        puzzle, letters, labels = forms.puzzle, table.letters, b"".join(forms.labels)
        self._solved, self._lengths = puzzle.pieces.solved, forms.lengths
        self._bits = bytes(1 << labels.index(byte) if byte in labels else 0 for byte in range(256))
        self._joiner = puzzle.joiner or ""
        self._as_printed = puzzle.joiner == ""
        spare = max(map(ord, letters)) + 1
        self._newline = "\n" if self._as_printed else chr(spare)
        unreachable, none = chr(spare + 1), chr(spare + 2)
        self._statuses = {unreachable: UNREACHABLE, none: NONE}
        self._named = {letter: STATUS_NAMES[status] for letter, status in self._statuses.items()}
        names = dict(zip(letters, (name + self._joiner for name in puzzle.moves), strict=True))
        self._names = str.maketrans(names | self._named | {self._newline: "\n"})
        self._words = [unreachable if word is None else word for word in table.words]
        if forms.limit != NO_LIMIT:
            self._words = [
                none if len(word) > forms.limit and word != unreachable else word
                for word in self._words
            ]

    def answer(self, block: bytes, at: int, form: Form) -> Span:
        """The answers from `at` up to the first question that is not clean or of another form."""
        width = form.places[-1] + 1 + len(form.gaps[-1])
        rows = _repeats(block, at, form, width)
        lanes, cells = Lanes(rows), len(self._solved)
        tiles = block[at : at + rows * width].translate(self._bits)
        columns = [column(tiles[place::width]) for place in form.places]
        solved = [lanes.ones << colour for colour in self._solved]
        start = columns[:cells] if form.has_start else solved
        target = columns[-cells:] if form.has_target else solved
        ranks = lanes.ranks(lanes.relabelled(start, target))
        rows = lanes.sound(start, target)
        words = itemgetter(*ranks, 0)(self._words)[:rows]  # the 0 makes even one a tuple
        return Span(at + rows * width, rows, rows * form.lines, *self._spell(words))

    def _spell(self, words: Sequence[str]) -> tuple[bytes, frozenset[int]]:
        """The lines, and the statuses among them."""
        text = self._newline.join(words) + self._newline
        statuses = frozenset(status for letter, status in self._statuses.items() if letter in text)
        if self._lengths:
            text = "".join([f"{self._named.get(word, len(word))}\n" for word in words])
        elif statuses or not self._as_printed:
            text = text.translate(self._names)
        if self._joiner:
            text = text.replace(self._joiner + "\n", "\n")
        return text.encode("utf-8", "backslashreplace"), statuses
