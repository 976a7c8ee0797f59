"""Words without proof: they replay, have true bounds, and depend on the question alone."""

import json
import random
import weakref
from itertools import count
from math import inf
from operator import ne

import naive
import pytest

import shortlex
from shortlex import InputError, LimitError, NoAnswerError
from shortlex._cli.main import main
from shortlex._engines.quick import QuickEngine
from shortlex._engines.quick.portfolio import PLANS
from shortlex._engines.quick.stages import stage
from shortlex._model.query import Query, Terms
from shortlex._runtime import memory
from shortlex._runtime.run import ADVICE, Run
from shortlex._solver import dispatch, quick
from shortlex._solver.planner import Planner
from shortlex._tables.space import Space

WIDE = shortlex.load("magic:10")
FAR = random.Random(0).sample(WIDE.solved, 20)
LITTLE = 0.01


class Vast(Space):
    """A space that is taken for one far too large to search."""

    is_modest = False


@pytest.fixture
def only(monkeypatch):
    """Solvers whose optimal search gives up at once, and which have these methods alone."""
    monkeypatch.setattr(quick, "PlainEngine", quick.Engine)
    monkeypatch.setattr(quick, "PROOF_SHARE", 1e-6)

    def only(puzzle, methods):
        solver, space = shortlex.Solver(puzzle), Vast(puzzle)
        solver._planner = Planner(puzzle, 2, engines=[Refusing(space)])
        solver._planner.quick = QuickEngine(space, methods)
        return solver

    return only


class NoWordError(Exception):
    pass


class Refusing(quick.Engine):
    def search(self, request, known, run):
        raise NoWordError


def small_puzzles(rng):
    """One-way moves, repeated labels, twists, a blank and conditions."""
    for cells in (8, 8, 8):
        moves = naive.random_moves(rng, cells, 3)
        yield shortlex.Puzzle(moves, [label % rng.choice([4, 8]) for label in range(cells)])
    yield from map(shortlex.load, ["lrx:7", "magic", "slide:2x4", "burnt-pancake:5", "torus:2x4"])
    yield shortlex.Puzzle(naive.MAGIC, illegal={1: [5]})


@pytest.mark.parametrize("methods", [[name] for name in PLANS] + [None], ids=str)
def test_each_method_gives_words_that_replay_and_bounds_that_are_true(only, methods):
    rng, answered = random.Random(str(methods)), 0
    for puzzle in small_puzzles(rng):
        exact, forced = shortlex.Solver(puzzle), only(puzzle, methods)
        start = exact.census().farthest[0]
        goals = [{}, {"wrong": 2}]
        if puzzle.pieces.plain:
            goals.append({"target": [None, None, *puzzle.solved[2:]]})
        for goal in goals:
            try:
                answer = forced.solve(start=start, effort=LITTLE, **goal)
            except NoWordError:
                assert methods is not None  # one method may decline; all together may not
                continue
            answered += 1
            assert answer.lower_bound <= len(exact.solve(start=start, **goal)) <= len(answer)
            assert puzzle.apply(answer, start=start) == answer.reached
            assert not len(exact.solve(start=answer.reached, **goal))
    assert answered >= 2


@pytest.mark.parametrize("name", ["magic", "magic:6", "cube3", "lrx:40"])
def test_a_cheap_optimum_is_the_shortlex_word(name):
    puzzle = shortlex.load(name)
    start = puzzle.apply(random.Random(name).choices(puzzle.moves, k=9))
    answer = shortlex.solve(start=start, puzzle=puzzle, quick=True)
    assert answer == shortlex.solve(start=start, puzzle=puzzle)
    assert (answer.optimal, answer.lower_bound) == (True, len(answer))


