import json
import py_compile
import sys
from pathlib import Path

import pytest

from shortlex._cli.main import main

VARIANT = """
solved = [1, 2, 3, 4, 5, 6]

[moves]
L = [2, 3, 4, 5, 6, 1]
X = [2, 1, 3, 4, 5, 6]
T = [2, 3, 1, 4, 5, 6]
"""


@pytest.fixture(scope="session")
def student(tmp_path_factory):
    """The command that starts student.py, compiled once for its hundreds of runs."""
    source, folder = Path(__file__).with_name("student.py"), tmp_path_factory.mktemp("student")
    return [sys.executable, "-S", py_compile.compile(source, str(folder / "student.pyc"))]


@pytest.fixture
def variant(tmp_path):
    """The file of the puzzle that student.py knows as `variant`."""
    path = tmp_path / "variant.toml"
    path.write_text(VARIANT)
    return path


@pytest.fixture
def check(capsys):
    """The findings of `shortlex check --json`, whose exit status must agree with them."""

    def run(*args):
        status = main(["check", "--json", *map(str, args)])
        out, err = capsys.readouterr()
        assert out, err
        found = json.loads(out)
        assert status == (0 if found["passed"] else 1)
        found["causes"] = [cause["name"] for cause in found["diagnosis"]]
        return found

    return run
