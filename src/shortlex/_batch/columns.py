"""Which row of a CSV is its header, and which columns hold the start and the target.

A board that has no column is the solved one. So a column that we fail to recognise would change
the question in silence, and one that is full of boards is refused until an option settles it.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from shortlex._batch.questions import Lone, visible
from shortlex._batch.source import decode_line
from shortlex._model.board_text import fold
from shortlex._model.errors import InputError, quoted, suggestion

DELIMITERS = ",;\t\uff0c\uff1b"
NO_COLUMN = "none"
TITLE_LINES = 50  # how far down a header may stand

_NAMES = {
    "start": "start starting from initial init begin 起始 初始 开始 開始 起点 起點 初态 初態 始态",
    "target": "target goal to end final finish destination dest solutionstate centralstate "
    "目标 目標 结束 結束 最终 最終 终止 終止 终点 終點 终态 終態 末态 目态",
    "scramble": "scramble 打乱 打亂 打乱公式 打亂公式",
    "alg": "alg algorithm 公式",  # the scrambles, where no other column holds a start
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_STARTS_IF_BOARDS = ("source", "src", "origin")  # which as often say where a question came from
# Beside a column that has our own name, these may as well hold people or dates.
_EVERYDAY = {"from", "to", "begin", "end", "final", "finish", "开始", "结束", "開始", "結束"}
_SUFFIX = re.compile("(state|board|position|状态|狀態|局面|序列)?s?$")

Chosen = Mapping[str, str]  # by role, the column that the user named


class Header(NamedTuple):
    """The row that names the columns."""

    line: int
    delimiter: str
    names: tuple[str, ...]  # in lower case


def names_of(cells: Iterable[str]) -> tuple[str, ...]:
    """Cells as the names of columns."""
    return tuple(fold(visible(cell)).strip().lower() for cell in cells)


def role_of(name: str) -> str | None:
    """What a column of this name holds.

    >>> [role_of(name) for name in ("goal", "initial_state", "目标状态", "initial_state_id")]
    ['target', 'start', 'target', None]
    """
    bare = re.sub(r"[\W_]+", "", name)
    return _ROLES.get(bare) or _ROLES.get(_SUFFIX.sub("", bare))


def find_header(ahead: bytes, chosen: Chosen) -> Header | None:
    """The first line that names most columns of questions, and then most columns."""
    given = set(names_of(chosen.values())) - {NO_COLUMN}
    best, most = None, (0, 0)
    for number, line in enumerate(ahead.splitlines()[:TITLE_LINES], 1):
        text, _ = decode_line(line)
        for delimiter in DELIMITERS:
            try:
                rows = csv.reader([visible(text)], delimiter=delimiter, skipinitialspace=True)
                names = names_of(next(rows))
            except csv.Error:
                continue
            known = {name if name in given else role_of(name) for name in names} - {None}
            score = len(known - ({"alg"} - given)), sum(map(bool, names))
            if score[1] == 1 and number > 1 and not {*names} & {*_NAMES, *given}:
                continue  # such as the `End` of a scramble file
            if known and score > most:
                best, most = Header(number, delimiter, names), score
    return best


def pick_columns(
    names: Sequence[str], lone: Lone, chosen: Chosen, has_boards: Callable[[int], bool | None]
) -> dict[str, int]:
    """The column of the start, of the target, or of each. `has_boards` is None for an empty one."""
    columns = {role: _chosen(names, name) for role, name in chosen.items()}
    if len(columns) == 2 and columns["start"] == columns["target"]:
        raise InputError("--start-column and --target-column must differ")
    spare = {at: name for at, name in enumerate(names) if at not in columns.values()}
    if _NAMES.keys() & set(names):
        spare = {
            at: n for at, n in spare.items() if n not in _EVERYDAY or has_boards(at) is not False
        }
    starts = ["scramble", "start", "alg"] if lone == "scramble" else ["start"]
    for role, kind in [*(("start", kind) for kind in starts), ("target", "target")]:
        if role not in columns and (found := _named(spare, kind, role)):
            columns[role] = found[0]
            del spare[found[0]]
    for name in spare.values() if "start" not in columns else ():
        if role_of(name) == "scramble" or (role_of(name) == "alg" and not columns):
            raise InputError(
                f"to undo the {quoted(name)} column, add --scrambles; "
                f"to ignore it, add --start-column {NO_COLUMN}"
            )
    if lone != "target" and columns.get("start") is None:
        flag, name = ("--to-solved", "start") if lone == "start" else ("--scrambles", lone)
        raise InputError(f"{flag} needs a column named {name!r}, or --start-column")
    for at in filter(has_boards, spare) if lone == "target" and len(columns) < 2 else ():
        missing = "target" if "start" in columns else "start"
        if missing == "target" or names[at] not in _STARTS_IF_BOARDS:
            raise InputError(
                f"column {quoted(names[at])} is full of boards, but no column is named "
                f"{missing!r}: to use it, give its name to --{missing}-column; "
                f"if the {missing} is the solved board, add --{missing}-column {NO_COLUMN}"
            )
        columns["start"] = at
        break
    if not (used := {role: at for role, at in columns.items() if at is not None}):
        raise InputError("no column is left to hold the questions")
    return dict(sorted(used.items()))


def _chosen(names: Sequence[str], given: str) -> int | None:
    (name,) = names_of([given])
    if names.count(name) > 1:
        raise InputError(f"two columns are named {quoted(name)}")
    if name not in (*names, NO_COLUMN):
        raise InputError(f"there is no column {quoted(given)}{suggestion(name, names)}")
    return names.index(name) if name in names else None


def _named(spare: Mapping[int, str], kind: str, role: str) -> list[int]:
    """The one column of this kind, if any. Our own name for it wins over the others."""
    found = [at for at, name in spare.items() if name == kind]
    found = found or [at for at, name in spare.items() if role_of(name) == kind]
    if len(found) > 1:
        one, other = (quoted(spare[at]) for at in found[:2])
        if one == other:
            raise InputError(f"two columns are named {one}")
        raise InputError(f"{one} or {other} could be the {role}: choose with --{role}-column")
    return found
