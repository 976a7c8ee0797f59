"""Every way of reading gives the naive search's answers."""

import io
import json
import random
from functools import cache

import naive
import pytest

import shortlex
from shortlex._batch import reader
from shortlex._batch.job import BatchJob, Options
from shortlex._batch.questions import read_line
from shortlex._batch.queue import AnswerQueue
from shortlex._batch.source import Source
from shortlex._judges.answering import answer_judge
from shortlex._judges.reader import find_judge
from shortlex._model.query import Terms
from shortlex._runtime import memory
from shortlex._solver.dispatch import Dispatcher
from shortlex._solver.planner import Planner
from shortlex._tables.outcomes import NONE, UNREACHABLE

# So many lines to come make the reader choose this way. JSON is written by the parser alone.
LINES = {"parser": 10**4, "lane": 10**4, "compiled": 10**8}
SOLVED = "12345678"


@cache
def words(moves="ABC"):
    found = naive.words_from(SOLVED, naive.turns({name: naive.MAGIC[name] for name in moves}))
    return {"".join(board): "".join(word) for board, word in found.items()}


def pairs(count, seed=1):
    """Starts, targets and words. A target is made by playing the word, with no relabelling."""
    rng, made = random.Random(seed), []
    for word in rng.choices(list(words().values()), k=count):
        start = board = rng.sample(SOLVED, 8)
        for name in word:
            board = [board[cell] for cell in naive.MAGIC[name]]
        made.append(("".join(start), "".join(board), word))
    return made


@cache
def planner(name="magic", moves=None, memory=None):
    return Planner(shortlex.load(name, moves=moves), memory=memory)


class Batch(AnswerQueue):
    """A finished run, on text that claims to be the beginning of a file of the size for `way`."""

    most_queued = 0

    def __init__(self, way, text, on=None, lone="target", max_length=None, judge=None, output=""):
        written, self.parsed, self.err, self.way = [], 0, "", way
        super().__init__(Dispatcher(on or planner()), written.append)
        source = Source(io.BytesIO(text.encode()))
        source.size = way and len(text) * LINES[way] // text.count("\n") + len(text)
        self.reader = reader.Reader(source, self)
        output = output or ("json" if way == "parser" else "text")
        try:
            if judge:
                found = find_judge(judge)  # no scanner takes a judge with a limit
                answer_judge(found._replace(limit=99) if way == "parser" else found, self.reader)
            else:
                BatchJob(self.reader, Options(lone, output, Terms(max_length)), print).run()
        except shortlex.InputError as error:
            self.err = str(error)
        self.lines = b"".join(written).decode().splitlines()
        if output == "json" and not judge:
            found = map(json.loads, self.lines)
            self.lines = [one["word"] if one["status"] == "ok" else one["status"] for one in found]

    def ask(self, *question):
        self.parsed += 1
        super().ask(*question)
        self.most_queued = max(self.most_queued, len(self.waiting))

    def scanned(self, questions):
        """Whether the intended scanner answered at least so many."""
        if self.way == "parser":
            return self.reader.scanner is None
        kind = type(self.reader.scanner).__name__.lower()
        return kind == self.way + "scanner" and self.answered - self.parsed >= questions


@pytest.fixture(params=LINES)
def way(request):
    return request.param


def test_all_targets(way):
    ran = Batch(way, "".join(board + "\n" for board in words()))
    assert (ran.statuses, ran.lines) == (set(), list(words().values()))
    assert ran.scanned(40_320)


@pytest.mark.parametrize(
    "form", ["{} {}\n", "{}\t{}\r\n", "{},{}\n\n", "{} -> {}\n", '"{}";"{}"\n', " {}  {} \n"]
)
@pytest.mark.parametrize("between", ["", " "])
def test_pairs(way, form, between):
    asked = pairs(300)
    text = "".join(form.format(between.join(s), between.join(t)) for s, t, _ in asked)
    ran = Batch(way, text)
    assert ran.lines == [word for *_, word in asked]
    assert ran.scanned(300)


def test_to_solved(way):
    starts = [start for start, _, _ in pairs(300)]
    ran = Batch(way, "\n".join(starts), lone="start")
    undo = ["".join(str(start.index(tile) + 1) for tile in SOLVED) for start in starts]
    assert ran.lines == [words()[board] for board in undo]
    assert Batch(way, "26845731\n", lone="start").lines == ["CCBCBBB"]
    assert ran.scanned(299)