@pytest.mark.parametrize(
    ("name", "method", "measured"),
    [
        ("cube3", "stages", 19.7),
        ("magic:10", "beam", 123.7),
        ("slide:5x5", "beam", 114.3),
        ("cube:5", "3-cycles", 204.3),
        ("globe:1x12", "3-cycles", 152.7),
        ("magic:8", "chain", 93),
    ],
)
def test_mean_lengths_stay_within_a_tenth_of_those_measured(only, name, method, measured, capsys):
    """Work is counted, so the lengths change only when a method does."""
    assert main(["random", "-p", name, "--count", "3", "--seed", "1"]) == 0
    starts, solver = capsys.readouterr().out.splitlines(), only(shortlex.load(name), [method])
    lengths = [len(solver.solve(start=start, effort=0.015)) for start in starts]
    assert sum(lengths) / 3 <= 1.1 * measured


def test_a_wide_board_that_only_the_score_of_plain_pairs_suits(only, capsys):
    """It takes 520 moves, and 597 by the other scores."""
    assert main(["random", "-p", "magic:20", "--count", "4", "--seed", "2026"]) == 0
    start = capsys.readouterr().out.splitlines()[3]
    solver = only(shortlex.load("magic:20"), ["beam"])
    assert len(solver.solve(start=start, effort=0.015)) <= 550


def test_threads_and_earlier_questions_change_nothing():
    used = shortlex.Solver(WIDE, threads=2)
    used.solve(WIDE.apply("BCBBC" * 6))
    used.solve(FAR[::-1], effort=LITTLE)
    one, other = (s.solve(FAR, effort=LITTLE) for s in (shortlex.Solver(WIDE, threads=1), used))
    assert (one, one.lower_bound, one.optimal) == (other, other.lower_bound, False)


def test_answers_get_better_and_a_maximum_length_ends_them():
    solver = shortlex.Solver(WIDE)
    lengths = list(map(len, solver.improve(FAR, effort=5 * LITTLE)))
    assert len(lengths) > 1
    assert lengths == sorted(set(lengths), reverse=True)
    assert len(solver.solve(FAR, effort=5 * LITTLE, max_length=lengths[0])) == lengths[0]
    with pytest.raises(LimitError, match="the shortest word found has"):
        solver.solve(FAR, effort=LITTLE, max_length=60)
    with pytest.raises(NoAnswerError, match="at most 3 moves"):
        solver.solve(FAR, effort=LITTLE, max_length=3)


def test_a_word_that_fits_needs_no_deep_search_and_a_short_one_no_kernel(monkeypatch):
    monkeypatch.setattr(quick, "DeepEngine", lambda space, *_: Refusing(space))
    solver = shortlex.Solver(WIDE)
    assert len(solver.solve(FAR, effort=5 * LITTLE, max_length=900)) <= 900
    with pytest.raises(NoWordError):  # none fits, so the proof has its turn
        solver.solve(FAR, effort=LITTLE, max_length=60)
    monkeypatch.setattr(QuickEngine, "search", Refusing.search)
    assert str(solver.solve(WIDE.apply("BC"), quick=True, max_length=900)) == "BC"


@pytest.mark.parametrize("moment", [0, inf])  # every row is dropped by its thread, or none is
def test_rows_side_by_side_get_the_words_that_they_get_alone(moment, monkeypatch):
    monkeypatch.setattr(dispatch, "_MOMENT", moment)
    monkeypatch.setattr(stage, "SLOTS", 2**12)
    puzzle, rng = shortlex.load("torus:3x4"), random.Random(0)
    starts = [puzzle.apply(rng.choices(puzzle.moves, k=k)) for k in (50, 2, 51, 52, 53, 54)]
    found = []
    for threads in (1, 3):
        solver, space = shortlex.Solver(puzzle), Vast(puzzle)
        solver._planner = Planner(puzzle, threads, engines=[Refusing(space)])
        solver._planner.quick = QuickEngine(space, ["stages"])
        found.append(list(solver.solve_many(starts=starts, effort=LITTLE, max_length=40)))
    assert found[0] == found[1]
    for answer, start in zip(found[1], starts, strict=True):
        assert puzzle.apply(answer, start=start) == puzzle.solved


