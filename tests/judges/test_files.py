"""A user's judge file."""

import shutil
from pathlib import Path

import pytest

from shortlex._cli.main import main
from shortlex._judges.definitions import Case
from shortlex._judges.reader import FOLDER, find_judge, judge_names

DATA = Path(__file__).parent / "data"
OUT = '[output]\nword = "{word}"\n'
IN = '[input]\nfields = ["target"]\n'
MAGIC = 'puzzle = "magic"\n'
HEAD = MAGIC + OUT + IN  # five lines, which end in [input]
TAIL = MAGIC + IN + OUT  # and in [output]


@pytest.fixture
def own(judge, tmp_path):
    def own(file, text="", encoding="utf-8"):
        (tmp_path / "j.toml").write_bytes(file.encode(encoding))
        return judge(tmp_path / "j.toml", text)

    return own


def test_the_frozen_file_keeps_its_meaning(judge):
    path = DATA / "format-1.toml"
    text = "bc _a 4\ncb a_ 9\nab _c 0\nEND"
    assert judge(path, text) == (0, "#1 4: r-u\nl-d, then c\n#2: never\n#3 as is\n", "")
    found = find_judge(str(path))
    assert (found.name, found.files, found.most_moves) == ("frozen", ("a.in", "a.out"), 12)
    promised = found.most_cases, found.most_depth, found.most_limit
    assert (*promised, found.time_limit, found.memory_limit) == (7, 6, 9, 0.5, 2**26)


def test_the_frozen_file_of_format_2_keeps_its_meaning(judge):
    path = DATA / "format-2.toml"
    assert judge(path, " 1\n32\n\n1\r\n32 \r\n") == (0, "1-2\n2\n", "")
    assert find_judge(str(path)).needs_move


