"""The files of a folder or a zip archive, and tests as such files: `1.in`, `1.out` and so on."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, groupby, pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

from shortlex._check.marking import SPACING, mark_output, right_marks
from shortlex._check.oracle import Oracle
from shortlex._check.suite import Test, cases_a_test, random_tests
from shortlex._judges.definitions import Case
from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import check_limit
from shortlex._runtime.reading import decode_text, naming, read_text

CASES_A_CHECK = 1_000  # that are read between looks at the limits
OUTPUTS = (".out", ".ans")
MOST_BYTES, MOST_FILES = 64 << 20, 50_000  # of one file, and of one zip: far above honest needs

_HIDDEN = re.compile(r"(^|/)(\.|(__MACOSX|__pycache__)(/|$))|^$")  # what systems leave about
_UTF_8_NAME = 0x800  # a flag of a zip's member


def natural_order(name: str) -> list[tuple[int, str]]:
    """A key by which 2 comes before 10."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    key = [(int(part), "") if at % 2 else (0, part) for at, part in enumerate(parts)]
    return [*key, (-1, name)]


def is_zip(place: Path) -> bool:
    """Whether a path names an archive."""
    return place.suffix.lower() == ".zip" and not place.is_dir()


class StoredFile(NamedTuple):
    """A file in a folder or a zip archive; or a folder there, if its name ends in `/`."""

    name: str
    open: Callable[[], IO[Any]]  # for bytes

    def read(self) -> bytes:
        """Its bytes. A zip's member is unpacked no further than the limit."""
        with _reading("it"), self.open() as stream:
            data: bytes = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"it is too large: the limit is {MOST_BYTES >> 20} MiB")
        return data


def files_in(place: Path, pattern: str) -> list[StoredFile]:
    """Those of a zip, or those of a folder that match, but for the hidden ones."""
    if is_zip(place):
        return members_of(place)
    if not place.is_dir():
        raise InputError("give a folder or a .zip" if place.exists() else "no such folder")
    paths = {p.relative_to(place).as_posix() + "/" * p.is_dir(): p for p in place.glob(pattern)}
    return [StoredFile(n, partial(p.open, "rb")) for n, p in paths.items() if not _HIDDEN.search(n)]


def members_of(source: Path | IO[bytes], within: str = "") -> list[StoredFile]:
    """The files of a zip. Windows names them in its own encoding, and may part them by `\\`."""
    with _reading("the zip"):
        archive, files = zipfile.ZipFile(source), []
    check_limit(len(archive.infolist()), MOST_FILES, "files in one zip")
    for member in archive.infolist():
        if member.compress_type > zipfile.ZIP_DEFLATED:  # those are unpacked without a limit
            raise InputError("the zip is not compressed in the usual way")
        name = member.filename
        with suppress(InputError, UnicodeError):
            name = name if member.flag_bits & _UTF_8_NAME else decode_text(name.encode("cp437"))
        if not _HIDDEN.search(name := re.sub(r"(^|(?<=/))\.*/", "", name.replace("\\", "/"))):
            files.append(StoredFile(within + name, partial(archive.open, member)))
    return files


@contextmanager
def _reading(what: str) -> Iterator[None]:
    """Turns the many ways in which `zipfile` fails into an `InputError`."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise InputError(f"{what} cannot be read: {getattr(error, 'strerror', error)}") from None


def cases_of(oracle: Oracle, text: str) -> tuple[Case, ...]:
    """Those of a whole input, within the check's limits."""
    cases: list[Case] = []
    for case in oracle.judge.cases_in(text):
        cases.append(case)
        if len(cases) % CASES_A_CHECK == 0:
            oracle.run.check()
            oracle.reserve(len(cases))
    if not cases:
        raise InputError("it holds no case")
    return tuple(cases)


def read_tests(oracle: Oracle, place: Path) -> list[Test]:
    """A teacher's tests. An output is not needed, but a wrong one is refused."""
    with naming(f"--tests {quoted(place, 200)}"):
        files, tests, size = {file.name.lower(): file for file in files_in(place, "*")}, [], 0
        if not (inputs := sorted((key for key in files if key.endswith(".in")), key=natural_order)):
            raise InputError("it holds no test: their names end in .in")
    for key in inputs:
        name = files[key].name
        with naming(f"--tests {quoted(place / name, 200)}"):
            text = read_text(name, files[key].read())
            oracle.run.need(size := size + len(text), "reading the tests")
            tests.append(Test(name, cases_of(oracle, text), text=text))
        for output in filter(None, (files.get(key[:-3] + end) for end in OUTPUTS)):
            with naming(f"--tests {quoted(place / output.name, 200)}"):
                _check_output(oracle, tests[-1], read_text(output.name, output.read()))
    return tests


def _check_output(oracle: Oracle, test: Test, output: str) -> None:
    """The format's own white space is not asked of a teacher's file."""
    for number, mark in enumerate(mark_output(oracle, right_marks(oracle, test.cases), output), 1):
        if mark.failed and mark.verdict not in SPACING:
            raise InputError(
                f"case {number} has {quoted(mark.actual.strip())}, but {oracle.judge.name} "
                f"answers {quoted(mark.expected.strip())}: correct the file, or remove it"
            )


def exactly(oracle: Oracle, tests: Sequence[Test], count: int, seed: int) -> list[Test]:
    """So many tests. Random ones are added, neighbours joined, or some of each kind are kept."""
    if count >= len(tests):
        more = (count - len(tests)) * cases_a_test(oracle)
        return [*tests, *random_tests(oracle, seed + 1, more)]
    edges = [len(tests) * part // count for part in range(count + 1)]
    joined = []
    for begin, end in pairwise(edges):
        titles, cases, _, _ = zip(*tests[begin:end], strict=True)
        joined.append(Test(", ".join(dict.fromkeys(titles)), tuple(chain(*cases))))
    if all(oracle.judge.holds(len(test.cases)) for test in joined):
        return joined
    kinds = groupby(range(len(tests)), key=lambda at: tests[at].title)
    turns = sorted((turn, -at) for _, kind in kinds for turn, at in enumerate(kind))
    return [tests[at] for at in sorted(-at for _, at in turns[:count])]


def files_of(oracle: Oracle, tests: Sequence[Test]) -> dict[str, bytes]:
    """The tests by their files' names."""
    files = {}
    for number, test in enumerate(tests, 1):
        oracle.run.check()
        files[f"{number}.in"] = oracle.judge.input(test.cases).encode()
        files[f"{number}.out"] = "".join(oracle.outputs(test.cases)).encode()
    return files


def _zipped(files: dict[str, bytes]) -> bytes:
    """An archive without dates, so that the same tests give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def claim(place: Path, files: dict[str, bytes]) -> dict[Path, bytes]:
    """What to write, and where. Other tests there must not be lost, or mixed with these."""
    if is_zip(place):
        folder, wanted, there = place.parent, {place: _zipped(files)}, [place]
    else:
        folder, wanted = place, {place / name: data for name, data in files.items()}
        there = [p for p in place.glob("*") if re.fullmatch(r"\d+\.(in|out)", p.name.lower())]
    if folder.is_file():
        raise InputError(f"{quoted(folder, 200)} is a file, not a folder")
    for path in sorted(filter(Path.exists, there)):
        if path.is_dir() or path.read_bytes() != wanted.get(path):
            raise InputError(
                f"{quoted(path, 200)} already holds something else; "
                "nothing was written: remove it, or give another name"
            )
    folder.mkdir(parents=True, exist_ok=True)
    return wanted
