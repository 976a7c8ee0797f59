"""The sweep of `sweep.py` as a CUDA kernel. It has run in Numba's simulator, and never on a GPU.

One CUDA block writes one coset. Its threads first find the sources, a move each, and then take a
chunk each. A chunk is two 64-bit words here, so that loads are aligned, and the two bitmaps of
`magic:7` take 23 GB. A GPU has no byte shuffle as wide as a chunk, so each permutation of its bits
is a Benes network: 13 swaps under masks (Knuth, "The Art of Computer Programming", section 7.1.3).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import cuda, int32, int64, uint64

from shortlex._model.errors import InputError, LimitError
from shortlex._model.pieces import Board
from shortlex._runtime.memory import size_text
from shortlex._runtime.run import Run
from shortlex._tables.dense.farthest import least_boards
from shortlex._tables.dense.layout import CHUNK_BITS, PADDING
from shortlex._tables.dense.search import Gains, LayerSearch, Rows
from shortlex._tables.dense.transitions import Transitions
from shortlex._tables.least import LeastRows

THREADS = 128  # of a block: an estimate, for cosets of up to 512 chunks
_MOST_MOVES = 1024  # a limit, since a block lists their sources in 8K of shared memory
_TASK_CHUNKS = 2**28  # chunks times moves in one launch: an estimate of some hundredths of a second
_COPIED_CHUNKS = 2**20  # that come back from the card at once, for the farthest boards


class GpuSearch(LayerSearch):
    """From the number 0. Its first layers must have the `expected` sizes."""

    def __init__(self, transitions: Transitions, run: Run) -> None:
        super().__init__(1, transitions.layout.size, True, run)
        self._transitions, self.expected = transitions, [1]
        layout, tables = transitions.layout, transitions.tables
        if not cuda.is_available():
            raise InputError("no GPU was found: it takes an NVIDIA card and its driver")
        if tables.moves > _MOST_MOVES or layout.cosets >= 2**31:
            raise LimitError(f"a GPU takes at most {_MOST_MOVES:,} moves and 2^31 blocks of boards")
        offsets, bit_perms = tables.chunk_table & 0xFFFF, tables.chunk_table & 0xFFFF0000
        masks = np.array([benes_masks(perm) for perm in tables.bit_perms.tolist()], np.uint64)
        arrays = tables.radices, tables.top, offsets // layout.chunk_bytes | bit_perms, masks
        size = layout.cosets * (32 * layout.chunks + 2) + sum(array.nbytes for array in arrays)
        if size > (free := cuda.current_context().get_memory_info().free):
            needs = f"a census of {layout.size:,} boards needs {size_text(size)} on the GPU"
            raise LimitError(f"{needs}, which has {size_text(free)} free")
        self._tables = (*map(cuda.to_device, arrays), tables.moves)
        shape = layout.cosets, layout.chunks, 2
        self._bitmaps = [cuda.device_array(shape, np.uint64) for _ in range(2)]  # newer, older
        self._grew = [cuda.device_array(layout.cosets, np.uint8) for _ in range(2)]
        _start[layout.cosets, THREADS](*self._bitmaps, self._grew[0])

    def _next_layer(self) -> Gains:
        layout, moves, gained = self._transitions.layout, self._transitions.moves, 0
        step = max(1, _TASK_CHUNKS // (layout.chunks * moves))
        for first in range(0, layout.cosets, step):
            found = cuda.to_device(np.zeros(1, np.int64))
            launch = sweep[min(step, layout.cosets - first), THREADS]
            launch(*self._bitmaps, *self._grew, found, self._tables, first)
            gained += (more := int(found.copy_to_host()[0]))
            yield more
        self._bitmaps.reverse()
        self._grew.reverse()
        if (at := len(self.counts)) < len(self.expected) and gained != self.expected[at]:
            raise AssertionError(f"the GPU and the CPU disagree on the boards at distance {at}")

    def _least_boards(self, solved: Board, keep: int) -> Rows:
        chain, layout = self._transitions.chain, self._transitions.layout
        least, grew = LeastRows(keep, len(solved), np.uint16), self._grew[0].copy_to_host()
        step = max(1, _COPIED_CHUNKS // layout.chunks)
        for first in range(0, layout.cosets, step):
            if grew[first : first + step].any():
                words = (bitmap[first : first + step].copy_to_host() for bitmap in self._bitmaps)
                chunks = (some.view(np.uint8)[..., : layout.chunk_bytes] for some in words)
                newer, older = (np.pad(some.ravel(), (0, PADDING)) for some in chunks)
                least.add(least_boards(chain, solved, first, newer, older, keep, self._run.check))
        return least.rows()


def benes_masks(pull: Sequence[int]) -> list[tuple[int, int]]:
    """Masks for swaps over 64, 32, ..., 1, ..., 32, 64 places, after which bit i is bit pull[i].

    The first and last swaps send each bit through one half of the word, and the halves are solved
    alike. Two bits that share a swap must take different halves, which settles a cycle at a time.
    """
    masks = [0] * 13

    def route(pull: Sequence[int], first: int, stage: int) -> None:
        half = len(pull) // 2
        if half == 1:
            masks[stage] |= pull[0] << first
            return
        place, side = {source: at for at, source in enumerate(pull)}, dict[int, int]()
        for source in range(half):
            while source not in side:
                side[source], side[source ^ half] = 0, 1
                source = pull[place[source ^ half] ^ half]
        inner = [[0] * half, [0] * half]
        for at, source in enumerate(pull):
            inner[side[source]][at % half] = source % half
        for at in range(half):
            masks[stage] |= side[at] << first + at
            masks[-1 - stage] |= side[pull[at]] << first + at
        route(inner[0], first, stage + 1)
        route(inner[1], first + half, stage + 1)

    route([*pull, *range(len(pull), CHUNK_BITS)], 0, 0)
    return [(mask % 2**64, mask >> 64) for mask in masks]


@cuda.jit(device=True, inline=True)  # type: ignore[untyped-decorator]
def _permuted(low: Any, high: Any, masks: Any) -> tuple[Any, Any]:
    for stage in range(13):
        if stage == 0 or stage == 12:
            swapped = (low ^ high) & masks[stage, 0]
            low, high = low ^ swapped, high ^ swapped
        else:
            far = uint64(1 << abs(6 - stage))
            lows, highs = (
                (low >> far ^ low) & masks[stage, 0],
                (high >> far ^ high) & masks[stage, 1],
            )
            low, high = low ^ lows ^ lows << far, high ^ highs ^ highs << far
    return low, high


@cuda.jit(cache=True)  # type: ignore[untyped-decorator]
def _start(newer: Any, older: Any, grew: Any) -> None:
    coset = int64(cuda.blockIdx.x)
    for chunk in range(cuda.threadIdx.x, newer.shape[1], cuda.blockDim.x):
        newer[coset, chunk, 0] = 1 if coset == 0 and chunk == 0 else 0
        newer[coset, chunk, 1] = older[coset, chunk, 0] = older[coset, chunk, 1] = 0
    grew[coset] = coset == 0


@cuda.jit(cache=True)  # type: ignore[untyped-decorator]
def sweep(own: Any, out: Any, grew: Any, grows: Any, found: Any, tables: Any, first: int) -> None:
    """Write the cosets from `first` on to `out`, and add what they gain to `found`."""
    radices, top, chunk_table, masks, moves = tables  # the third names chunks here, and not bytes
    coset, thread, threads = first + int64(cuda.blockIdx.x), cuda.threadIdx.x, cuda.blockDim.x
    sources = cuda.shared.array((_MOST_MOVES, 2), int32)  # a coset that grew, and the carry
    tally = cuda.shared.array(2, int32)  # how many of those, and the numbers gained
    if thread == 0:
        tally[0] = tally[1] = 0
    cuda.syncthreads()
    for move in range(thread, moves, threads):
        source, carry, weight = int64(0), int64(move), len(grew)
        for level in range(len(radices)):
            weight //= radices[level]
            entry = top[level, carry, coset // weight % radices[level]]
            source, carry = source + int64(entry[0]) * weight, int64(entry[1])
        if source >= 0 and grew[source]:
            at = cuda.atomic.add(tally, 0, 1)
            sources[at, 0], sources[at, 1] = source, carry
    cuda.syncthreads()
    gained = 0
    for chunk in range(thread, own.shape[1] if tally[0] or grew[coset] else 0, threads):
        low, high = own[coset, chunk, 0], own[coset, chunk, 1]
        gained -= int64(cuda.popc(low)) + int64(cuda.popc(high))
        for k in range(tally[0]):
            cell = int64(chunk_table[sources[k, 1], chunk])
            words = own[sources[k, 0], cell & 0xFFFF]
            if words[0] | words[1]:
                more_low, more_high = _permuted(words[0], words[1], masks[cell >> 16])
                low, high = low | more_low, high | more_high
        out[coset, chunk, 0], out[coset, chunk, 1] = low, high
        gained += int64(cuda.popc(low)) + int64(cuda.popc(high))
    if gained:
        cuda.atomic.add(tally, 1, gained)
    cuda.syncthreads()
    if thread == 0:
        grows[coset] = tally[1] > 0
        if tally[1]:
            cuda.atomic.add(found, 0, tally[1])
