"""Saved outputs, judged with --input and --output."""

import io

import pytest

from shortlex._cli.main import main

TARGET = "2 6 8 4 5 7 3 1\n"
IDLE = "1 2 3 4 5 6 7 8\n"
PAIRS = "12345678 17245368\n12345678 12345678\n12345678 82754631\n"
ROTATION = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3\n0\n"
FIFTEEN = "1\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n"
SLIDES = "2\n12X453786 12345678X\n12X453786 12X453786\n"


@pytest.fixture
def saved(tmp_path):
    def write(given, printed, encoding="utf-8"):
        (tmp_path / "in").write_bytes(given.encode(encoding))
        (tmp_path / "out").write_bytes(printed.encode(encoding))
        return "--input", str(tmp_path / "in"), "--output", str(tmp_path / "out")

    return write


@pytest.mark.parametrize(
    ("judge", "given", "printed", "verdict"),
    [
        ("usaco", TARGET, "7\nBCABCCB\n", "correct"),
        ("usaco", TARGET, "7\r\nBCABCCB\r\n", "correct"),
        ("usaco", TARGET, "7\nBCABCCB", "correct"),
        ("usaco", TARGET, "7 BCABCCB\n", "white-space"),
        ("usaco", TARGET, "7\nBCABCCB\n\n", "white-space"),
        ("usaco", TARGET, "8\nBCABCCB\n", "wrong-length"),
        ("usaco", TARGET, "BCABCCB\n", "wrong-length"),
        ("usaco", TARGET, "7\nbcabccb\n", "invalid-word"),
        ("usaco", TARGET, "7\nBCABCC\n", "invalid-word"),
        ("usaco", TARGET, "9\nAABCABCCB\n", "not-shortest"),
        ("usaco", TARGET, "7\nBCABCCB\ntime: 3 ms\n", "extra-output"),
        ("usaco", TARGET, "Enter the target: 7\nBCABCCB\n", "extra-output"),
        ("usaco", TARGET, "17\nBCABCCB\n", "wrong-length"),
        ("usaco", TARGET, "", "no-output"),
        ("usaco", "5 8 7 6 3 2 1 4", "2\nBA\n", "not-first"),
        ("usaco", IDLE, "0\n\n", "correct"),
        ("usaco", IDLE, "0\n", "empty-line-missing"),
        ("usaco", IDLE, "0", "empty-line-missing"),
        ("acwing1107", IDLE, "0\n", "correct"),
        ("acwing1107", IDLE, "0\n\n", "white-space"),
        ("luogu-p2730", IDLE, "0\n", "correct"),
        ("luogu-p2730", IDLE, "0\n\n", "correct"),
        ("luogu-p2730", TARGET, "7 \nBCABCCB \n\n", "correct"),
        ("luogu-p2730", TARGET, "7 BCABCCB\n", "white-space"),
        ("luogu-p2730", TARGET, "7\n BCABCCB\n", "white-space"),
        ("sicily1150", "4 5 8 7 6 4 1 2 3 0 1234 8765 -1", "4   AAAB\n0  \n", "correct"),
        ("sicily1151", "4 5 8 7 6 4 1 2 3 -1", "4   AAAB\n", "white-space"),
        ("sicily1150", "4 5 8 7 6 4 1 2 3 -1", "4 A AAB\n", "white-space"),
        ("ioi96", IDLE, "2\nA\nA\n", "correct"),
        ("ioi96", IDLE, "3\nA\nA\n", "wrong-length"),
        ("hdu1430", PAIRS, "C\n\nAC\n", "correct"),
        ("hdu1430", PAIRS, "C\nAC\n", "empty-line-missing"),
        ("hdu1430", PAIRS, "CAC", "white-space"),
        ("hdu1430", PAIRS, "C\n\n\n\nAC\n\n", "white-space"),
        ("hdu1430", PAIRS, "C\n\n", "no-output"),
        ("hdu1430", PAIRS, "C\n\nAC\nAC\n", "extra-output"),
        ("sicily1151", "0 1 2 3 4 8 7 6 5 -1", "0 \n", "correct"),
        ("sicily1151", "0 1 2 3 4 8 7 6 5 -1", "0\n", "correct"),
        ("sicily1151", "4 5 8 7 6 4 1 2 3 -1", "4 AAAB\n", "correct"),
        ("sicily1151", "3 5 8 7 6 4 1 2 3 -1", "4 AAAB\n", "over-limit"),
        ("sicily1151", "2 5 8 7 6 4 1 2 3 -1", "-1\n", "word-missed"),
        ("sicily1151", "1 5 8 7 6 4 1 2 3 -1", "-1\n", "correct"),
        ("hdu1043", "1 2 3 4 5 6 7 x 8", "lrr\n", "correct"),
        ("hdu1043", "1 2 3 4 5 6 7 x 8", "dur\n", "invalid-word"),
        ("hdu1043", "1 2 3 4 5 6 8 7 x", "unsolvable\n", "correct"),
        ("hdu1043", "1 2 3 4 5 6 8 7 x", "\n", "invalid-word"),
        ("luogu-p1379", "283104765", "4 \n", "correct"),
        ("luogu-p1379", "283104765", "6\n", "wrong-answer"),
        ("luogu-p1379", "283104765", "Steps: 4\n", "extra-output"),
        ("komal-s15", "1 2 3 4 0 5 7 8 6", "56\n", "correct"),
        ("komal-s15", "1 2 3 4 0 5 7 8 6", "4456\n", "not-shortest"),
        ("komal-s15", "1 2 3 4 0 5 7 8 6", "rd\n", "invalid-word"),
        ("komal-s15", "1 2 3 4 0 5 7 8 6", "no solution\n", "word-missed"),
        ("usaco-clocks", "9 9 12 6 6 6 6 3 6", "4 5 9 8\n", "not-first"),
        ("poj2286", ROTATION, "AC\n1\n", "wrong-length"),
        ("poj2286", ROTATION, "AD\n2\n", "invalid-word"),
        ("uva10181", FIFTEEN, "LR" * 24 + "R\n", "correct"),
        ("uva10181", FIFTEEN, "LR" * 25 + "R\n", "over-limit"),
        ("hdu3567", SLIDES, "Case 1: 2\ndd\nCase 2: 0\n\n", "correct"),
        ("hdu3567", SLIDES, "Case 1:2\ndd\nCase 2:0\n\n", "white-space"),
        ("hdu3567", SLIDES, "Case #1: 2\ndd\nCase #2: 0\n\n", "wrong-length"),
    ],
)
def test_verdicts(check, saved, judge, given, printed, verdict):
    assert check(judge, *saved(given, printed))["verdict"] == verdict


