"""Single machine instructions for kernels. LLVM picks each target's own, or a portable stand-in.

Addresses are `array, offset in bytes`, on contiguous arrays, and are not checked.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import signature
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic

intrinsic: Any = _intrinsic

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
ARRAY = None  # as the type of an argument: any contiguous array


def byte_at(builder: Any, array: Any, offset: Any, kind: Any) -> Any:
    """IR for a pointer to a `kind` at a byte offset in an array."""
    return builder.bitcast(builder.gep(array, [offset]), kind.as_pointer())


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """IR for a call of one of LLVM's built-in functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Declares `emit(builder, *values)` for kernels. An ARRAY arrives as a pointer to bytes."""

    def declare(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, typed: Any, values: Any) -> Any:
            def data(array_type: Any, array: Any) -> Any:
                fields = context.make_array(array_type)(context, builder, array)
                return builder.bitcast(fields.data, I8.as_pointer())

            values = [
                value if kind else data(given, value)
                for kind, given, value in zip(arguments, typed.args, values, strict=True)
            ]
            made = emit(builder, *values)
            return context.get_dummy_value() if result is types.void else made

        def typer(_typing: Any, *given: Any) -> Any:
            return result(
                *(kind or one for kind, one in zip(arguments, given, strict=True))
            ), generate

        vars(typer)["__signature__"], typer.__name__ = signature(emit), emit.__name__
        return intrinsic(typer)

    return declare


@operation(types.int64, types.uint64)
def popcount(builder: Any, value: Any) -> Any:
    """The number of 1 bits."""
    return builder.ctpop(value)


@operation(types.int64, types.uint64)
def trailing_zeros(builder: Any, value: Any) -> Any:
    """The place of the lowest 1 bit; 64 if there is none."""
    return builder.cttz(value, ir.IntType(1)(0))


@operation(types.int64, types.int64)
def next_seed(builder: Any, seed: Any) -> Any:
    """A step of Knuth's congruential generator, whose high bits are random.

    It wraps round, which Numba's own `*` on signed integers lets LLVM assume never happens.
    """
    return builder.add(builder.mul(seed, I64(6364136223846793005)), I64(1442695040888963407))


@operation(types.uint64, ARRAY, types.int64)
def load64(builder: Any, array: Any, offset: Any) -> Any:
    """The uint64 at any byte offset."""
    return builder.load(byte_at(builder, array, offset, I64), align=1)


@operation(types.void, ARRAY, types.int64, types.uint64)
def store64(builder: Any, array: Any, offset: Any, value: Any) -> None:
    """Write a uint64 at any byte offset."""
    builder.store(value, byte_at(builder, array, offset, I64), align=1)


@operation(types.void, ARRAY, types.uint64, types.uint64)
def set_bits(builder: Any, limbs: Any, limb: Any, bits: Any) -> None:
    """In one step, for a uint64 that other threads write too."""
    pointer = builder.gep(builder.bitcast(limbs, I64.as_pointer()), [limb])
    builder.atomic_rmw("or", pointer, bits, "monotonic")


@operation(types.int64, ARRAY, types.uint64)
def set_bit(builder: Any, limbs: Any, bit: Any) -> Any:
    """The same for one bit of the array. Gives 1 if it was not set before."""
    pointer = builder.gep(builder.bitcast(limbs, I64.as_pointer()), [builder.lshr(bit, I64(6))])
    bitmask = builder.shl(I64(1), builder.and_(bit, I64(63)))
    before = builder.and_(builder.atomic_rmw("or", pointer, bitmask, "monotonic"), bitmask)
    return builder.zext(builder.icmp_unsigned("==", before, I64(0)), I64)


def start_loading(builder: Any, pointer: Any) -> None:
    """IR that brings a byte into the cache: for reading, to be kept close, as data."""
    call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, I32(0), I32(3), I32(1))


@operation(types.void, ARRAY, types.int64)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """Start bringing the byte at this offset into the cache. Any offset is harmless."""
    start_loading(builder, builder.gep(array, [offset]))
