"""A judge's file. As in a puzzle's, whatever is not understood is refused, with its line.

To add a built-in judge, put its file in `builtin`.
"""

from __future__ import annotations

import os
import re
import tomllib

from shortlex._formats.tree import Node
from shortlex._judges.definitions import SPACINGS, Judge, check_puzzle, slides_distinct_pieces
from shortlex._judges.templates import PLACEHOLDER, Templates
from shortlex._judges.typed import Typing, typed_boards
from shortlex._load import is_path, load
from shortlex._model.board_text import fold
from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.limits import MAX_CELLS
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.memory import parse_size
from shortlex._runtime.reading import at, naming, read_text

FORMAT = 2  # adds `needs_move`, `moves`, and a space as a symbol
FOLDER = os.path.join(os.path.dirname(__file__), "builtin")
ALIASES = {"msquare": "usaco"}
_INPUT = ("cases", "sentinel", "packed", "rows", "symbols", "limit")
_ACCEPT = ("words", "most_moves", "white_space", "files", "streams_only")
_LIMITS = ("cases", "timed_cases", "depth", "limit", "solvable", "needs_move", "seconds", "memory")

Keys = dict[str, Node]


def judge_names() -> list[str]:
    """The built-in judges."""
    return sorted(name[:-5] for name in os.listdir(FOLDER) if name.endswith(".toml"))


def find_judge(name: str) -> Judge:
    """The built-in judge with this name or alias, in any letter case, or the one in this file."""
    names, known = judge_names(), ALIASES.get(name.lower(), name.lower())
    if known in names:
        with open(os.path.join(FOLDER, f"{known}.toml"), encoding="utf-8") as file:
            return judge_at(Node(tomllib.loads(file.read())), known, FOLDER)
    if name.lower().endswith(".toml"):
        from shortlex._formats.toml.parsing import toml_tree

        folder, file_name = os.path.split(name)
        with naming(name), toml_tree(read_text(name)) as root:
            return judge_at(root, os.path.splitext(file_name)[0], folder)
    hint = suggestion(name, [*names, *ALIASES])
    hint = hint or f"; give a .toml file, or one of {', '.join(names)}"
    raise InputError(f"there is no judge {quoted(name)}{hint}")


def judge_at(root: Node, name: str, folder: str) -> Judge:
    """The judge in a parsed file of this folder; `name` serves if it gives none."""
    root.check_format(FORMAT)
    if "moves" in root.table() and "input" not in root.table():
        raise InputError("this is a puzzle, not a judge: name a judge, and give this file to -p")
    top = root.fields(
        ["puzzle", "input", "output"], ["format", "name", "solved", "accept", "limits"]
    )
    name = top["name"].text() if "name" in top else name
    given = top["input"].fields(["fields"], _INPUT)
    accept = top["accept"].fields([], _ACCEPT) if "accept" in top else {}
    limits = top["limits"].fields([], _LIMITS) if "limits" in top else {}
    puzzle = _puzzle(top, name, folder)
    words = _choice(accept, "words", ["first", "shortest", "any"])
    judge = Judge(
        name=name,
        puzzle=puzzle,
        framing=_choice(given, "cases", ["one", "counted", "to-end", "sentinel"]),
        sentinel=fold(str(given["sentinel"].label())) if "sentinel" in given else "",
        fields=_fields(given["fields"]),
        typing=_typing(given, puzzle),
        templates=_templates(top["output"], puzzle),
        limit=_number(given, "limit"),
        files=_files(accept["files"]) if "files" in accept else None,
        streams_only=_flag(accept, "streams_only"),
        any_word=words == "any",
        any_shortest=words == "shortest",
        most_moves=_number(accept, "most_moves"),
        spacing=SPACINGS[_choice(accept, "white_space", list(SPACINGS))],
        most_cases=_number(limits, "cases", 1),
        timed_cases=_number(limits, "timed_cases", 1),
        most_depth=_number(limits, "depth"),
        most_limit=_number(limits, "limit", 1),
        time_limit=_seconds(limits["seconds"]) if "seconds" in limits else None,
        memory_limit=_size(limits["memory"]) if "memory" in limits else None,
        unsolvable="no_answer" in top["output"].value and not _flag(limits, "solvable"),
        needs_move=_flag(limits, "needs_move"),
    )
    _check_agreement(judge, given, accept)
    _check_limits(judge, limits)
    return judge


