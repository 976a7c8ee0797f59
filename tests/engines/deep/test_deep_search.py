"""The deep search's own tools, each forced by its prices. The contract suite has the rest."""

import random
import sys
from itertools import count, islice, pairwise
from math import factorial, inf
from pathlib import Path

import naive
import pytest
from forced import TUNINGS, deep

import shortlex
from shortlex._engines.deep.buying import Buyer, Tuning
from shortlex._engines.interface import Request
from shortlex._group.reach import Reach
from shortlex._model.board_text import public_board
from shortlex._model.query import Part, Query, Terms
from shortlex._runtime import memory
from shortlex._runtime.run import Run

every_way = pytest.mark.parametrize("way", TUNINGS)
both_thread_counts = pytest.mark.parametrize("threads", [1, 2])


def noting(puzzle, tuning=None, **resources):
    notes = []
    return deep(
        puzzle, tuning, progress=lambda p: p.kind == "note" and notes.append(p.text), **resources
    ), notes


def hide(rng, board, share):
    return [None if rng.random() < share else label for label in board]


def first_match(words, target):
    return next(word for board, word in words.items() if naive.matches(board, target))


@pytest.fixture(scope="module")
def magic_words():
    return naive.words_from(range(1, 9), naive.turns(naive.MAGIC))


@pytest.mark.parametrize("way", ["ball", "databases", "both"])
@both_thread_counts
def test_magic_with_a_cold_and_then_a_warm_cache(way, threads, magic_words):
    puzzle = shortlex.load("magic")
    targets = random.Random(threads).sample(sorted(magic_words), 12) + list(magic_words)[-3:]
    for origin in ("built", "read from the cache"):
        search, notes = noting(puzzle, TUNINGS[way], threads=threads)
        for target in targets:
            assert search.solve(target).moves == magic_words[target]
        origins = {note.split(":")[0] for note in notes if note.startswith("pattern database")}
        assert origins == (set() if way == "ball" else {f"pattern database {origin}"})
        assert ("a ball of 1 board " in notes[-1]) == (way == "databases")


@every_way
@pytest.mark.parametrize("moves", ["d,l,r", "l,u,r2,d", "d,u,l,l2,r,r2"])
def test_slides_that_go_one_way_or_several_cells(way, moves):
    rng, puzzle = random.Random(moves), shortlex.load("slide:2x3", moves=moves)

    def successors(board):
        for name in puzzle.moves:
            after = board
            for _ in range(int(name[1:] or 1)):
                after = after and dict(naive.slides(2, 3)(after)).get(name[0])
            if after:
                yield name, after

    search = deep(puzzle, TUNINGS[way])
    for _ in range(12):
        start = rng.sample(puzzle.solved, 6)
        words = naive.words_from(start, successors)
        target = hide(rng, rng.choice(list(words)), 0.2)
        assert search.solve(target, start=start).moves == first_match(words, target)


@every_way
@pytest.mark.parametrize("name", ["burnt-pancake:4", "topspin:7", "slide:3x3", "cube2"])
def test_twists_and_symmetric_views(way, name):
    rng, puzzle = random.Random(name), shortlex.load(name)
    plain, search = shortlex.Solver(puzzle), deep(puzzle, TUNINGS[way])
    for _ in range(6):
        start = puzzle.pieces.solved
        for _ in range(6 if name == "cube2" else 60):
            legal = [
                m
                for m, step in enumerate(puzzle.move_table.steps(puzzle.pieces.mode_of(start)))
                if step
            ]
            start = puzzle.trail(start, (rng.choice(legal),))[-1]
        board = public_board(puzzle.pieces, start)
        assert search.solve(start=board).moves == plain.solve(start=board).moves