def test_statuses(way):
    boards, reached = [start for start, _, _ in pairs(300)] + list(words("BC")), words("BC")
    ran = Batch(way, "\n".join(boards[:900]) + "\n", planner(moves="B,C"), max_length=7)
    found = [reached.get(board, "unreachable") for board in boards[:900]]
    assert ran.lines == [w if len(w) <= 7 or w == "unreachable" else "none" for w in found]
    assert NONE in ran.statuses


@pytest.mark.parametrize("way", ["lane", "compiled"])
def test_lengths(way):
    boards, reached = [start for start, _, _ in pairs(200)] + list(words("AC")), words("AC")
    text = "\n".join(boards) + "\n"
    ran = Batch(way, text, planner(moves="A,C"), max_length=2, output="length")
    lengths = {board: str(len(w)) if len(w) <= 2 else "none" for board, w in reached.items()}
    assert ran.lines == [lengths.get(board, "unreachable") for board in boards]
    assert ran.statuses == {UNREACHABLE, NONE}
    assert ran.scanned(len(boards))


def test_unreachable(way):
    boards, reached = [start for start, _, _ in pairs(200)] + list(words("AC")), words("AC")
    ran = Batch(way, "\n".join(boards) + "\n", planner(moves="A,C"))
    assert ran.lines == [reached.get(board, "unreachable") for board in boards]
    assert ran.statuses == {UNREACHABLE}
    assert ran.scanned(len(boards))


def test_dirty_lines_keep_their_places(way):
    rng, asked = random.Random(2), pairs(6000)
    odd = ["{}，{}\n", "\n \n{} {}\n", "{}  {} \r\n", "{} {}\r", "\ufeff{} {}\n", "{} {}\n,,\n"]
    forms = [rng.choice(odd) if rng.random() < 0.05 else "{} {}\n" for _ in asked]
    text = "".join(form.format(s, t) for form, (s, t, _) in zip(forms, asked, strict=True))
    ran = Batch(way, text + "1234\n")
    assert ran.lines == [word for *_, word in asked]
    assert f"line {len(text.splitlines()) + 1}: found 4 tiles" in ran.err
    assert ran.scanned(5000)


@pytest.mark.parametrize(
    "bad",
    [
        "11345678 12345678",
        "12345678 12345677",
        "11345678 11345678",
        "12345679 12345679",
        "02345678 12345678",
        "\x00\x01\x02\x03\x04\x05\x06\x07 12345678",
        "1234567 812345678",
        "1234 678 12345678",
        "12345678 1234567\x7f",
        "12345678/12345678",
        "12345678,",
    ],
)
def test_a_bad_line_stops_the_run_after_the_answers_before_it(way, bad):
    asked = pairs(4500 if bad.endswith(",") else 50)
    lines = [f"{start} {target}\n" for start, target, _ in asked]
    ran = Batch(way, "".join([*lines[:-9], bad + "\n", *lines[-9:]]))
    assert ran.lines == [word for *_, word in asked[:-9]]
    assert ran.err.startswith(f"line {len(asked) - 8}: ")


@pytest.mark.parametrize("form", ["{}\n{}\n", "{} {}\r\n", "{}\n\n{}\n\n"])
def test_hdu1430(way, form):
    asked = pairs(5000)
    ran = Batch(way, "".join(form.format(*pair) for pair in asked), judge="hdu1430")
    assert ran.lines == [word for *_, word in asked]
    assert ran.scanned(4900)


def test_hdu1430_keeps_pairs_together_however_lines_fall(way):
    rng, asked = random.Random(3), pairs(5000) * (20 if way == "compiled" else 1)
    boards = [board for start, target, _ in asked for board in (start, target)]
    gaps = rng.choices(["\n", " ", " \r\n", "\n\n"], [100, 1, 1, 1], k=len(boards))
    ran = Batch(way, "".join(map(str.__add__, boards, gaps)) + SOLVED, judge="hdu1430")
    assert ran.lines == [word for *_, word in asked]
    assert "ends before the target" in ran.err


