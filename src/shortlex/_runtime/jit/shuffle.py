"""Any permutation of a 128-bit chunk in a dozen vector instructions.

Give each bit of the result a byte of its own. A byte shuffle copies into it the source byte that
holds the wanted bit, and a bitmask keeps that bit alone. The moves are merged while spread out,
and "which bytes are not zero" packs them back into bits. x86 and Arm each have the shuffle as one
instruction; elsewhere it is spelt out byte by byte. The same instruction permutes a row of bytes.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from shortlex._runtime.jit.bits import ARRAY, I8, I32, I64, byte_at, call, operation

ROW = 32  # the length of a row of bytes is a multiple of this

_NOTHING = 128  # a pick that gives 0
_SOURCE = ir.VectorType(I8, 16)
_SHUFFLE_BYTES = 256  # 128 byte numbers, then 128 bitmasks


def _shuffler(builder: Any) -> tuple[Any, Any]:
    """The bytes that this machine shuffles at once, and how: `result[i] = source[picks[i]]`."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()

    def avx2(source: Any, picks: Any) -> Any:
        twice = ir.Constant(ir.VectorType(I32, 32), [*range(16)] * 2)
        both = builder.shuffle_vector(source, source, twice)
        return call(builder, "llvm.x86.avx2.pshuf.b", picks.type, both, picks)

    def portable(source: Any, picks: Any) -> Any:
        result = ir.Constant(_SOURCE, None)
        for lane in map(I32, range(16)):
            pick = builder.extract_element(picks, lane)
            byte = builder.extract_element(source, builder.and_(pick, I8(15)))
            byte = builder.select(builder.icmp_unsigned("<", pick, I8(_NOTHING)), byte, I8(0))
            result = builder.insert_element(result, byte, lane)
        return result

    if "+avx2" in features.split(","):
        return ir.VectorType(I8, 32), avx2
    if triple.startswith(("aarch64", "arm64")):
        return _SOURCE, lambda *both: call(builder, "llvm.aarch64.neon.tbl1.v16i8", _SOURCE, *both)
    return _SOURCE, portable


def _load(builder: Any, array: Any, offset: Any, kind: Any, skip: int = 0) -> Any:
    return builder.load(byte_at(builder, array, builder.add(offset, I64(skip)), kind), align=1)


def _gather(width: int) -> Any:
    """The operation for chunks of at most `width` bits."""

    @operation(types.void, ARRAY, ARRAY, ARRAY, ARRAY, types.int64, types.int64, ARRAY, types.int64)
    def gather(
        builder: Any,
        bitmap: Any,
        table: Any,
        shuffles: Any,
        sources: Any,
        count: Any,
        chunk: Any,
        out: Any,
        at: Any,
    ) -> None:
        """Write at `out[at]` the OR of what `chunk` pulls from `count` sources.

        A source is two int64: its coset's byte offset from `bitmap`, and its row's in `table`.
        """
        vector, shuffle = _shuffler(builder)
        zero, firsts = ir.Constant(vector, None), range(0, width, vector.count)
        spread = {bit: cgutils.alloca_once_value(builder, zero) for bit in firsts}
        with cgutils.for_range(builder, count) as loop:
            source = builder.mul(loop.index, I64(16))
            coset, row = (_load(builder, sources, source, I64, skip) for skip in (0, 8))
            cell = builder.add(row, builder.mul(chunk, I64(4)))
            entry = builder.zext(_load(builder, table, cell, I32), I64)
            offset = builder.add(coset, builder.and_(entry, I64(0xFFFF)))
            bits = _load(builder, bitmap, offset, _SOURCE)
            operands = builder.mul(builder.lshr(entry, I64(16)), I64(_SHUFFLE_BYTES))
            for bit, merged in spread.items():
                picks = _load(builder, shuffles, operands, vector, bit)
                bitmasks = _load(builder, shuffles, operands, vector, bit + _SHUFFLE_BYTES // 2)
                wanted = builder.and_(shuffle(bits, picks), bitmasks)
                builder.store(builder.or_(builder.load(merged), wanted), merged)
        for bit, merged in spread.items():
            flags = builder.icmp_unsigned("!=", builder.load(merged), zero)
            packed = builder.bitcast(flags, ir.IntType(vector.count))
            place = byte_at(builder, out, builder.add(at, I64(bit // 8)), packed.type)
            builder.store(packed, place, align=1)

    return gather


gather_64, gather_128 = _gather(64), _gather(128)


def byte_picks(pulls: NDArray[np.int64]) -> NDArray[np.uint8]:
    """For each permutation, in one row: what each sixteen bytes give to each byte of the result."""
    length = -(-pulls.shape[1] // ROW) * ROW
    picks = np.full((len(pulls), length // 16, length), _NOTHING, np.uint8)
    rows, cells = np.indices(pulls.shape)
    picks[rows, pulls // 16, cells] = pulls % 16
    return picks.reshape(len(pulls), -1)


@operation(types.void, ARRAY, ARRAY, ARRAY, types.int64)
def shuffle_row(builder: Any, old: Any, picks: Any, new: Any, length: Any) -> None:
    """`new[i] = old[pull[i]]`, for the permutation with this row of `byte_picks`."""
    vector, shuffle = _shuffler(builder)
    merged = cgutils.alloca_once(builder, vector)
    with cgutils.for_range_slice(builder, I64(0), length, I64(vector.count)) as (first, _):
        builder.store(ir.Constant(vector, None), merged)
        with cgutils.for_range(builder, builder.lshr(length, I64(4))) as sixteen:
            source = _load(builder, old, builder.shl(sixteen.index, I64(4)), _SOURCE)
            offset = builder.add(builder.mul(sixteen.index, length), first)
            taken = shuffle(source, _load(builder, picks, offset, vector))
            builder.store(builder.or_(builder.load(merged), taken), merged)
        builder.store(builder.load(merged), byte_at(builder, new, first, vector), align=1)
