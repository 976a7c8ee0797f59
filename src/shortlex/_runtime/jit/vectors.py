"""Sixteen uint32 as one value, which takes one to four of the processor's vector registers.

Numba makes vector instructions only of long loops, and these serve a sum that has many short rows.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from shortlex._runtime.jit.bits import ARRAY, I32, byte_at, operation

LANES = 16
_KIND = ir.VectorType(I32, LANES)


class _Vector(types.Type):  # type: ignore[misc]
    """Its type, for Numba."""


_VECTOR = _Vector("vector")
register_model(_Vector)(lambda manager, own: models.PrimitiveModel(manager, own, _KIND))


@operation(_VECTOR)
def zeros(_builder: Any) -> Any:
    """A 0 in every lane."""
    return ir.Constant(_KIND, None)


@operation(_VECTOR, _VECTOR, ARRAY, types.int64, types.int64)
def xor_and(builder: Any, total: Any, array: Any, first: Any, second: Any) -> Any:
    """`total ^ (a & b)`, where a and b are the vectors at two byte offsets."""
    rows = (builder.load(byte_at(builder, array, at, _KIND), align=4) for at in (first, second))
    return builder.xor(total, builder.and_(*rows))


@operation(types.void, ARRAY, types.int64, _VECTOR)
def store(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    """Write a vector at a byte offset."""
    builder.store(vector, byte_at(builder, array, offset, _KIND), align=4)
