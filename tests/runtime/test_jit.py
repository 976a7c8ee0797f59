"""The wrapper leans on private names of Numba. These tests fail if one loses its effect."""

import errno
import os
import re
import subprocess
import sys
from importlib import import_module

import numba
import numpy as np
import pytest
from numba.core import config

import shortlex
from shortlex._runtime import jit
from shortlex._runtime.jit.bits import next_seed

SOURCES = {
    "constants": """
import numpy as np
from typing import NamedTuple

ADDED, DOTTED, DEEP, TABLE, UNUSED = 1, 10, 100, np.array([1000]), 0

class Pair(NamedTuple):
    first: int
    second: int
""",
    "helpers": """
from shortlex._runtime.jit import helper
from shortlex.constants import DEEP

@helper
def entry(values, at):
    return values[at] * 3 + DEEP
""",
    "kernels": """
from shortlex import constants
from shortlex._runtime.jit import kernel
from shortlex.constants import ADDED, TABLE, Pair
from shortlex.helpers import entry

@kernel
def total(values, pair):
    return entry(values, pair.first) + ADDED + constants.DOTTED + TABLE[0]
""",
}
VALUES = np.array([10_000, 20_000])


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Import the sample modules anew. Returns the kernel's result, and whether it was compiled."""
    monkeypatch.setattr(shortlex, "__path__", [*shortlex.__path__, str(tmp_path)])
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)

    def start(first=0):
        try:
            kernels = import_module("shortlex.kernels")
            result = kernels.total(VALUES, kernels.Pair(first, 1))
        finally:
            for name in SOURCES:
                del sys.modules[f"shortlex.{name}"], vars(shortlex)[name]
        return result, not kernels.total.stats.cache_hits

    return start


def test_a_kernel_is_compiled_again_exactly_when_something_in_it_changes(start, tmp_path):
    assert [start(), start()] == [(31_111, True), (31_111, False)]
    for name, old, new, outcome in [
        ("constants", "), 0", "), 5", (31_111, False)),
        ("constants", "= 1,", "= 2,", (31_112, True)),
        ("constants", " 10,", " 20,", (31_122, True)),
        ("constants", " 100,", " 200,", (31_222, True)),
        ("constants", "[1000]", "[2000]", (32_222, True)),
        ("helpers", "* 3", "* 4", (42_222, True)),
    ]:
        file = tmp_path / f"{name}.py"
        file.write_text(file.read_text().replace(old, new))
        assert start() == outcome
    file = tmp_path / "constants.py"
    file.write_text(file.read_text().replace("first", "was").replace("second", "first"))
    assert start() == (82_222, True)


def test_a_damaged_file_costs_one_compilation(start, tmp_path):
    start()
    [file] = (path for path in (tmp_path / "cache").rglob("*") if path.is_file())
    sound = file.read_bytes()
    for damaged in (b"", sound[:-100], sound[:999] + bytes(64) + sound[1063:]):
        file.write_bytes(damaged)
        assert [start(), start()] == [(31_111, True), (31_111, False)]


def test_a_kernel_that_cannot_be_saved_still_runs(start, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert start() == (31_111, True)
    assert not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))


def test_bounds_checking_reaches_helpers_though_the_cache_is_warm(start, monkeypatch):
    monkeypatch.setattr(config, "BOUNDSCHECK", 0)
    start()
    monkeypatch.setattr(config, "BOUNDSCHECK", 1)
    with pytest.raises(IndexError):
        start(first=2)


def test_a_helper_is_inlined_and_counts_no_references():
    @jit.helper
    def item(values, at):
        return values[at:][0]

    both = numba.njit(lambda values: item(values, 1) + item(at=0, values=values))
    assert both(VALUES) == 30_000
    [code] = both.inspect_llvm().values()
    assert not re.search(r"(call|define) .*4item", code)
    rest = jit.helper(lambda values: values[1:])  # only counted references let a view be returned
    with pytest.raises(numba.TypingError, match="Only accept returning of array passed into"):
        numba.njit(lambda values: rest(values)[0])(VALUES)


def test_a_cached_kernel_loads_without_the_compiler_and_the_reserve_knows_it(tmp_path):
    program = """if True:
        import numpy as np
        from shortlex._runtime import memory
        from shortlex._tables.dense.distances import _lower

        _lower(table := np.array([0x95], np.uint32))
        print(hex(table[0]), memory.compiler_bytes())
    """
    env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    cold, warm = (subprocess.check_output([sys.executable, "-c", program], env=env) for _ in "12")
    assert (cold.split(), warm.split()) == ([b"0x51", b"0"], [b"0x51", b"%d" % (75 << 20)])


def test_a_seed_wraps_round_where_it_is_known_to_be_positive():
    def is_negative(seed):
        return next_seed(seed & 0xFF) < 0

    compiled = numba.njit(is_negative)
    wanted = [(n * 6364136223846793005 + 1442695040888963407) % 2**64 >= 2**63 for n in range(9)]
    assert list(map(compiled, range(9))) == wanted


DIGESTS = """
import importlib, pkgutil, shortlex
from shortlex._runtime import jit
for found in pkgutil.walk_packages(shortlex.__path__, "shortlex."):
    if not found.name.endswith(("__main__", "gpu", "mapping")):
        for name, item in vars(importlib.import_module(found.name)).items():
            if isinstance(getattr(item, "_cache", None), jit._Cache):
                print(found.name, name, item._cache._checksum((), b"").hex())
"""


def test_every_kernel_has_the_same_checksum_in_every_process():
    """One that has not is compiled anew by each command."""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", DIGESTS], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        ).splitlines()
        for seed in "12"
    )
    assert first == second
    assert len(first) > 30
