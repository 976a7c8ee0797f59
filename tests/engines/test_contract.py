"""What every engine must do, against the naive search; and which engine the planner picks."""

import random

import forced
import naive
import pytest

import shortlex
from shortlex import LimitError, NoAnswerError
from shortlex._cli.main import main
from shortlex._engines.interface import Engine, Known, Request
from shortlex._model.query import Part, Terms
from shortlex._solver import planner
from shortlex._tables.space import Space

SOLVED = tuple(range(1, 9))
every_way = pytest.mark.parametrize("way", forced.WAYS)


@pytest.fixture(scope="module")
def magic_words():
    return naive.words_from(SOLVED, naive.turns(naive.MAGIC))


def hidden(rng, board, share):
    return [None if rng.random() < share else label for label in board]


def check(solver, successors, start, target):
    """The word, the list and the count, or the proof that there is none."""
    words = naive.words_from(start, successors)
    wanted = next((word for end, word in words.items() if naive.matches(end, target)), None)
    if wanted is None:
        with pytest.raises(NoAnswerError, match="unreachable: "):
            solver.solve(target, start=start)
        return
    assert solver.solve(target, start=start).moves == wanted
    if len(solver.puzzle.moves) ** len(wanted) < 20_000:
        every = naive.all_shortest(start, target, successors, len(wanted))
        assert [answer.moves for answer in solver.solve_all(target, start=start)] == every
        assert solver.count(target, start=start) == len(every)


@every_way
@pytest.mark.parametrize(
    ("start", "target", "word"),
    [
        (None, "26845731", "BCABCCB"),
        ("26845731", None, "CCBCBBB"),
        (None, "58763214", "AB"),
        ("41236785", "48136275", "C"),
        (None, "1234/8765", ""),
        ("41236785", None, "BBB"),
    ],
)
def test_the_usual_traps(way, start, target, word):
    assert str(forced.solver(way, shortlex.load("magic")).solve(target, start=start)) == word


@every_way
@pytest.mark.parametrize("repeats", [False, True])
def test_random_puzzles(way, repeats):
    rng = random.Random(f"{way} {repeats}")
    for case in range(20):
        puzzle, successors = naive.random_puzzle(rng, repeats)
        start = tuple(rng.sample(puzzle.solved, puzzle.cells))
        boards = list(naive.words_from(start, successors))
        if len(boards) > 1:
            solver = forced.solver(way, puzzle, threads=1 + case % 2)
            for share in (0, 0) if way == "complete" else (0, 0.4):
                for target in (rng.choice(boards), rng.sample(start, puzzle.cells)):
                    check(solver, successors, start, hidden(rng, target, share))


@every_way
def test_sliding_tiles_from_any_start_to_any_target(way):
    rng, puzzle = random.Random(way), shortlex.load("slide:2x3")
    solver = forced.solver(way, puzzle)
    for case in range(24):
        start, target = (tuple(rng.sample(puzzle.solved, 6)) for _ in range(2))
        share = 0 if way == "complete" else case % 3 * 0.3
        check(solver, naive.slides(2, 3), start, hidden(rng, target, share))


@every_way
def test_max_length_is_inclusive_and_a_proof(way, magic_words):
    solver, target = forced.solver(way, shortlex.load("magic")), (1, 2, 3, 4, 8, 7, 6, 5)
    for _ in range(2):
        for call in (solver.solve, solver.count):
            with pytest.raises(NoAnswerError, match="at most 16 moves") as caught:
                call(target, max_length=16)
            assert not caught.value.unreachable
        assert solver.solve(target, max_length=17).moves == magic_words[target]


@every_way
def test_every_bound_is_true_and_only_the_last_advance_is_final(way, magic_words):
    puzzle, target = shortlex.load("magic"), list(magic_words)[-1]
    held = forced.solver(way, puzzle)._planner
    request = Request(held.space, Part(puzzle.read(None), puzzle.read(target)), Terms())
    *bounds, last = held._engines[0].search(request, Known(1), held.run())
    assert all(known.lower_bound <= 22 and not known.final for known in bounds)
    assert last == (22, tuple(map("ABC".index, magic_words[target])), True)


@pytest.mark.parametrize("way", [way for way in forced.WAYS if way != "complete"])
def test_a_limit_carries_the_bound_proved(way, ticking):
    with pytest.raises(LimitError, match="time limit of 0 s; any answer has at least") as caught:
        forced.solver(way, shortlex.load("magic")).solve("43125678", timeout=0)
    assert 1 <= caught.value.lower_bound <= 22


def watched(puzzle, answered):
    """A solver with the planner's own engines, each of which tells when it has answered."""

    def watching(kind):
        class Watched(kind):
            def search(self, *arguments):
                for known in super().search(*arguments):
                    answered.extend([kind.__name__] * known.final)
                    yield known

            def words(self, *arguments):
                listing = super().words(*arguments)
                answered.extend([kind.__name__] * bool(listing))
                return listing

        return Watched

    space = Space(puzzle)
    return forced.holding(*(watching(kind)(space) for kind in planner.ENGINES))


@pytest.mark.parametrize(
    ("name", "scramble", "stored", "engine"),
    [
        ("magic", "ABCBC", False, "PlainEngine"),
        ("cube3", "R", False, "PlainEngine"),
        ("cube3", "R U D F2 B", False, "PlainEngine"),
        ("cube3", "R U D F2 B L' U R2 F", False, "DeepEngine"),
        ("magic:5", "ABCBC", False, "PlainEngine"),
        ("magic:5", "ABCBC", True, "CompleteEngine"),
    ],
)
def test_the_engine_that_finds_a_word_also_counts(name, scramble, stored, engine):
    puzzle, answered = shortlex.load(name), []
    if stored:
        assert main(["cache", "build", "-q", "-p", name]) == 0
    assert watched(puzzle, answered).count(puzzle.apply(scramble)) >= 1
    assert answered == [engine, engine]


@pytest.mark.parametrize("word", [(1,), (0,), (2, 2), (9,)], ids=str)
@pytest.mark.parametrize("listing", [[], ["--all"]])
def test_an_engines_wrong_or_illegal_word_is_a_bug(word, listing, monkeypatch, capsys):
    class Wrong(Engine):
        def search(self, request, known, run):
            yield Known.answer(word)

        def words(self, request, length, run):
            return type("Listing", (), {"words": lambda _: [word]})()

    monkeypatch.setattr(planner, "ENGINES", (Wrong,))
    assert main(["solve", "-p", "slide:2x2", "1x32", *listing]) == 70
    out, err = capsys.readouterr()
    assert not out
    assert "this is a bug in shortlex" in err