@pytest.mark.parametrize(
    ("judge", "given", "printed", "reason"),
    [
        ("usaco", TARGET, "1\nB\n", "it leads to 41236785, not to 26845731"),
        ("usaco", TARGET, "2\nBc\n", "'c' is not a move; the moves are A B C"),
        ("usaco", TARGET, "7\n", "it has no moves, but the start is not the target"),
        ("usaco", TARGET, "9\nAABCABCCB\n", None),
        ("sicily1151", "4 8 7 6 5 1 2 3 4 -1", "1 B\n", "it leads to 4123/5876, not to 8765/1234"),
        ("hdu1043", "1 2 3 4 5 6 7 x 8", "ll\n", "move 2, 'l', is not possible on 123/456/x78"),
        ("komal-s15", "123405786", "51\n", "move 2, '1', is not possible on 123/450/786"),
    ],
)
def test_an_invalid_word_is_followed_to_its_fault(check, saved, judge, given, printed, reason):
    assert check(judge, *saved(given, printed))["failure"]["reason"] == reason


def test_a_cell_that_is_printed_as_it_was_before_the_moves(check, saved):
    found = check("poj2286", *saved(ROTATION, "AC\n1\n"))
    assert found["causes"] == ["wrong-length"]
    assert found["failure"]["reason"] == "it prints '1' for cell 7, which holds 2 after the moves"
    ones = "3 2 2 2 2 2 2 1 1 2 2 1 1 3 3 1 1 1 3 3 1 3 3 3 0"
    assert check("poj2286", *saved(ones, "A\n2\n"))["causes"] == ["cell-before-moves"]