@pytest.mark.parametrize("name", judge_names())
def test_a_built_in_judge_is_a_file_like_any_other(name, tmp_path):
    copy = shutil.copy(Path(FOLDER, f"{name}.toml"), tmp_path)
    assert find_judge(copy) == find_judge(name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_however_it_is_saved(own, encoding):
    file = (MAGIC + IN + '[output]\nword = """步数\n{length}"""\n').replace("\n", "\r\n")
    assert own(file, "87654321", encoding) == (0, "步数\n1\n", "")


def test_a_puzzle_file_is_found_from_the_judges_folder(own, tmp_path):
    (tmp_path / "p.toml").write_text('solved = "abc"\n[moves]\nX = "(1 2 3)"')
    assert own('puzzle = "p.toml"\n' + IN + OUT, "bca") == (0, "XX\n", "")


def test_only_bare_pairs_go_to_the_scanners(own):
    pairs = '[input]\ncases = "to-end"\nfields = ["{}", "{}"]\npacked = true\n'
    text, usual = "12345678\n41236785\n" * 100, pairs.format("start", "target")
    assert own(MAGIC + pairs.format("target", "start") + OUT, text)[1] == "BBB\n" * 100
    assert own(MAGIC + usual + "limit = 0\n" + OUT, text)[1] == "unreachable\n" * 100
    assert own(MAGIC + usual + OUT.replace("{word}", "{length}"), text)[1] == "1\n" * 100


def test_check_takes_a_file(tmp_path, capsys):
    (path := tmp_path / "mine.toml").write_text(TAIL)
    (tmp_path / "in").write_text("58763214")
    flags = ["--input", str(tmp_path / "in"), "--output", str(tmp_path / "out")]
    for output, status in (("AB\n", 0), ("BA\n", 1)):
        (tmp_path / "out").write_text(output)
        assert main(["check", str(path), *flags]) == status


@pytest.mark.parametrize(
    ("file", "line", "cause"),
    [
        ("format = 3\nnew = 1", 1, "reads up to format 2"),
        (IN + OUT, 1, "the key 'puzzle' is missing"),
        ('puzzle = "magik"\n' + IN + OUT, 1, "did you mean 'magic'"),
        ('puzzle = "cube3"\n' + IN + OUT, 1, "one row of simple labels"),
        ('puzzle = "j.toml"\n' + IN + OUT, 1, "this is a judge, not a puzzle"),
        (IN + OUT + '[puzzle]\nsolved = "12"\n[puzzle.moves]\nA = "(1 3)"', 8, "puzzle.moves.A"),
        ('solved = "1234567"\n' + HEAD, 1, "found 7 tiles"),
        (HEAD + "pakced = true", 6, "did you mean 'packed'"),
        (HEAD + 'packed = "yes"', 6, "expected true or false"),
        (HEAD + 'cases = "many"', 6, "not one of one, counted"),
        (HEAD + 'cases = "sentinel"', 6, "which token"),
        (HEAD + "sentinel = -1", 6, 'needs cases = "sentinel"'),
        (HEAD + 'cases = "sentinel"\nsentinel = 1', 7, "a board may begin with '1'"),
        (HEAD + 'cases = "sentinel"\nsentinel = "0 0"', 7, "one token"),
        (HEAD + "rows = [[1, 2], [3]]", 6, "every cell from 1 to 8"),
        (HEAD.replace("magic", "cube2") + "rows = true", 6, "no rows"),
        (HEAD + "symbols = { a = 9 }", 6, "no piece '9'"),
        (HEAD + "symbols = { 1 = 2 }", 6, "no label of the puzzle"),
        (HEAD.replace('"target"', '"limit"'), 5, "a start, a target or both"),
        (HEAD.replace('"target"', '"target", "limit"') + "limit = 3", 6, "gives its own"),
        (TAIL.replace("{word}", "done"), 5, "neither {word} nor {length}"),
        (TAIL.replace("{word}", "{word"), 5, "braces"),
        (TAIL + 'no_move = "{word.__class__}"', 6, "is not {case}"),
        (TAIL + 'no_move = "{cell 9}"', 6, "{cell 1} to {cell 8}"),
        (TAIL + 'no_answer = "{length}"', 6, "only {case}"),
        (TAIL.replace("magic", "pancake:4") + 'separator = ""', 6, "cannot run together"),
        (TAIL + 'moves = "pieces"', 6, "needs one blank"),
        (HEAD + 'symbols = { " " = 1 }', 6, "only with packed = true"),
        (TAIL + "wrap = 0", 6, "from 1 up"),
        (TAIL + "[accept]\nmost_moves = 5", 7, 'needs words = "any"'),
        (TAIL + '[accept]\nfiles = ["../a.in", "a.out"]', 7, "without a folder"),
        (TAIL + '[accept]\nfiles = ["a.txt", "A.txt"]', 7, "two names"),
        (TAIL + "[limits]\nlimit = 5", 7, "belongs in [input]"),
        (TAIL + "[limits]\ncases = 100", 7, "an input holds one case"),
        (HEAD + 'cases = "counted"\n[limits]\ncases = 5\ntimed_cases = 9', 9, "at most 5"),
        (TAIL + "[limits]\nseconds = nan", 7, "seconds above 0"),
        (TAIL + '[limits]\nmemory = "lots"', 7, "not a size"),
    ],
)
def test_faults_name_the_line_and_the_cause(own, file, line, cause):
    status, out, error = own(file)
    assert (status, out) == (2, "")
    assert f"j.toml, line {line}: " in error
    assert cause in error


def test_a_puzzle_is_no_judge(own):
    assert "a puzzle, not a judge" in own('solved = "12"\n[moves]\nA = "(1 2)"')[2]


@pytest.mark.parametrize(
    ("name", "text", "word", "length"),
    [
        ("usaco", "3\nAB\nC \n", "ABC", 3),
        ("usaco", "ABC\n", None, None),
        ("ioi96", "0\n", "", 0),
        ("sicily1151", "-1\n", None, None),
        ("hdu3567", "Case 4:2\n dx", "dx", 2),
        ("poj2286", "AC\n2\n", "AC", None),
        ("poj2286", "No moves needed\n1\n", "", 0),
        ("uva704", "1434\n", "1434", None),
        ("uva704", "NO SOLUTION WAS FOUND IN 16 STEPS\n", None, None),
        ("usaco-clocks", "4 5  8\n", "458", None),
        ("cses1670", " 12\n", None, 12),
    ],
)
def test_answers_are_read_back(name, text, word, length):
    found = find_judge(name)
    assert found.read_word(text) == (None if word is None else list(word))
    assert found.templates.read(text).get("length") == (None if length is None else str(length))


def test_how_long_a_word_may_be():
    for name, most in (("uva10181", 50), ("uva704", 16)):
        allowed = [find_judge(name).allows(Case((), ()), most + over) for over in (0, 1)]
        assert allowed == [True, False]


def test_every_judge_has_its_time_limit():
    limits = {name: find_judge(name).time_limit for name in judge_names()}
    assert None not in limits.values()
    assert [limits[name] for name in ("poj1077", "cses1670", "poj2286")] == [1, 1, 15]