def test_a_high_effort_does_not_delay_the_first_word_as_much(monkeypatch):
    allowances = []

    def deep(space, tuning, allowance):
        allowances.append(allowance)
        return quick.Engine(space)

    monkeypatch.setattr(quick, "DeepEngine", deep)
    for effort in (1, 100):
        shortlex.solve(WIDE.apply("BC"), puzzle=WIDE, effort=effort)
    assert allowances[1] == pytest.approx(10 * allowances[0])


def test_several_goals_and_free_moves():
    other = FAR[::-1]
    answer = shortlex.solve(
        FAR, puzzle=WIDE, alternatives=[other], free="A", wrong=4, effort=LITTLE
    )
    assert WIDE.apply(str(answer)) == answer.reached
    assert min(sum(map(ne, answer.reached, target)) for target in (FAR, other)) <= 4


def test_a_puzzle_is_not_taken_for_small_because_its_solved_blank_is_trapped(tmp_path):
    rows = [[str(4 * row + column + 1) for column in range(4)] for row in range(5)]
    columns = list(zip(*rows, strict=True))
    tracks = {
        "l": [row[::-1] for row in rows],
        "r": rows,
        "d": columns,
        "u": [column[-2::-1] for column in columns],  # never out of the last row
    }
    moves = [f'{name} = "{" ".join(map(">".join, each))}"' for name, each in tracks.items()]
    solved = " ".join(map(str, [*range(1, 20), "x"]))
    path = tmp_path / "trap.toml"
    path.write_text("\n".join([f'solved = "{solved}"', 'blank = "x"', "[moves]", *moves]))
    space = Space(shortlex.load(path))
    assert (space.reach.boards(), space.is_modest) == (4, False)
    assert Space(shortlex.load("slide:3x3")).is_modest


def test_an_unreachable_board_gets_its_proof():
    with pytest.raises(NoAnswerError, match="unreachable"):
        shortlex.solve(start=[2, 1, *range(3, 25), "x"], puzzle="slide:5x5", quick=True)


def test_a_time_limit_ends_with_the_best_word_so_far():
    reports, ticks = [], count()

    def clock():
        return 1000 * any(report.text == quick.TASK for report in reports) + next(ticks) * 1e-4

    query = Query(WIDE.read(None), WIDE.read(FAR), Terms(quick=True))
    answer = Planner(WIDE).answer(query, Run(2, None, 1, reports.append, clock))
    assert (WIDE.apply(answer), answer.optimal) == (tuple(FAR), False)
    assert f"moves; at least {answer.lower_bound} are needed" in "".join(r.detail for r in reports)


class Greedy:
    """A method for which no memory is enough."""

    def words(self, problem, work, run):
        run.need(2**60, "a greedy table")
        yield ()


def test_a_method_that_lacks_memory_leaves_the_work_to_the_others(only, monkeypatch):
    monkeypatch.setitem(PLANS, "stages", lambda *_: Greedy())
    answer = only(WIDE, ["stages", "beam"]).solve(FAR, effort=LITTLE)
    assert WIDE.apply(answer) == tuple(FAR)
    with pytest.raises(LimitError, match="a greedy table needs"):
        only(WIDE, ["stages"]).solve(FAR, effort=LITTLE)


class Hoarder:
    """A method that takes memory without asking, and finds no word."""

    held = weakref.WeakSet()  # noqa: RUF012

    def __init__(self, *_):
        pass

    def words(self, problem, work, run):
        self.held.add(self)
        yield from ()


class Runaway(Hoarder):
    """It is stopped as the watchdog would stop it, which must be on guard."""

    def words(self, problem, work, run):
        self.held.add(self)
        assert not Run.command.stopped
        Run.command.stopped = True
        raise LimitError("this needs at least 1T of memory")


@pytest.fixture
def hoarded(monkeypatch):
    """The process takes no memory, but for 1T for each hoarder that has run and is still alive."""
    monkeypatch.setattr(memory, "in_use", lambda: 2**40 * len(Hoarder.held))
    yield
    Hoarder.held.clear()


