"""A folder of submissions, a teacher's own tests, and the reports' languages."""

import csv
import io
import json
import re
import zipfile
from string import Formatter

import pytest

from shortlex._check.marking import Verdict
from shortlex._check.wording import Wording
from shortlex._cli.main import main

RIGHT = "import sys\nfor line in sys.stdin: print({'4': 'B', '8': 'A'}[line.split()[1][0]])\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Two tests in `tests`, and a function that fills the folder `class`."""
    monkeypatch.chdir(tmp_path)

    def hand_in(files, folder="class"):
        for name, text in files.items():
            (path := tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    hand_in({"2.in": "12345678 41236785\n", "10.in": "12345678 87654321\n", "10.out": "A"}, "tests")
    return hand_in


def marked(capsys, *flags):
    status = main(["check", "hdu1430", "--class", "class", "--tests", "tests", *flags])
    return status, *capsys.readouterr()


def test_each_submission_gets_its_own_row(course, capsys):
    course(
        {
            "s1.py": "while True: print('B' * 9999)",
            "s2.py": RIGHT,
            "s3.py": "import os; os.abort()",
            "s10.py": "print('B')",
            "s11.py": "print(",
            "s12/work/answer.py": RIGHT,
            "s13/a.py": RIGHT,
            "s13/b.py": RIGHT,
            "s14/essay.docx": "",
            "marks.xlsx": "",
            "._s2.py": "\0",
        }
    )
    status, out, _ = marked(capsys, "--json", "--time-limit", "600")
    rows = [(row["name"], row["score"], row["verdict"]) for row in json.loads(out)["submissions"]]
    assert rows == [
        ("marks.xlsx", None, "not-run"),
        ("s1.py", 0, "output-limit"),
        ("s2.py", 100, "correct"),
        ("s3.py", 0, "crash"),
        ("s10.py", 50, "invalid-word"),
        ("s11.py", 0, "compile-error"),
        ("s12/work/answer.py", 100, "correct"),
        ("s13/", None, "not-run"),
        ("s14/", None, "not-run"),
    ]
    assert status == 1
    assert json.loads(out)["ignored"] == ["marks.xlsx"]


def test_names_stay_text(course, capsys):
    course({"=1+2.py": RIGHT, "007/main.py": RIGHT, "张三, \x1b[2J.py": "print('B')"})
    out = marked(capsys, "--csv")[1]
    head, *rows = csv.reader(io.StringIO(out.removeprefix("\ufeff")))
    assert out.startswith("\ufeff")
    assert head == ["name", "score", "verdict", "diagnosis", "simplest failing input"]
    assert [row[0] for row in rows] == ["007/main.py", "'=1+2.py", "张三, \\x1b[2J.py"]
    assert (rows[2][1], rows[2][4]) == ("50", "12345678 87654321\n")


def test_the_table_in_chinese_lines_up(course, capsys):
    course({"李四.py": RIGHT, "wang.py": "print('B')"})
    head, wrong, right, _, summary = marked(capsys, "--lang", "zh")[1].splitlines()
    assert head == "名称     得分  结果      最简单的出错输入   诊断"
    assert wrong.startswith("wang.py    50  序列无效  12345678 87654321  ")
    assert right == "李四.py   100  正确"
    assert summary == "hdu1430：2 份提交中有 1 份通过"


def test_a_report_in_chinese_has_no_english(student, variant, capsys):
    program = [*student, "hdu1430", "variant", "backwards"]
    assert main(["check", "hdu1430", "-p", str(variant), "--lang", "zh", "-v", "--", *program]) == 1
    out, err = capsys.readouterr()
    assert "诊断：操作序列输出反了" in out
    progress = "".join(line for line in err.splitlines() if line.startswith("测试点"))
    assert progress
    assert set(re.findall("[a-z]+", out + progress)) == {"hdu"}


def test_both_languages_have_every_sentence_with_the_same_blanks():
    def blanks(language):
        return {
            (table, key): {part[1] for part in Formatter().parse(text)} - {None}
            for table, texts in Wording(language).tables.items()
            for key, text in texts.items()
            if table != "title"
        }

    assert blanks("en") == blanks("zh")
    assert {("verdict", verdict) for verdict in Verdict} <= set(blanks("en"))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_diagnosis_repeats_a_verdict(language):
    tables = Wording(language).tables
    causes = [*tables["advice"].values(), *tables["cause"].values()]
    verdicts = [text for key, text in tables["verdict"].items() if key != "correct"]
    assert not [cause for cause in causes if any(verdict in cause for verdict in verdicts)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_teachers_input_is_given_as_it_is_written(course, check, encoding):
    course({"3.IN": "12345678  41236785\r\n".encode(encoding), "3.ans": "B\r\n"}, "tests")
    course({"a.py": RIGHT, "b.py": RIGHT.replace("split()", "split(' ')")})
    assert check("hdu1430", "class/a.py", "--tests", "tests")["tests"] == 3
    failure = check("hdu1430", "class/b.py", "--tests", "tests")["failure"]
    assert (failure["test"], failure["input"]) == ("3.IN", "12345678  41236785\n")


@pytest.mark.parametrize(
    ("files", "line", "cause"),
    [
        ({"2.out": "BBBBB"}, "class/a.py --tests tests", "2.out': case 1 has 'BBBBB', but hdu1430"),
        ({"3.in": "1234"}, "class/a.py --tests tests", "3.in': line 1"),
        ({"a.zip": "text"}, "class/a.py --tests tests/a.zip", "the zip cannot be read"),
        ({"a.zip": "text"}, "-p lrx:4 --write-tests tests/a.zip", "nothing was written"),
        ({}, "class/a.py --tests class", "it holds no test"),
        ({}, "--class absent", "no such folder"),
        ({}, "class", "--class DIR marks a folder"),
        ({}, "class/a.py class/a.py", "give one program"),
        ({}, "class/b.py", "no such file"),
        ({}, "class/a.py --csv", "--csv cannot go with"),
    ],
)
def test_bad_input(course, capsys, files, line, cause):
    course({"a.py": RIGHT})
    course(files, "tests")
    assert main(["check", "hdu1430", *line.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("judge", "count"), [("hdu1430", 3), ("hdu1430", 12), ("usaco", 5)])
def test_so_many_tests_are_zipped(course, variant, judge, count):
    line = ["check", judge, "-p", str(variant), "--write-tests", "a.zip", "--count", str(count)]
    assert main([*line, "--json"]) == main([*line, "--json"]) == 0
    with zipfile.ZipFile("a.zip") as archive:
        assert archive.namelist() == [f"{n + 1}.{e}" for n in range(count) for e in ("in", "out")]
        assert len({archive.read(f"{n + 1}.in") for n in range(count)}) == count


def test_random_cases_are_added_to_zipped_tests(course, check, student, variant, capsys):
    assert main(["check", "hdu1430", "-p", str(variant), "--write-tests", "a.zip"]) == 0
    written = int(re.search(r"(\d+) cases", capsys.readouterr().out)[1])
    flags = "-p", variant, "--tests", "a.zip", "--cases", 25
    found = check("hdu1430", *flags, "--", *student, "hdu1430", "variant")
    assert (found["passed"], found["cases"]) == (True, written + 25)


@pytest.mark.parametrize("fault", ["", "backwards", "stale-word", "no-empty-line"])
def test_tests_run_together_give_the_findings_of_tests_run_apart(
    check, student, variant, simulated, call_student, fault
):
    def findings(table_seconds):
        runs = []

        def program(command, text):
            runs.append(text)
            return call_student(command, text)._replace(seconds=table_seconds)

        simulated(program)
        found = check("hdu1430", "-p", variant, "--", *student, "hdu1430", "variant", fault)
        return [found[key] for key in ("score", "verdict", "causes", "tests", "cases")], len(runs)

    (apart, many), (together, few) = findings(0), findings(0.1)
    assert together == apart
    assert (apart[0] == 100) == (not fault)
    assert fault or few == 2 < many