def test_the_judges_own_files_pass(check, judge_data):
    inputs = sorted(judge_data.glob("*/*.in"))
    assert inputs
    for path in inputs:
        found = check(path.parent.name, "--input", path, "--output", path.with_suffix(".out"))
        assert found["passed"], path


@pytest.mark.parametrize(
    ("judge", "given", "printed", "causes"),
    [
        ("usaco", TARGET, "7\nCCBCBBB\n", ["wrong-direction"]),
        ("usaco", TARGET, "7\nBCCBACB\n", ["moves-backwards"]),
        ("hdu1430", "41236785 48136275", "BCBBB\n", ["wrong-side"]),
        ("hdu1430", "12345678 41236785", "BBB\n", ["wrong-direction", *["move-reversed"] * 2]),
        ("hdu1430", "12345678 41236785\n12345678 26845731", "B\nCCBCBBB\n", ["invalid-word"]),
        ("hdu1430", PAIRS, "C\n\nAC\nAC\n", ["extra-case"]),
        ("hdu1430", PAIRS, "C\n\nAC\n\n", ["white-space"]),
        ("sicily1151", "0 1 2 3 4 8 7 6 5 -1", "0\ndone\n", ["extra-output"]),
    ],
    ids=["direction", "backwards", "side", "unclear", "contradicted", "eof", "blank", "chat"],
)
def test_causes_of_one_output(check, saved, judge, given, printed, causes):
    assert check(judge, *saved(given, printed))["causes"] == causes


def test_one_missing_line_spoils_one_case_of_a_long_input(check, saved):
    found = check("hdu1430", *saved(PAIRS * 5, "C\n\nAC\n" * 2 + "C\nAC\n" + "C\n\nAC\n" * 2))
    assert found["verdicts"] == {"empty-line-missing": 1}
    assert (found["failure"]["case"], found["failure"]["input"]) == (8, "12345678\n12345678\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(check, saved, encoding):
    assert check("usaco", *saved(TARGET, "7\r\nBCABCCB\r\n", encoding))["passed"]


@pytest.mark.parametrize(
    ("words", "printed", "verdict"),
    [
        ("any", "4\nA\nA\nA\nB\n1\nC\n", "correct"),
        ("shortest", "2\nB\nA\n1\nC\n", "correct"),
        ("shortest", "4\nA\nA\nA\nB\n1\nC\n", "not-shortest"),
    ],
)
def test_a_judge_files_own_rules(check, saved, tmp_path, words, printed, verdict):
    (tmp_path / "own.toml").write_text(
        'puzzle = "magic"\ninput = { cases = "to-end", fields = ["target"] }\n'
        'output = { word = "{length}\\n{word}", separator = "\\n" }\n'
        f'accept.words = "{words}"'
    )
    assert check(tmp_path / "own.toml", *saved("58763214 17245368", printed))["verdict"] == verdict


@pytest.mark.parametrize(
    ("shown", "printed", "verdicts"),
    [
        ("word", "Case 0: B\nCase 1: done\nCase 2: no way\n", {"wrong-length": 3}),
        ("word", "case #1: B\ncase #2: done\ncase #3: no way\n", {"wrong-length": 3}),
        ("word", "Case 0: no way\nCase 2: done\nCase 3: no way\n", {"word-missed": 1}),
        ("length", "case #1: 1\ncase #2: done\ncase #3: no way\n", {"wrong-length": 3}),
        ("length", "case #1: 2\nCase 2: done\nCase 3: no way\n", {"wrong-answer": 1}),
    ],
)
def test_a_wrong_label_is_not_taken_for_a_wrong_search(
    check, saved, tmp_path, shown, printed, verdicts
):
    (tmp_path / "own.toml").write_text(
        'puzzle = "magic"\ninput = { cases = "to-end", fields = ["target"], limit = 3 }\n'
        f'[output]\nword = "Case {{case}}: {{{shown}}}"\n'
        'no_move = "Case {case}: done"\nno_answer = "Case {case}: no way"'
    )
    found = check(tmp_path / "own.toml", *saved("41236785 12345678 26845731", printed))
    assert found["verdicts"] == verdicts


def test_moves_with_long_names(check, saved):
    pancakes = ("-p", "pancake:4")
    assert check("usaco", *pancakes, *saved("3 1 2 4", "2\nF2 F3\n"))["passed"]
    found = check("usaco", *pancakes, *saved("3 1 2 4", "2\nF3 F2\n"))
    assert found["causes"] == ["wrong-direction", "moves-backwards", "moves-swapped"]


def test_the_output_may_be_piped(check, saved, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"7\nBCABCCB\n")))
    assert check("usaco", *saved(TARGET, "")[:3], "-")["passed"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("usaco", "give one of"),
        ("usaco python main.py", "comes after --"),
        ("usacco -- x", "did you mean 'usaco'"),
        ("usaco --input in", "go together"),
        ("usaco --input - --output -", "only one"),
        ("usaco --input absent --output out", "--input 'absent'"),
        ("usaco --input out --output in", "--input 'out': line 1"),
        ("hdu1430 --input empty --output out", "no case"),
        ("usaco --input in --output out --seed 0", "--seed cannot go with"),
        ("usaco --write-tests t --files", "--files cannot go with"),
        ("usaco --write-tests t --exhaustive", "takes many cases"),
        ("usaco --write-tests in", "not a folder"),
        ("hdu1430 --files -- x", "--files is for usaco"),
        ("usaco --time-limit 0 -- x", "above 0"),
        ("usaco -p lrx:300 --write-tests t", "too large"),
        ("hdu1430 -p pancake:10 --exhaustive --write-tests t", "at most 400,000"),
    ],
)
def test_bad_input(saved, tmp_path, monkeypatch, capsys, line, cause):
    monkeypatch.chdir(tmp_path)
    saved(TARGET, "7 BCABCCB")
    (tmp_path / "empty").touch()
    assert main(["check", *line.split()]) == 2
    out, err = capsys.readouterr()
    assert cause in err
    assert not out
    assert not (tmp_path / "t").exists()