def test_a_method_that_is_stopped_for_memory_gives_way(hoarded, monkeypatch, capsys):
    monkeypatch.setitem(PLANS, "stages", Runaway)
    monkeypatch.setitem(PLANS, "3-cycles", Runaway)  # so the watchdog must be on guard again
    flags = "-p", "magic:10", "--effort", str(LITTLE), "--memory", "2G", "--verbose"
    assert main(["solve", *flags, *map(str, FAR)]) == 0
    out, err = capsys.readouterr()
    assert WIDE.apply(out) == tuple(FAR)
    assert "stages: this needs at least" in err
    assert "3-cycles: this needs at least" in err


def test_the_tables_of_one_method_make_room_for_the_next(only, hoarded, monkeypatch):
    monkeypatch.setitem(PLANS, "stages", Hoarder)
    assert WIDE.apply(only(WIDE, ["stages", "beam"]).solve(FAR, effort=LITTLE)) == tuple(FAR)


def test_ctrl_c_prints_the_best_word_so_far(monkeypatch, capsys):
    improvements = Planner.improvements

    def interrupted(*arguments):
        yield next(improvements(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(Planner, "improvements", interrupted)
    assert main(["solve", "-p", "magic:10", "--effort", str(LITTLE), *map(str, FAR)]) == 130
    assert WIDE.apply(capsys.readouterr().out) == tuple(FAR)


def test_json_says_what_is_proved_only_when_asked(capsys):
    assert main(["solve", "-p", "magic:10", "--effort", str(LITTLE), "--json", *map(str, FAR)]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["optimal"], facts["reached"]) == (False, FAR)
    assert 1 < facts["lower_bound"] < facts["length"]
    assert main(["solve", "26845731", "--json"]) == 0
    assert "optimal" not in json.loads(capsys.readouterr().out)


def test_a_hopeless_optimal_search_names_the_quick_one():
    def stop(report):
        if report.detail == ADVICE:
            raise NoWordError(report.text)

    from forced import deep

    from shortlex._engines.deep.buying import Tuning

    slow = Tuning(node=1e6, ball_step=1e12, planning=1e30, factor_word=1e30)
    with pytest.raises(NoWordError, match="--quick"):
        deep(WIDE, slow, progress=stop).solve(FAR)


def test_so_does_one_whose_time_goes_on_tables():
    def stop(report):
        if report.detail == ADVICE:
            raise NoWordError(report.text)

    ticks, planner = count(), Planner(WIDE, engines=[quick.DeepEngine(Space(WIDE))])
    query = Query(WIDE.read(None), WIDE.read(FAR), Terms(max_length=20))
    with pytest.raises(NoWordError, match="--quick"):
        planner.answer(query, Run(2, None, None, stop, lambda: 5 * next(ticks)))


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["BCBBBBABCCBAA", "--from", "12345678"], "BCABCCB"),
        (["-p", "cube3", "--metric", "quarter", "R2 U U' R"], "R'"),
        (["-p", "cube3", "--scramble", "R U", "U2 U R2 R"], "U' R'"),
        (["B C A", "--to", "? ? ? ? ? ? ? ?"], ""),
    ],
)
def test_shorten_finds_a_cheap_optimum(arguments, word, capsys):
    assert main(["shorten", *arguments]) == 0
    assert capsys.readouterr().out == word + "\n"


def test_shorten_never_lengthens_a_good_word():
    solver = shortlex.Solver(WIDE)
    good = solver.solve(FAR, effort=10 * LITTLE)
    *_, again = solver.improve(word=f"{good} BBBBBBBBBB", effort=LITTLE / 10)
    assert (again.reached, len(again) <= len(good)) == (tuple(FAR), True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.solve(effort=0), "effort must be"),
        (lambda s: s.count("26845731", quick=True), "neither list nor count"),
        (lambda s: list(s.improve("26845731", word="AB")), "does not lead"),
        (lambda s: s.improve(word="AZ"), "unknown move 'Z'"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call(shortlex.Solver(shortlex.load("magic")))