def test_long_labels_and_names(way, tmp_path):
    moves = {"left": [1, 2, 3, 4, 5, 0], "a-very-long-swap": [1, 0, 2, 3, 4, 5]}
    solved = ["1", "12", "123", "2", "b", "21"]
    cycles = '"left" = "(1 6 5 4 3 2)"\n"a-very-long-swap" = "(1 2)"\n'
    (path := tmp_path / "ring.toml").write_text(f"solved = {solved}\n[moves]\n{cycles}")
    found = naive.words_from(solved, naive.turns(moves))
    text = "".join(f"{' '.join(solved)}\t{' '.join(board)}\r\n" for board in found)
    ran = Batch(way, text + "1 12 123 2 b 21\t1 12 1234 2 b 21\r\n", planner(path))
    assert ran.lines == [" ".join(word) for word in found.values()]
    assert "line 721: the target '1 12 1234 2 b 21': there is no tile '1234'" in ran.err
    assert way != "compiled" or ran.scanned(720)


def test_names_parted_by_spaces(way):
    flips = {f"F{k}": [*range(k - 1, -1, -1), *range(k, 6)] for k in range(2, 7)}
    found = naive.words_from("123456", naive.turns(flips))
    ran = Batch(way, "".join("".join(board) + "\n" for board in found), planner("pancake:6"))
    assert ran.lines == [" ".join(word) for word in found.values()]
    assert ran.scanned(720)


def test_sliding_puzzle(way):
    found = naive.words_from("x21345", naive.slides(2, 3))
    text = "".join(f"x21345 {''.join(board)}\n" for board in found) + "x21345 x12345\n"
    ran = Batch(way, text, planner("slide:2x3"))
    assert ran.lines == [*map("".join, found.values()), "unreachable"]
    assert way != "compiled" or ran.scanned(361)


@pytest.mark.parametrize("way", ["lane", "compiled"])
def test_a_scanner_reads_a_damaged_line_as_the_parser_does(way):
    rng, puzzle = random.Random(5), shortlex.load("magic")
    for start, target, word in pairs(120):
        clean = rng.choice(["{} {}", "{},{}\r", '"{}"->"{}"']).format(start, target)
        at = rng.randrange(len(clean))
        line = clean[:at] + rng.choice(["", *"1890 ,\t-x\0"]) + clean[at + rng.randrange(2) :]
        try:
            begin, end = read_line(puzzle, "target", line)
            expected = [word, words()["".join(str(begin.index(c) + 1) for c in end)], word]
        except shortlex.InputError:
            expected = [word]
        ran = Batch(way, f"{clean}\n{line}\n{clean}\n")
        assert ran.lines == expected
        assert ran.scanned(1)


def test_a_pipe_moves_to_a_faster_scanner_once_it_has_proved_large():
    ran = Batch(None, "1234x5\n12x453\n" * 15_000, planner("slide:2x3"))
    assert ran.lines == ["l", "u"] * 15_000
    assert 10_000 < ran.parsed < reader.COMPILED_BEATS_PARSER


@pytest.mark.parametrize(("cap", "kind"), [(2 << 20, "NoneType"), (25 << 20, "LaneScanner")])
def test_a_scanners_table_keeps_within_the_memory(monkeypatch, cap, kind):
    monkeypatch.setattr(memory, "in_use", lambda: 0)
    ran = Batch("lane", "26845731\n", planner(memory=cap))
    assert (ran.lines, type(ran.reader.scanner).__name__) == (["BCABCCB"], kind)


@pytest.mark.parametrize("cells", range(2, 10))
def test_every_size_of_board_with_moves_that_go_one_way(cells):
    ring = min(cells, 6)
    moves = {"L": [*range(1, ring), 0, *range(ring, cells)], "X": [*range(cells - 2), -1, -2]}
    moves = {name: [cell % cells for cell in move] for name, move in moves.items()}
    rng, labels = random.Random(cells), "123456789"[:cells]
    start = "".join(rng.sample(labels, cells))
    found = naive.words_from(start, naive.turns(moves))
    targets = [*found, *(tuple(rng.sample(labels, cells)) for _ in range(21))]
    text = "".join(f"{start} {''.join(target)}\n" for target in targets)
    ran = Batch("lane" if cells < 9 else "compiled", text, Planner(shortlex.Puzzle(moves)))
    assert ran.lines == ["".join(found.get(target, "unreachable")) for target in targets]
    assert ran.scanned(len(targets))


def test_short_lines_for_huge_boards_do_not_pile_up():
    puzzle = shortlex.Puzzle({"X": [1, 0, *range(2, 4096)]}, [1] * 4095 + [2])
    ran = Batch("lane", "X\n" * 100, Planner(puzzle), lone="scramble")
    assert ran.lines == [""] * 100
    assert ran.most_queued < 20
