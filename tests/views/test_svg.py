import re
from xml.etree import ElementTree

import naive
import pytest

import shortlex
from shortlex._model.layout import Layout, Tile
from shortlex._views.svg import answer_svg

SVG = "{http://www.w3.org/2000/svg}"


def position(group):
    return tuple(map(float, re.findall(r"-?[\d.]+", group.get("transform"))))


def boards_in(answer):
    """Each board's group, and its tiles as they are seen: row by row, left to right."""
    root = ElementTree.fromstring(answer_svg(answer))
    by_place = lambda tile: position(tile)[::-1]  # noqa: E731
    return [(g, sorted(g.findall(SVG + "g"), key=by_place)) for g in root.findall(SVG + "g")]


def texts(tiles):
    return [tile.find(SVG + "text").text for tile in tiles]


def undoing(name, word):
    puzzle = shortlex.load(name)
    return shortlex.Solver(puzzle).solve(start=puzzle.apply(word))


def test_the_strip_shows_every_board_and_the_move_before_it():
    board, strip = "12345678", boards_in(shortlex.solve("26845731"))
    for name, (group, tiles) in zip([None, *"BCABCCB"], strip, strict=True):
        if name:
            board = "".join(board[cell] for cell in naive.MAGIC[name])
        assert group.findtext(SVG + "text") == name
        assert "".join(texts(tiles)) == board[:4] + board[:3:-1]


def test_only_the_tiles_that_moved_are_outlined():
    (_, before), (_, after) = boards_in(shortlex.solve("17245368"))
    outlined = [tile for tile in before + after if tile[0].get("stroke-width")]
    assert texts(outlined) == ["7", "2", "6", "3"]


def test_a_long_strip_wraps_and_stays_inside_the_picture():
    answer = shortlex.solve(shortlex.Solver(shortlex.load("magic")).census().farthest[0])
    root = ElementTree.fromstring(answer_svg(answer))
    _, _, width, height = map(float, root.get("viewBox").split())
    centres = {
        (position(group)[0] + position(tile)[0], position(group)[1] + position(tile)[1])
        for group, tiles in boards_in(answer)
        for tile in tiles
    }
    assert len(centres) == 23 * 8
    assert all(24 < x < width - 24 and 24 < y < height - 24 for x, y in centres)
    assert int(root.get("width")) < 1000


@pytest.mark.parametrize(("name", "faces"), [("cube2", 6), ("cube3", 6), ("pyraminx", 4)])
def test_a_twisty_puzzle_is_a_net_with_a_colour_for_each_face(name, faces):
    (_, scrambled), (_, solved) = boards_in(undoing(name, "R"))
    fills = [[tile[0].get("fill") for tile in tiles] for tiles in (scrambled, solved)]
    assert len(set(fills[1])) == len(set(zip(fills[1], texts(solved), strict=True))) == faces
    assert fills[0] != fills[1]
    assert sorted(fills[0]) == sorted(fills[1])


def test_twists_and_the_blank():
    assert texts(boards_in(undoing("burnt-pancake:3", "F2"))[0][1]) == ["2+1", "1+1", "3"]
    assert texts(boards_in(undoing("slide:2x2", "u"))[0][1]) == ["1", None, "3", "2"]


@pytest.mark.parametrize("unit", [1e-4, 1, 1e5])
def test_polygons_may_be_closed_flat_or_concave_and_in_any_unit(unit):
    outlines = [
        [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)],
        [(1, 0), (2, 0), (3, 0)],
        [(3, 0), (5, 0), (5, 1), (4, 1), (4, 2), (3, 2)],
    ]
    scaled = [tuple((x * unit, y * unit) for x, y in points) for points in outlines]
    layout = Layout(tiles=tuple(map(Tile, range(3), scaled)))
    definition = shortlex.Puzzle({"X": [1, 0, 2]}).definition._replace(layout=layout)
    answer = shortlex.Solver(shortlex.Puzzle.of(definition)).solve()
    ((_, tiles),) = boards_in(answer)
    assert [position(tile) for tile in tiles] == [(28, 0), (7, 7), (56, 14)]
    assert all(4 < float(tile[1].get("font-size")) < 20 for tile in tiles)


def test_labels_and_names_stay_text():
    labels = ["<script>", "]]>&amp;", "\x00魔", "\ud800"]
    puzzle = shortlex.Puzzle({'"/><a>': [1, 0, 2, 3]}, labels, name="</title><image/>")
    answer = shortlex.Solver(puzzle).solve(puzzle.apply(puzzle.moves))
    root = ElementTree.fromstring(answer_svg(answer).encode("ascii"))
    tags = {node.tag.removeprefix(SVG) for node in root.iter()}
    assert tags == {"svg", "title", "rect", "g", "path", "text"}
    assert root.findtext(SVG + "title") == '</title><image/>: "/><a> (1 move)'
    assert texts(boards_in(answer)[0][1]) == ["<script>", "]]>&amp;", r"\x00魔", r"\ud800"]


def test_a_notebook_shows_the_same_strip():
    answer = shortlex.solve("26845731")
    assert answer._repr_svg_() == answer_svg(answer)
