"""The boards that a shard of a colouring gained last, as a list, and the marks that they make.

The shard's numbers are cut into equal *spans*, and the list starts with the bit at which each span
ends in it. A span is a byte k and, for each board, the *gap* of numbers skipped before it, in a
Rice code: a 0 bit for each 2^k, a 1 bit, and the low k bits. With k = 2, a gap of 9 is 00 1 and
the two bits of 1. The k that suits the span makes this never longer than a bit for each number.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import load64, popcount, prefetch, store64, trailing_zeros
from shortlex._tables.dense.images import AHEAD, ImageScratch, ImageTables, find_images
from shortlex._tables.dense.numbering import Numbers

Bytes = NDArray[np.uint8]
Limbs = NDArray[np.uint64]

_ONE = np.uint64(1)


class GapList(NamedTuple):
    """A list, with eight bytes to spare after it."""

    content: Bytes
    first: int  # the shard's first number
    spans: int
    span: int  # how many numbers each has


def list_bytes(spans: int, boards: int) -> int:
    """The most that a list takes."""
    return boards // 8 + 10 * spans


@kernel
def write_list(newer: Limbs, older: Limbs, gained: GapList) -> int:
    """List the bits that `newer` has and `older` lacks. Returns the list's length."""
    content, limbs, byte = gained.content, gained.span // 64, 8 * gained.spans
    for span in range(gained.spans):
        after, before = newer[span * limbs :][:limbs], older[span * limbs :][:limbs]
        count = 0
        for limb in range(limbs):
            count += popcount(after[limb] & ~before[limb])
        end = 8 * byte
        if count:
            low = 0
            while count << low + 1 <= gained.span - count:
                low += 1
            content[byte] = low
            end = _write_gaps(after, before, low, content, byte + 1)
        store64(content, 8 * span, np.uint64(end))
        byte = (end + 7) // 8
    return byte


@helper
def _write_gaps(newer: Limbs, older: Limbs, low: int, content: Bytes, byte: int) -> int:
    held, used, skipped_from = 0, 0, 0  # the bits that are not yet whole bytes, and how many
    for limb in range(len(newer)):
        fresh = newer[limb] & ~older[limb]
        while fresh:
            place = 64 * limb + trailing_zeros(fresh)
            fresh &= fresh - _ONE
            gap, skipped_from = place - skipped_from, place + 1
            used += gap >> low
            while used >= 32:
                store64(content, byte, np.uint64(held))
                held, used, byte = held >> 32, used - 32, byte + 4
            held |= (2 * (gap & (1 << low) - 1) + 1) << used
            used += low + 1
    store64(content, byte, np.uint64(held))
    return 8 * byte + used


@kernel
def read_span(gained: GapList, span: int, numbers: Numbers) -> int:
    """Write out a span's numbers. Returns how many there are."""
    content, count = gained.content, 0
    before = np.int64(load64(content, 8 * span - 8)) if span else 64 * gained.spans
    byte, end = (before + 7) // 8, np.int64(load64(content, 8 * span))
    bit, number = 8 * byte + 8, gained.first + span * gained.span
    low = content[byte] & 31
    while bit < end:
        window = load64(content, bit >> 3) >> np.uint64(bit & 7)
        zeros = trailing_zeros(window)
        if zeros >= 32:
            bit, number = bit + 32, number + (32 << low)
            continue
        number += (zeros << low) + (np.int64(window >> np.uint64(zeros + 1)) & (1 << low) - 1)
        numbers[np.uint64(count)] = number
        bit, number, count = bit + zeros + 1 + low, number + 1, count + 1
    return count


@kernel
def mark(
    images: ImageTables,
    scratch: ImageScratch,
    numbers: Numbers,
    moves: Numbers,
    first: int,
    bitmap: Limbs,
) -> None:
    """Set the bits of the numbers' images, in a bitmap that starts at number `first`."""
    done, found, size = 0, scratch.found, np.uint64(64 * len(bitmap))
    while done < len(numbers):
        used, made = find_images(images, scratch, numbers[done:], moves)
        for at in range(made):
            ahead, place = np.uint64(found[at + AHEAD] - first), np.uint64(found[at] - first)
            prefetch(bitmap, np.int64(min(ahead, size) >> np.uint64(3)))
            is_inside = np.uint64(place < size)  # no branch, which would often be guessed wrong
            bitmap[(place >> np.uint64(6)) * is_inside] |= is_inside << (place & np.uint64(63))
        done += used
