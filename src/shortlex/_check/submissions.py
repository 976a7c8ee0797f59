"""What a class has handed in: a folder, or the zip that Moodle or Canvas exports.

Each file or folder at the top is one submission. Those sites put the student in front of every
name, as in `smithanna_4821_90517_main.cpp`, and the files with one such prefix come together. A
student's own zip is opened only when its turn comes, so a damaged or huge one spoils no other row.
No path in a zip is ever followed: the source and its headers are copied out by their last names.
"""

from __future__ import annotations

import io
import re
from pathlib import Path

from shortlex._check.archive import StoredFile, files_in, members_of, natural_order
from shortlex._check.sources import language_of
from shortlex._check.wording import Wording
from shortlex._model.errors import InputError, quoted
from shortlex._model.limits import check_limit
from shortlex._runtime.reading import naming

MOST_OPENED = 20  # zips, and headers, of one submission: far above an honest one's needs

_EXPORTED = re.compile(  # Moodle's, then Canvas's
    r"([^/]+_\d+)_assignsubmission_[a-z]+_?"
    r"|([^/_]+(?:_LATE|_late)?_\d{3,})_(?:\d{3,}_(?=[^/]+$)|(?=(?:text|link)\.html$))"
)
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")


def submissions_in(place: Path) -> list[list[StoredFile]]:
    """The files of each submission."""
    with naming(f"--class {quoted(place, 200)}"):
        if not (files := files_in(place, "**/*")):
            raise InputError("it is empty")
    has_one_top = len({top_of(file.name) for file in files}) == 1
    if has_one_top and not (place.is_dir() or _EXPORTED.match(files[0].name)):  # zipped whole
        within = [file._replace(name=file.name.split("/", 1)[-1]) for file in files]
        files = [file for file in within if file.name] or files
    found = {file: _EXPORTED.match(file.name) for file in files}
    is_canvas = len({m[2] for m in found.values() if m}) > 1  # `lab_101_` for all is no student
    students: dict[str, list[StoredFile]] = {}
    for file in sorted(files, key=lambda file: natural_order(file.name)):
        student = (prefix := found[file]) and (prefix[1] or (is_canvas and prefix[2]))
        students.setdefault(student or top_of(file.name), []).append(file)
    return list(students.values())


def top_of(name: str) -> str:
    """The file or folder at the top that a name is in."""
    return "".join(name.partition("/")[:2])


def _own_name(file: StoredFile) -> str:
    """As the student named it, in characters that every file system takes."""
    last = file.name.rpartition("/")[2]
    prefix = _EXPORTED.match(last)
    return re.sub(r'[\0-\x1f<>:"|?*]', "_", last[prefix.end() if prefix else 0 :])[-60:]


def program_in(files: list[StoredFile], folder: Path, say: Wording) -> tuple[str, Path]:
    """The name of a submission's source, and its copy in `folder`. An error says why none is."""
    files, problems, zips = list(files), [], 0
    for file in files:  # the list grows by what its zips hold
        if file.name.lower().endswith(".zip"):
            try:
                check_limit(zips := zips + 1, MOST_OPENED, "zips in one submission")
                files += members_of(io.BytesIO(file.read()), within=f"{file.name}/")
            except InputError as error:
                problems.append(f"{_own_name(file)}: {error}")
    files = [file for file in files if not file.name.endswith("/")]
    sources = [file for file in files if language_of(file.name)]
    mains = [file for file in sources if re.match(r"(?i)main(-\d+)?\.", _own_name(file))]
    if len(sources := mains or sources) == 1:  # Canvas makes main-1.c of a file handed in again
        headers = [file for file in files if file.name.endswith((".h", ".hpp"))]
        for file in (*headers[:MOST_OPENED], *sources):
            (folder / _own_name(file)).write_bytes(file.read())
        return sources[0].name, folder / _own_name(sources[0])
    names = list(map(_own_name, sources or files))
    unopened = (name for name in names if name.lower().endswith(_OTHER_ARCHIVES))
    problems += (say("reason.other-archive", name=name) for name in unopened)
    key = "many-sources" if sources else "no-source" if files else "no-file"
    raise InputError(problems[0] if problems else say(f"reason.{key}", names=", ".join(names[:10])))
