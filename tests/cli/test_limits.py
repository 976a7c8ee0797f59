"""--timeout and --memory bind every phase of a command."""

import json
import re
import subprocess
import sys
from math import comb
from pathlib import Path

import naive
import pytest

import shortlex
from shortlex._cli import inputs
from shortlex._cli.main import main
from shortlex._runtime import memory
from shortlex._runtime.run import Run

RING = str(Path(__file__).with_name("two-colours-26.json"))
COMMANDS = ["solve", "census", "page -o -", "cache build", "info", "random", "apply A"]


def own_process(patch, command):
    """The status and output of a command in a process of its own, after a patch."""
    program = f"""if True:
        import sys
        from shortlex._cli import inputs, main
        from shortlex._runtime import run
        now = 0
        run.monotonic = lambda: now
        def spin():
            global now
            now = 10
            while True:
                pass
        {patch}
        sys.exit(main.main())
    """
    command = [sys.executable, "-c", program, *command.split()]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=200)
    return ran.returncode, ran.stdout, ran.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_load_that_never_ends_is_stopped(command):
    ended = own_process("inputs.load = lambda *_, **__: spin()", f"{command} --timeout 5")
    assert ended == (3, "", "shortlex: stopped at the time limit of 5 s\n")


@pytest.mark.parametrize(
    "load",
    [
        "type('Finaliser', (), {'__del__': lambda _: spin()})() and None or spin()",
        "exec('try: spin()\\nexcept Exception as error: raise ImportError from error')",
    ],
)
def test_a_stop_that_python_drops_or_disguises_still_counts(load):
    ended = own_process(f"inputs.load = lambda *_, **__: {load}", "info --timeout 5")
    assert ended == (3, "", "shortlex: stopped at the time limit of 5 s\n")


def test_a_load_that_takes_too_much_memory_is_stopped():
    patch = "inputs.load = lambda *_, **__: [b'x' * 80_000_000, spin()]"
    status, _, errors = own_process(patch, "info --memory 60M")
    assert (status, errors.endswith("of memory, and the limit is 60M\n")) == (3, True)


def test_a_command_within_its_limits_is_left_alone():
    assert own_process("", "solve 26845731 --timeout 5 --memory 1G") == (0, "BCABCCB\n", "")


def test_a_census_that_is_interrupted_prints_its_finished_layers():
    patch = "import heapq; heapq.nsmallest = lambda *_: spin()"
    status, output, _ = own_process(patch, "census --max-length 2 --json --timeout 5")
    assert (status, json.loads(output)["counts"]) == (3, [1, 3, 7])


def test_the_time_spent_loading_is_not_given_to_the_search_again(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr("shortlex._runtime.run.monotonic", lambda: now[0])
    monkeypatch.setattr(inputs, "load", lambda *_, **__: now.insert(0, 6) or shortlex.load("magic"))
    assert main(["solve", "26845731", "--timeout", "5"]) == 3
    assert "time limit of 5 s" in capsys.readouterr().err
    assert Run.command is None


@pytest.mark.parametrize(
    ("puzzle", "more"),
    [("magic", ""), ("magic:5", ""), ("magic:8", "--max-length 40"), ("magic:5", "--work-dir w")],
)
def test_every_engine_prints_the_layers_that_it_finished(
    capsys, monkeypatch, tmp_path, ticking, puzzle, more
):
    monkeypatch.chdir(tmp_path)
    options = ["-p", puzzle, "--json", "--timeout", "30" if "8" in puzzle else "25", *more.split()]
    assert main(["census", *options, "--memory", "4G"]) == 3
    facts = json.loads(capsys.readouterr().out)
    assert (facts["complete"], facts["diameter"], facts["farthest"]) == (False, None, [])
    magic = shortlex.load(puzzle)
    moves = {move.name: move.action.perm for move in magic.in_play}
    layer = seen = {magic.solved}
    for count in facts["counts"]:
        assert count == len(layer)
        layer = {after for board in layer for _, after in naive.turns(moves)(board)} - seen
        seen = seen | layer
    assert len(facts["counts"]) > 2


@pytest.fixture
def bare(monkeypatch):
    """The process itself takes no memory, so that a cap is all room."""
    monkeypatch.setattr(memory, "in_use", lambda: 0)
    monkeypatch.setattr(memory, "compiler_bytes", lambda: 0)


def test_a_census_is_refused_at_the_start_by_the_engine_that_would_run(capsys, bare):
    assert main(["census", "-p", RING, "--memory", "2M", "--threads", "2"]) == 3
    output, errors = capsys.readouterr()
    boards = comb(26, 13)
    needed = re.search(rf"a census of {boards:,} boards needs (\S+) of memory.*--work-dir", errors)
    assert output == ""
    assert 0 < memory.parse_size(needed[1]) - boards / 4 < 33 * 2**20  # 2 bits a board; scratch
    assert main(["census", "-p", "cube3", "--memory", "100M"]) == 3
    assert "a whole census needs" in capsys.readouterr().err
    assert main(["census", "-p", "pancake:8", "--memory", "4M"]) == 3
    assert capsys.readouterr().out == ""


def test_a_long_list_of_farthest_boards_is_refused_and_the_counts_stay(capsys, bare):
    flags = ["-p", "cube3", "--max-length", "5", "--farthest", "1000000", "--memory", "300M"]
    assert main(["census", *flags]) == 3
    output, errors = capsys.readouterr()
    assert "5  574,908" in output
    assert "a list of the 574,908 farthest boards needs" in errors


@pytest.mark.parametrize("limit", ["--memory 20M", "--timeout 3"])
def test_a_page_s_table_obeys_the_limits(tmp_path, bare, ticking, limit):
    assert main(["page", "-p", "pancake:9", "-o", str(tmp_path / "p.html"), *limit.split()]) == 3
    assert list(tmp_path.iterdir()) == []


def test_a_first_compile_is_announced_once_and_takes_none_of_the_time(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    patch = """
        from numba.core import event
        class Slow(event.Listener):
            def on_start(self, _): globals().update(now=now + 100)
            def on_end(self, _): pass
        event.register("numba:run_pass", Slow())
        from shortlex._tables.dense import distances
        from shortlex._cli.commands import census
        def count(args):
            with inputs.planner_from(args, inputs.puzzle_from(args)) as planner:
                distances._lower(distances.np.zeros(1, "u4"))
                planner.run(args.timeout).check()
            return print(now > 5) or 0
        census.run = count"""
    cold, warm = (own_process(patch, "census --timeout 5") for _ in range(2))
    assert cold == (0, "True\n", "compiling for this machine, which happens once\n")
    assert warm == (0, "False\n", "")


def test_the_cap_binds_a_batch_while_it_loads_its_puzzle():
    command = [sys.executable, "-m", "shortlex", "batch", "-p", "cube:50", "--memory", "30M"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert (done.returncode, "the limit is 30M" in done.stderr) == (3, True)