@pytest.mark.parametrize("labels", [range(7), [0, 0, 1, 1, 2, 3, 3]])
@pytest.mark.parametrize("mirrored", [False, True])
def test_reversals_are_bounded_by_their_gaps(labels, mirrored):
    flips = {f"F{k}": [*reversed(range(k)), *range(k, 7)] for k in range(2, 8)}
    if mirrored:
        flips = {name: [6 - cell for cell in reversed(move)] for name, move in flips.items()}
    rng, puzzle = random.Random(mirrored), shortlex.Puzzle(flips, labels)
    words = naive.words_from(labels, naive.turns(flips))
    search = deep(puzzle, Tuning(planning=inf, ball_step=inf))
    for case in range(40):
        target = hide(rng, rng.choice(list(words)), case % 2 * 0.3)
        assert search.solve(target).moves == first_match(words, target)


def test_gaps_make_a_tall_stack_easy():
    puzzle, stack = shortlex.load("pancake:24"), random.Random(0).sample(range(1, 25), 24)
    word = deep(puzzle).solve(start=stack).moves
    gaps = sum(abs(upper - lower) > 1 for upper, lower in pairwise([*stack, 25]))
    assert puzzle.apply(word, start=stack) == puzzle.solved
    assert gaps <= len(word) <= gaps + 2


@every_way
def test_goal_boards_too_many_to_list(way, monkeypatch):
    monkeypatch.setattr("shortlex._engines.deep.goal_boards.MAX_LISTING", 0)
    rng = random.Random(way)
    for _ in range(25):
        puzzle, successors = naive.random_puzzle(rng, repeats=True, most_cells=8)
        words, search = naive.words_from(puzzle.solved, successors), deep(puzzle, TUNINGS[way])
        target = hide(rng, list(words)[-1], 0.3)
        wanted = first_match(words, target)
        assert search.solve(target).moves == wanted
        if len(wanted) < 7:
            every = naive.all_shortest(puzzle.solved, target, successors, len(wanted))
            assert search.count(target) == len(every)


@every_way
@both_thread_counts
def test_half_turns_that_a_careless_pruning_gets_wrong(way, threads):
    puzzle = shortlex.load("cube3", moves="R2,U2,L2,D2")
    start = puzzle.scrambled("R2 U2 R2 U2 D2 R2 U2 L2")
    moves = {
        name: step.perm for name, step in zip(puzzle.moves, puzzle.move_table.steps(0), strict=True)
    }
    wanted = naive.words_from(start, naive.turns(moves))[puzzle.pieces.solved]
    assert len(wanted) == 8
    assert (
        deep(puzzle, TUNINGS[way], threads=threads)
        .solve(start=public_board(puzzle.pieces, start))
        .moves
        == wanted
    )


@every_way
def test_a_move_on_hidden_cells_changes_nothing(way, magic_words):
    moves = {name: [*move, 8, 9, 10] for name, move in naive.MAGIC.items()}
    puzzle = shortlex.Puzzle({"Z": [*range(8), 9, 10, 8], **moves})
    search = deep(puzzle, TUNINGS[way])
    for target in random.Random(0).sample(list(magic_words)[:3000], 5):
        assert search.solve([*target, None, None, None]).moves == magic_words[target]


def test_more_than_256_cells_and_moves():
    swaps = {f"S{at}": [*range(at), at + 1, at, *range(at + 2, 300)] for at in range(299)}
    puzzle = shortlex.Puzzle(swaps)
    every = ["S3 S298 S297", "S298 S3 S297", "S298 S297 S3"]
    assert list(map(str, deep(puzzle).solve_all(puzzle.apply("S298 S297 S3")))) == every


def test_a_wide_sliding_board():
    puzzle = shortlex.load("slide:17x17")
    assert str(deep(puzzle).solve(puzzle.apply("uuulllddrrul"))) == "uuulllddrrul"


