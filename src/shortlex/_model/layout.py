"""Where a puzzle's cells stand in a picture. A layout never changes an answer."""

from __future__ import annotations

from shortlex._model.hints import NamedTuple

Rows = tuple[tuple[int | None, ...], ...]

DIRECTIONS = {"down": (1, 0), "left": (0, -1), "right": (0, 1), "up": (-1, 0)}  # rows and columns


class Tile(NamedTuple):
    """One polygon of a picture, in units of about one tile, with y pointing down."""

    cell: int | None  # None: a part that never moves, such as a cube's centre
    points: tuple[tuple[float, float], ...]
    fill: str = ""  # "#rrggbb" of the sticker that belongs here; none: tiles show their labels
    face: str = ""  # a letter or two for that sticker where there is no colour


class Layout(NamedTuple):
    """A grid of cells for text (None is a gap) and, where squares will not do, polygons."""

    rows: Rows = ()
    tiles: tuple[Tile, ...] = ()

    def steps(self, down: int, right: int) -> dict[int, int]:
        """For each cell that has one, the cell that lies so many rows down and columns right."""
        places = (((y, x), cell) for y, row in enumerate(self.rows) for x, cell in enumerate(row))
        grid = {place: cell for place, cell in places if cell is not None}
        beside = ((cell, grid.get((y + down, x + right))) for (y, x), cell in grid.items())
        return {cell: other for cell, other in beside if other is not None}

    def reading_rows(self, cells: int) -> list[list[int]]:
        """The cells row by row, left to right, if the grid holds each exactly once; else none."""
        rows = [[cell for cell in row if cell is not None] for row in self.rows]
        whole = sorted(cell for row in rows for cell in row) == list(range(cells))
        return [row for row in rows if row] if whole else []

    def typed_rows(self, cells: int) -> list[list[int]]:
        """The rows in which a board is typed: those of the grid, or else one of all the cells."""
        return self.reading_rows(cells) or [list(range(cells))]
