"""The parts of kernels, which are compiled no further than their callers need.

Numba makes a finished program of every function, with optimised machine code, and makes another for
each constant that the function is given. But a helper only ever runs inlined in a kernel, where all
of that is done again. So here it stops at LLVM's intermediate code, once for each list of argument
types. That takes a quarter off the time of compiling the deep search.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Any, TypeVar, cast

from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

from shortlex._runtime.jit.bits import intrinsic

F = TypeVar("F", bound=Callable[..., Any])


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    """Code that can only be linked into a caller's."""

    def _optimize_final_module(self) -> None:
        """The kernel is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


def helper(function: F) -> F:
    """A part of a kernel: compiled into each caller, with no reference counting of its arrays.

    Python cannot call it, and its parameters have no defaults.
    """
    own = signature(function)

    def typer(typing: Any, *given: Any, **named: Any) -> Any:
        target, flags = cpu_target.target_context, compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.forceinline, flags.nrt, flags.error_model = True, False, "numpy"
        types = own.bind(*given, **named).args
        code = _Unfinished(target.codegen(), function.__name__)
        made = compiler.compile_extra(typing, target, function, types, None, flags, {}, code)

        def call(context: Any, builder: Any, typed: Any, values: Any) -> Any:
            context.add_linking_libs([code])
            return context.call_internal(builder, made.fndesc, typed, values)

        return made.signature, call

    parameters = Parameter("_typing", Parameter.POSITIONAL_ONLY), *own.parameters.values()
    vars(typer).update(__signature__=own.replace(parameters=parameters), __wrapped__=function)
    typer.__name__ = function.__name__
    return cast(F, intrinsic(typer))