@pytest.mark.parametrize(("pairs", "tuning"), [(14, Tuning()), (7, TUNINGS["databases"])])
def test_counting_does_not_list(pairs, tuning):
    cells = range(2 * pairs)
    puzzle = shortlex.Puzzle({f"S{k}": [c ^ (c // 2 == k) for c in cells] for k in range(pairs)})
    search, target = deep(puzzle, tuning), [(c ^ 1) + 1 for c in cells]
    assert search.count(target) == factorial(pairs)
    first, second = islice(search.solve_all(target), 2)
    *head, before, last = puzzle.moves
    assert (first.moves, second.moves) == (puzzle.moves, (*head, last, before))


@pytest.mark.parametrize("listing", [0, 1000])
def test_an_exhausted_space_proves_that_there_is_no_answer(listing, monkeypatch):
    monkeypatch.setattr("shortlex._engines.deep.goal_boards.MAX_LISTING", listing)
    monkeypatch.setattr(Reach, "why_unreachable", lambda *_: None)
    ring = shortlex.Puzzle({"L": [1, 2, 3, 4, 5, 0]}, [0, 0, 0, 1, 1, 1])
    cases = [
        (ring, [0, 1, 0, None, None, None]),
        (shortlex.load("slide:2x4"), [2, 1, 3, 4, 5, 6, 7, "x"]),
        (shortlex.load("topspin:7"), [2, 1, 3, 4, 5, 6, 7]),
    ]
    for puzzle, target in cases:
        with pytest.raises(shortlex.NoAnswerError, match=r"unreachable: (only|no arr)") as caught:
            deep(puzzle).solve(target)
        assert caught.value.unreachable


def test_a_damaged_database_is_rebuilt(cache_dir, magic_words):
    puzzle, target = shortlex.load("magic"), list(magic_words)[-1]
    deep(puzzle, TUNINGS["databases"]).solve(target)
    for path in cache_dir.rglob("*"):
        if path.is_file() and (data := path.read_bytes()):
            path.write_bytes(data[:-500] + b"\xff" * 500)
    search, notes = noting(puzzle, TUNINGS["databases"])
    assert search.solve(target).moves == magic_words[target]
    assert any(note.startswith("pattern database built") for note in notes)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")
def test_mapped_databases_that_are_overwritten_give_no_wrong_word(magic_words, monkeypatch):
    import fcntl

    monkeypatch.setattr("shortlex._runtime.store_file._MAPPED_BYTES", 0)
    monkeypatch.setattr("shortlex._runtime.mapping.LeasedFile._read", lambda *_: True)
    puzzle, target, armed = shortlex.load("magic"), list(magic_words)[-1], []
    deep(puzzle, TUNINGS["databases"]).solve(target)

    def overwrite():
        """As a writer does once it has waited for as long as the system makes it."""
        [tables] = search._planner._engines[0]._kept.values()
        for file, source in (table._lease for table in tables.heuristics.databases):
            fcntl.fcntl(file._file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
            Path(source.path).write_bytes(b"\xff" * (source.begin + source.size))

    def progress(report):
        if report.kind == "work" and armed:
            armed.pop()()

    search = deep(puzzle, TUNINGS["databases"], progress=progress)
    assert search.solve(target).moves == magic_words[target]
    overwrite()
    assert search.solve(target).moves == magic_words[target]
    search = deep(puzzle, TUNINGS["databases"], progress=progress)
    search.solve(target)
    armed.append(overwrite)
    with pytest.raises(shortlex.LimitError, match="was changed while this search was suspended"):
        search.solve(target)
    assert search.solve(target).moves == magic_words[target]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("growth", [9, 1000])
def test_a_threshold_past_the_shortest_word_still_gives_it(
    growth, threads, magic_words, monkeypatch
):
    def buy_layer(buyer):
        return buyer.perimeter.radius < 5 and buyer.perimeter.grow(Run(1))

    monkeypatch.setattr("shortlex._engines.deep.ida_star._MOST_GROWTH", growth)
    monkeypatch.setattr(Buyer, "buy_layer", buy_layer)
    # Small batches and slices leave the threads at different places when the threshold falls.
    monkeypatch.setattr("shortlex._engines.deep.iteration.BATCH", 6)
    tuning = TUNINGS["databases"]._replace(slice_nodes=300)
    puzzle, thresholds = shortlex.load("magic"), set()

    def progress(report):
        thresholds.add(report.detail.partition(";")[0])

    search = deep(puzzle, tuning, threads=threads, progress=progress)
    for target in random.Random(growth).sample(sorted(magic_words), 20) + list(magic_words)[-2:]:
        assert search.solve(target).moves == magic_words[target]
    assert thresholds & {f"length {length}" for length in range(23, 40)}  # God's number is 22


def test_a_list_goes_on_after_another_question_has_given_up_the_ball():
    puzzle, target = shortlex.load("magic"), "43125678"
    search = deep(puzzle, TUNINGS["ball"])
    words = search.solve_all(target)
    listed, engine = [next(words).moves], search._planner._engines[0]
    other = Request(engine.space, Part(puzzle.read(None), puzzle.read("87654321")), Terms())
    engine._ida_star(other, Run()).buyer.renew_perimeter()
    listed += [answer.moves for answer in words]
    assert listed == [answer.moves for answer in shortlex.Solver(puzzle).solve_all(target)]


def test_a_search_survives_an_interrupted_build(magic_words):
    texts = []

    def interrupt_once(report):
        texts.append(report.text)
        if report.text == "pattern database" and texts.count(report.text) == 1:
            raise KeyboardInterrupt

    target = list(magic_words)[-1]
    search = deep(shortlex.load("magic"), TUNINGS["databases"], progress=interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        search.solve(target)
    assert search.solve(target).moves == magic_words[target]
    assert any(text.startswith("pattern database built") for text in texts)


def test_no_table_is_started_that_the_time_limit_would_cut_short(magic_words):
    puzzle, target, cheap = shortlex.load("magic"), list(magic_words)[-1], TUNINGS["databases"]
    supply = cheap.supply._replace(prices=cheap.supply.prices._replace(entry=1e10))
    for timeout, builds in ((60, False), (None, True)):
        search, notes = noting(
            puzzle, cheap._replace(supply=supply, node=1e12, factor_word=inf), threads=1
        )
        search.solve(target, timeout=timeout)
        assert any(note.startswith("pattern database") for note in notes) == builds


MAGIC8 = "11 3 14 8 1 7 2 6 4 12 13 5 16 9 10 15", "BBCCBBBCBBBBCBBCBCBBBBCCBBBCBCABCBBCABBCBCB"


@pytest.mark.parametrize("spare", [60, 1000])
def test_a_random_board_of_magic_8_under_a_memory_limit(spare):
    deep(shortlex.load("magic"), TUNINGS["both"]).solve("12348765")
    cap, sizes = memory.in_use() + spare * 2**20, []
    search = deep(
        shortlex.load("magic:8"), memory=cap, progress=lambda _: sizes.append(memory.in_use())
    )
    assert str(search.solve(MAGIC8[0])) == MAGIC8[1]
    assert max(sizes) <= cap


def test_no_memory_to_spare_gives_the_same_word():
    puzzle, reports = shortlex.load("magic:8"), []
    planner = deep(puzzle)._planner
    planner.answer(Query(puzzle.scrambled("A")), planner.run())  # loads the kernels
    run = Run(2, memory=1, progress=reports.append)
    answer = planner.answer(Query(puzzle.read(None), puzzle.scrambled(MAGIC8[1][:33])), run)
    assert str(answer) == MAGIC8[1][:33]
    assert "0 pattern databases" in reports[-1].text


def test_a_short_scramble_builds_no_database():
    puzzle = shortlex.load("cube3")
    search, notes = noting(puzzle)
    assert str(search.solve(start=puzzle.apply("R U2 F' L D B2 R'"))) == "R B2 D' L' F U2 R'"
    assert "0 pattern databases" in notes[-1]


def test_a_hopeless_question_reports_and_stops_when_time_is_up():
    puzzle, reports, ticks = shortlex.load("magic:20"), [], count()
    target = puzzle.read(random.Random(0).sample(range(1, 41), 40))
    run = Run(2, timeout=150, progress=reports.append, clock=lambda: next(ticks))
    with pytest.raises(shortlex.LimitError, match="time limit") as caught:
        deep(puzzle, Tuning(planning=inf))._planner.answer(Query(puzzle.read(None), target), run)
    assert next(ticks) < 160
    last = [report for report in reports if report.unit == "nodes"][-1]
    assert 10 <= int(last.detail.split()[-1]) <= caught.value.lower_bound <= 60
    assert 0 < last.done <= last.total