def _check_agreement(judge: Judge, given: Keys, accept: Keys) -> None:
    """Refuse keys that are right alone and wrong together."""
    if judge.framing == "sentinel" and "sentinel" not in given:
        raise given["cases"].error("say which token ends the input, as in: sentinel = -1")
    if "sentinel" in given:
        boards, token = judge.boards, judge.sentinel
        if judge.framing != "sentinel":
            raise given["sentinel"].error('it needs cases = "sentinel"')
        if token.split() != [token]:
            raise given["sentinel"].error("expected one token, without spaces")
        if judge.fields[0] != "limit" and boards.space and token in boards.symbols:
            raise given["sentinel"].error(f"a board may begin with {quoted(token)} too")
    if judge.has_limit and "limit" in given:
        raise given["limit"].error("each case gives its own, as `fields` says")
    if "most_moves" in accept and not judge.any_word:
        raise accept["most_moves"].error('it needs words = "any"')
    if "words" in accept and judge.length_only:
        raise accept["words"].error("the output shows no {word}")


def _check_limits(judge: Judge, limits: Keys) -> None:
    """Refuse promises that the input cannot keep, or that would change nothing."""
    if "limit" in limits and not judge.has_limit:
        raise limits["limit"].error("no case gives a limit: one for all cases belongs in [input]")
    for key in ("cases", "timed_cases"):
        if key in limits and limits[key].value > 1 and judge.framing == "one":
            raise limits[key].error(
                'an input holds one case, unless [input] has cases = "counted" or the like'
            )
    if judge.most_cases and (judge.timed_cases or 0) > judge.most_cases:
        raise limits["timed_cases"].error(f"an input holds at most {judge.most_cases:,}")


def _choice(keys: Keys, key: str, choices: list[str]) -> str:
    """The first is the default."""
    return keys[key].one_of(choices) if key in keys else choices[0]


def _number(keys: Keys, key: str, least: int = 0) -> int | None:
    return keys[key].number(least) if key in keys else None


def _flag(keys: Keys, key: str) -> bool:
    if key in keys and not isinstance(keys[key].value, bool):
        raise keys[key].mismatch("true or false")
    return key in keys and keys[key].value


def _seconds(node: Node) -> float:
    if type(node.value) not in (int, float) or not 0 < node.value < 10**6:
        raise node.mismatch("a number of seconds above 0")
    return float(node.value)


def _size(node: Node) -> int:
    with at(node.path):
        return parse_size(node.text())


def _files(node: Node) -> tuple[str, str]:
    """The checker makes them in a folder of its own, so they cannot be paths."""
    names = [entry.text() for entry in node.entries(2, "names")]
    plain = all(re.fullmatch(r"\w[\w.-]{0,99}", name) for name in names)
    if len({name.lower() for name in names}) != 2 or not plain:
        raise node.error('expected two names without a folder, as in ["task.in", "task.out"]')
    return names[0], names[1]


def _puzzle(top: Keys, name: str, folder: str) -> Puzzle:
    node = top["puzzle"]
    with at(node.path):
        if isinstance(node.value, dict):
            from shortlex._formats.toml.reader import definition_at

            puzzle = Puzzle.of(definition_at(node, name))
        else:
            source = node.text()
            puzzle = load(os.path.join(folder or os.curdir, source) if is_path(source) else source)
        check_puzzle(puzzle)
    if "solved" not in top:
        return puzzle
    with at(top["solved"].path):
        return _with_solved(puzzle, top["solved"].text())


