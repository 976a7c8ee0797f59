"""The scanner for large input: scan, look up and spell, each a kernel that releases the GIL.

A scan reads questions of one form into `boards[side, row]` and returns where it stopped and how
many rows it filled. It adds up one bit for each label of a board: n bits make n ones only if no two
are equal, since a carry loses a one. Hot indices are unsigned, which spares the test for negatives.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._batch.forms import MOST_FORMS, Form, Forms, Span
from shortlex._engines.interface import Bulk
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import load64, store64
from shortlex._tables.outcomes import NONE, STATUS_NAMES

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

ROWS = 2**15  # the most questions in one call, which bounds its memory whatever the words' lengths
SLACK = 8  # names are copied eight bytes at a time, so their buffers have this much to spare
NEWLINE = 10
ROOT = 256


class Labels(NamedTuple):
    """A trie of the labels. The node after a first byte is that byte, and 0 is a dead end."""

    child: NDArray[np.uint16]  # by node and byte
    colour: Bytes  # by node
    bit: Numbers  # by node: 1 << colour, or 0 where no label ends


class Gaps(NamedTuple):
    """A form: gap k is `text[begins[k] : begins[k + 1]]`.

    Where each label is one byte, every byte of a question has a fixed place too.
    """

    text: Bytes
    begins: Numbers
    text_places: NDArray[np.uint32]
    label_places: NDArray[np.uint32]


class Names(NamedTuple):
    """What to write for each move, with its joiner, and for each status, counted from the end."""

    text: Bytes  # a row each, padded to a multiple of 8 bytes
    sizes: Numbers
    joiner: int  # its size
    letters: Bytes  # by move, if all names are one byte (12 ns a word and not 48); else empty


@kernel
def scan_fixed(block: Bytes, at: int, gaps: Gaps, labels: Labels, boards: Bytes) -> tuple[int, int]:
    """Scan questions whose labels are one byte each: 17 ns a pair, where `scan_any` takes 66."""
    sides, rows, cells = boards.shape
    text, _, text_places, label_places = gaps
    _, colour, bit = labels
    size = len(text) + len(label_places)
    rows = min(rows, (len(block) - at) // size)
    for row in range(rows):
        wrong, first = 0, np.uint32(at)
        for number in range(len(text)):
            wrong |= block[first + text_places[number]] ^ text[number]
        for side in range(sides):
            seen = 0
            for cell in range(cells):
                label = block[first + label_places[np.uint32(side * cells + cell)]]
                boards[side, row, cell] = colour[label]
                seen += bit[label]
            wrong |= seen ^ (1 << cells) - 1
        if wrong:
            return at, row
        at += size
    return at, rows


@helper
def _skip_gap(block: Bytes, at: int, gaps: Gaps, gap: int) -> int:
    """Where the gap ends; beyond the block if other bytes stand in its place."""
    for place in range(gaps.begins[gap], gaps.begins[gap + 1]):
        if at >= len(block) or block[at] != gaps.text[place]:
            return len(block) + 1
        at += 1
    return at


@kernel
def scan_any(block: Bytes, at: int, gaps: Gaps, labels: Labels, boards: Bytes) -> tuple[int, int]:
    """Scan questions whose labels have any length."""
    sides, rows, cells = boards.shape
    child, colour, bit = labels
    for row in range(rows):
        end = at
        for side in range(sides):
            seen = 0
            for cell in range(cells):
                end, node = _skip_gap(block, end, gaps, side * cells + cell), ROOT
                while end < len(block) and child[node, block[end]]:
                    node = child[node, block[end]]
                    end += 1
                boards[side, row, cell] = colour[node]
                seen += bit[node]
            if seen != (1 << cells) - 1:
                return at, row
        end = _skip_gap(block, end, gaps, sides * cells)
        if end > len(block):
            return at, row
        at = end
    return at, rows


@helper
def _put(text: Bytes, at: int, names: Names, name: int) -> int:
    for offset in range(0, names.sizes[name], SLACK):
        store64(text, at + offset, load64(names.text, name * names.text.shape[1] + offset))
    return at + int(names.sizes[name])


@kernel
def spell(
    moves: Bytes | NDArray[np.uint16],
    lengths: NDArray[np.int32],
    limit: int,
    names: Names,
    text: Bytes,
) -> tuple[int, int]:
    """Write a line for each word; return the bytes written, and bit -status for each status."""
    at = statuses = longest = 0
    letters = names.letters
    for length in lengths:
        longest = max(longest, length)
    for row in range(len(lengths)):
        length = NONE if lengths[row] > limit else lengths[row]
        if length < 0:
            statuses |= 1 << -length
            at = _put(text, at, names, len(names.sizes) + length)
        elif len(letters):
            for step in range(longest):  # too many, but a loop of one length is never mispredicted
                text[np.uint64(at + step)] = letters[moves[row, step]]
            at += length
        elif length > 0:
            for step in range(length):
                at = _put(text, at, names, moves[row, step])
            at -= names.joiner
        text[at] = NEWLINE
        at += 1
    return at, statuses


def _trie(labels: Sequence[bytes]) -> Labels:
    prefixes = sorted({label[:size] for label in labels for size in range(len(label) + 1)})
    nodes = {text: text[0] if len(text) == 1 else at for at, text in enumerate(prefixes, ROOT)}
    size = ROOT + len(nodes)
    trie = Labels(np.zeros((size, 256), np.uint16), np.zeros(size, np.uint8), np.zeros(size, int))
    for prefix in prefixes[1:]:
        trie.child[nodes[prefix[:-1]], prefix[-1]] = nodes[prefix]
    for colour, label in enumerate(labels):
        trie.colour[nodes[label]], trie.bit[nodes[label]] = colour, 1 << colour
    return trie


def _bytes(text: bytes) -> Bytes:
    return np.frombuffer(text, np.uint8)


def count_label(block: bytes, label: bytes) -> int:
    """How often a label of one character stands in a block, ten times as fast as `bytes.count`."""
    return int(np.count_nonzero(_bytes(block) == label[0]))


def _names(moves: Sequence[str], joiner: str) -> Names:
    texts = [name + joiner for name in moves] + [STATUS_NAMES[s] for s in sorted(STATUS_NAMES)]
    rows = [text.encode("utf-8", "backslashreplace") for text in texts]
    width = -(-max(map(len, rows)) // SLACK) * SLACK
    padded = _bytes(b"".join(row.ljust(width) for row in rows)).reshape(-1, width)
    letters = b"".join(rows[: len(moves)])
    letters = letters.ljust(2**16) if len(letters) == len(moves) else b""
    return Names(padded, np.array([*map(len, rows)], np.int64), len(joiner), _bytes(letters))


@lru_cache(MOST_FORMS)
def _gaps(form: Form) -> Gaps:
    text = b"".join(form.gaps)
    begins = np.array([*accumulate(map(len, form.gaps), initial=0)], np.int64)
    others = sorted(set(range(len(text) + len(form.places))) - set(form.places))
    return Gaps(_bytes(text), begins, np.array(others, np.uint32), np.array(form.places, np.uint32))


def _length_lines(lengths: NDArray[np.int32], limit: int) -> tuple[bytes, frozenset[int]]:
    """The lines, and the statuses met. A status is negative, and so counts from the end."""
    shown = np.where(lengths > limit, NONE, lengths).tolist()
    lines = [*range(max(shown) + 1), *(STATUS_NAMES[status] for status in sorted(STATUS_NAMES))]
    text = b"".join(map([f"{line}\n".encode() for line in lines].__getitem__, shown))
    return text, frozenset(STATUS_NAMES).intersection(shown)


class CompiledScanner:
    """For labels and move names of any length, on any complete table."""

    threaded = True

    def __init__(self, forms: Forms, bulk: Bulk) -> None:
        puzzle = forms.puzzle
        self._bulk, self._lengths, self._limit = bulk, forms.lengths, forms.limit
        self._scan = scan_fixed if forms.single else scan_any
        self._labels = _trie(forms.labels)
        self._names = _names(puzzle.moves, puzzle.joiner or "")
        self._longest = int(self._names.sizes[: len(puzzle.moves)].max())
        self._solved = np.tile(np.array(puzzle.pieces.solved, np.uint8), (ROWS, 1))

    def answer(self, block: bytes, at: int, form: Form) -> Span:
        """The answers from `at` up to the first question that is not clean or of another form."""
        boards = np.empty((form.has_start + form.has_target, *self._solved.shape), np.uint8)
        end, rows = self._scan(_bytes(block), at, _gaps(form), self._labels, boards)
        if not rows:
            return Span(at)
        starts = boards[0] if form.has_start else self._solved
        targets = boards[-1] if form.has_target else self._solved
        moves, lengths = self._bulk.look_up(starts[:rows], targets[:rows])
        if self._lengths:
            return Span(end, rows, rows * form.lines, *_length_lines(lengths, self._limit))
        line = max(moves.shape[1] * self._longest, self._names.text.shape[1]) + 1
        text = np.empty(rows * line + SLACK, np.uint8)
        size, met = spell(moves, lengths, self._limit, self._names, text)
        statuses = frozenset(status for status in STATUS_NAMES if met >> -status & 1)
        return Span(end, rows, rows * form.lines, text[:size].data, statuses)