@pytest.mark.parametrize(
    ("judge", "given", "printed", "verdict"),
    [
        ("usaco", TARGET, " 7 B C A B C C B \n\n", "correct"),
        ("usaco", IDLE, "0", "correct"),
        ("usaco", TARGET, "8 BCABCCB", "wrong-length"),
        ("ioi96", IDLE, "2 AA", "correct"),
        ("hdu1430", PAIRS, "C AC", "correct"),
        ("hdu1430", PAIRS, "C\n\nCA\n", "invalid-word"),
        ("hdu1043", "1234567x8 123456x78", "\nl r r\n\n\nrr \n", "correct"),
        ("hdu3567", SLIDES, "Case 1:2\ndd\nCase 2:0\n", "correct"),
        ("sicily1151", "4 5876 4123 1 5876 4123 4 5876 4123", "4\nAAAB\n-1 2\nB A", "correct"),
        ("sicily1151", "4 5876 4123 4 5876 4123", "4\nAAAB\n2\nBB", "invalid-word"),
    ],
)
def test_lenient_forgives_white_space_alone(check, saved, judge, given, printed, verdict):
    assert check(judge, "--lenient", *saved(given, printed))["verdict"] == verdict


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hdu1430 --exhaustive --write-tests t --memory 30M", "checking 40,320 cases needs"),
        ("hdu1430 --input in --output out --memory 12M", "cases needs"),
        ("hdu1430 --input in --output out --memory 2M", "reading 'in' needs"),
        ("hdu1430 --input in --output out --timeout 3", "time limit"),
        ("hdu1430 --write-tests t --timeout 3", "time limit"),
    ],
)
def test_limits_bind_each_phase(saved, tmp_path, monkeypatch, capsys, ticking, line, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("shortlex._runtime.memory.in_use", lambda: 0)
    saved(PAIRS * 4000, "C\n\nAC\n" * 4000)
    assert main(["check", *line.split()]) == 3
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "t").exists()
