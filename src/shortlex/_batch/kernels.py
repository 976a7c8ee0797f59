"""The compiled stages on either side of a bulk look-up: text to boards, and words to text."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._engines.jit import helper, kernel
from shortlex._engines.jit.bits import load64, store64
from shortlex._engines.outcomes import NONE

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.int64]

SLACK = 8  # text is copied eight bytes at a time, so its buffers have this much to spare


class Labels(NamedTuple):
    """A trie of the labels. Node 0 is a dead end, and node 1 is the root."""

    child: NDArray[np.int32]  # by node and byte
    colour: Bytes  # by node
    bit: Numbers  # by node: 1 << colour, or 0 where no label ends


class Gaps(NamedTuple):
    """A form. Gap k is `text[begins[k] : begins[k + 1]]`."""

    text: Bytes
    begins: Numbers


class Names(NamedTuple):
    """What to write for each move, with its joiner, and for each status, counted from the end."""

    text: Bytes  # a row each, padded to a multiple of 8 bytes
    sizes: Numbers
    joiner: int  # its size


@helper
def _skip_gap(block: Bytes, at: int, gaps: Gaps, gap: int) -> int:
    """Where the gap ends, or the end of the block if other bytes stand in its place."""
    for place in range(gaps.begins[gap], gaps.begins[gap + 1]):
        if at >= len(block) or block[at] != gaps.text[place]:
            return len(block) + 1
        at += 1
    return at


@kernel
def scan(block: Bytes, at: int, gaps: Gaps, labels: Labels, boards: Bytes) -> tuple[int, int]:
    """Read questions of one form into `boards[side, row]`; return where it stopped, and the rows.

    The bits of n labels add up to n ones only if no two are equal, since a carry loses a one.
    """
    sides, rows, cells = boards.shape
    for row in range(rows):
        end = at
        for side in range(sides):
            seen = 0
            for cell in range(cells):
                end, node = _skip_gap(block, end, gaps, side * cells + cell), 1
                while end < len(block) and labels.child[node, block[end]]:
                    node = labels.child[node, block[end]]
                    end += 1
                boards[side, row, cell] = labels.colour[node]
                seen += labels.bit[node]
            if seen != (1 << cells) - 1:
                return at, row
        end = _skip_gap(block, end, gaps, sides * cells)
        if end > len(block):
            return at, row
        at = end
    return at, rows


@helper
def _put(text: Bytes, at: int, names: Names, name: int) -> int:
    for offset in range(0, names.sizes[name], 8):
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
    at = statuses = 0
    for row in range(len(lengths)):
        length = NONE if lengths[row] > limit else lengths[row]
        if length < 0:
            statuses |= 1 << -length
            at = _put(text, at, names, len(names.sizes) + length)
        elif length > 0:
            for step in range(length):
                at = _put(text, at, names, moves[row, step])
            at -= names.joiner
        text[at] = 10
        at += 1
    return at, statuses