def _with_solved(puzzle: Puzzle, board: str) -> Puzzle:
    if not puzzle.pieces.plain or puzzle.definition.goals:
        raise InputError("a puzzle with twists or goals keeps its own solved board")
    labels = tuple(puzzle.pieces.meanings[colour].label for colour in puzzle.read(board))
    first = puzzle.pieces.sets[0]._replace(labels=labels)  # type: ignore[arg-type]
    return Puzzle.of(puzzle.definition._replace(sets=(first,)))


def _fields(node: Node) -> tuple[str, ...]:
    fields = tuple(one.one_of(("start", "target", "limit")) for one in node.entries(3, "fields"))
    if len(set(fields)) < len(fields) or not {"start", "target"} & set(fields):
        raise node.error("a case has a start, a target or both, and no field twice")
    return fields


def _typing(given: Keys, puzzle: Puzzle) -> Typing:
    typing = Typing(_flag(given, "packed"))
    if "rows" in given and isinstance(given["rows"].value, list):
        rows = (row.entries(MAX_CELLS, "cells") for row in given["rows"].entries(MAX_CELLS, "rows"))
        typing = typing._replace(rows=tuple(tuple(c.number(1) - 1 for c in row) for row in rows))
        with at(given["rows"].path):
            typed_boards(typing, puzzle)
    elif _flag(given, "rows"):
        if not (puzzle.pieces.plain and puzzle.layout.reading_rows(puzzle.cells)):
            raise given["rows"].error("the puzzle has no rows: list them, as in [[1, 2], [3, 4]]")
        typing = typing._replace(rows=True)
    if "symbols" not in given:
        return typing
    nodes, own = given["symbols"].table(), typed_boards(typing, puzzle).symbols
    for symbol, node in nodes.items():
        if (piece := str(node.label())) not in own:
            raise node.error(f"the puzzle has no piece {quoted(piece)}{suggestion(piece, own)}")
        if symbol == " " and not (typing.packed and max(map(len, own)) == 1):
            raise node.error("a space can be a piece only with packed = true and one-letter labels")
        if symbol in own or symbol != fold(symbol) or not re.fullmatch(r"[^\s,?]+| ", symbol):
            raise node.error("a symbol is one plain token, and no label of the puzzle")
    return typing._replace(symbols=tuple((s, str(node.label())) for s, node in nodes.items()))


def _templates(node: Node, puzzle: Puzzle) -> Templates:
    keys = node.fields(["word"], ["no_move", "no_answer", "separator", "wrap", "moves"])
    texts = {key: _template(keys[key], puzzle) for key in Templates._fields[:3] if key in keys}
    if "{word}" not in texts["word"] and "{length}" not in texts["word"]:
        raise keys["word"].error("it shows neither {word} nor {length}")
    if "{" in texts.get("no_answer", "").replace("{case}", ""):
        raise keys["no_answer"].error("without an answer, only {case} is known")
    separator = keys["separator"].text() if "separator" in keys else None
    by_piece = _choice(keys, "moves", ["names", "pieces"]) == "pieces"
    if by_piece and not slides_distinct_pieces(puzzle):
        raise keys["moves"].error("that needs one blank, and pieces that all differ")
    names = map(str, puzzle.pieces.sets[0].labels) if by_piece else puzzle.moves
    if separator == "" and max(map(len, names)) > 1:
        raise keys["separator"].error("moves of several letters cannot run together")
    return Templates(**texts, separator=separator, wrap=_number(keys, "wrap", 1), by_piece=by_piece)


def _template(node: Node, puzzle: Puzzle) -> str:
    text, size = node.text(), len(puzzle.pieces.sets[0].labels)
    names = re.findall(PLACEHOLDER, text)
    if not len(names) == text.count("{") == text.count("}"):
        raise node.error("its braces do not pair up")
    for name in set(names) - {"case", "length", "word"}:
        if not re.fullmatch("cell [1-9][0-9]{0,5}", name) or int(name.split()[1]) > size:
            raise node.error(
                f"{quoted(f'{{{name}}}')} is not {{case}}, {{length}}, {{word}} "
                f"or one of {{cell 1}} to {{cell {size}}}"
            )
    return text
