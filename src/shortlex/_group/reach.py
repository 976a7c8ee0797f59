"""Which boards the moves can reach: how many, a random one, and why a given one is not among them.

Each question is carried along a Schreier tree to its root mode, and is there put to the group of
the loops. For the 15-puzzle that group makes the even permutations of the tiles, so each of the 16
modes has 15!/2 boards. A puzzle with one mode is its own group.

>>> from shortlex import load
>>> puzzle = load("slide:4x4")
>>> Reach(puzzle).boards()
10461394944000
>>> Reach(puzzle).why_unreachable(puzzle.read([*range(1, 14), 15, 14, "x"]), puzzle.pieces.solved)
'the parity is wrong: no word swaps just two tiles and brings the blank back'

Every step has a budget. What is not proved within it is unknown, and never unreachable.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, partial
from random import Random

from shortlex._group.backtrack import OverBudgetError, WorkLeft, wrong_cells
from shortlex._group.chain import Chain, build_chain
from shortlex._group.group import Group
from shortlex._group.schreier import SchreierTree
from shortlex._model import perm as perms
from shortlex._model.errors import LimitError, NoAnswerError, counted
from shortlex._model.modes import ModeReader
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board, Pieces
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import Goal

# Limits, in cells looked at. Each is meant to keep a step to a second or two.
_MAX_CHECKED = 500_000  # for an obstacle, over all the modes in which a target may end
_MAX_FITTED = 50_000  # likewise for a board that meets a goal, which costs more a cell
_MAX_SEARCHED = 5_000_000  # in the chain, for one goal
_MAX_LISTED = 4_000_000  # in a list of all boards


class Reach:
    """What is known about one puzzle. Each fact is worked out when it is first needed."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self._pieces, self._table = puzzle, puzzle.pieces, puzzle.move_table
        self._relaxed: Reach | None = Reach(puzzle.relaxed) if puzzle.relaxed else None
        self._tree = cache(partial(SchreierTree, self._table))  # from a root mode
        self._group = cache(partial(_group_of_loops, self._pieces))

    @cached_property
    def chain(self) -> Chain | None:
        """The stabiliser chain of the moves in play; None if `build_chain` gives none."""
        group = self._group(self._home) if self._table.has_one_mode else None
        return group.chain if group else build_chain(self.puzzle)

    def orbits(self) -> list[tuple[int, list[int]]] | None:
        """Each orbit's set and slots, under the words that keep the solved board's mode."""
        if not (self._home.is_whole and (group := self._group(self._home))):
            return None
        slots = [[self._pieces.slot_of(at[0]) for at in orbit.positions] for orbit in group.orbits]
        return [(each[0][0], [slot for _, slot in each]) for each in slots]

    def boards(self) -> int | None:
        """The exact number of boards that the solved board leads to; None if it is unknown."""
        return self._count

    def reaches_every_mode(self) -> bool:
        """Whether the solved board leads to every mode in which some move is legal."""
        missed = set(range(self._table.modes)) - self._home.modes.keys()
        return not any(any(self._table.changes(mode)) for mode in missed)

    def why_unreachable(self, start: Board, target: Board) -> str | None:
        """A reason if it is proved that no word leads there. The target may hold wildcards."""
        pieces, blank = self._pieces, self._pieces.mode_of.blank
        if self._relaxed and (reason := self._relaxed.why_unreachable(start, target)):
            return reason
        tree = self._tree_from(pieces.mode_of(start))
        if not tree.is_whole:  # no move leads into the listed modes, as none leads out of them
            is_listed = pieces.is_exact(target) and self._table.covers(pieces.mode_of(target))
            return "no word gives the start the shape of the target" if is_listed else None
        if pieces.is_exact(target) or blank in target:
            ends = list(tree.modes.keys() & {pieces.mode_of(target)})
        else:
            misses = pieces.mode_of.misses(tree.modes, list(map(pieces.accepted, target)))
            ends = [mode for mode in misses if not misses[mode]]
        if not ends:
            if blank is None:
                return "no word gives the start the shape of the target"
            return "the moves cannot take the blank to where the target has it"
        if (group := self._group(tree)) is None or len(ends) * len(target) > _MAX_CHECKED:
            return None
        begin = tree.to_root(start, pieces.mode_of(start))
        for mode in sorted(ends):
            end = target if blank is None else (*target[:mode], blank, *target[mode + 1 :])
            if (reason := group.why_unreachable(begin, tree.to_root(end, mode))) is None:
                break
        return reason

    def target(self, start: Board, goal: Goal, mode_of: ModeReader, wrong: int = 0) -> Board | None:
        """A board that the start leads to, where at most `wrong` cells miss the goal.

        The colours and `mode_of` are the question's own. Raises `NoAnswerError` if it is proved
        that there is no such board; None means that this is unknown.
        """
        element = self.element(start, goal, mode_of, wrong)
        return None if element is None else perms.apply(start, element)

    def element(self, start: Board, goal: Goal, mode_of: ModeReader, wrong: int = 0) -> Perm | None:
        """As `target`, but what some word does to the cells, which tells equal pieces apart."""
        if wrong_cells(start, goal) <= wrong:
            return perms.identity(len(start))
        but = f" in all but {counted(wrong, 'cell')}" if wrong else ""
        if wrong == 1 and Counter(goal) == Counter(frozenset((colour,)) for colour in start):
            wrong = 0  # no two boards of the same pieces differ in just one cell
        if not (tree := self._tree_from(mode_of(start))).is_whole:
            return None
        way_in = tree.to_root(perms.identity(len(start)), mode_of(start))
        begin, budget, is_proved = perms.apply(start, way_in), WorkLeft(_MAX_SEARCHED), True
        misses = mode_of.misses(tree.modes, goal)
        ends = sorted((mode for mode in misses if misses[mode] <= wrong), key=misses.__getitem__)
        for tried, mode in enumerate(ends):
            if (group := self._group(tree)) is None or tried * len(start) > _MAX_FITTED:
                return None
            try:
                loops = group.element(begin, tree.to_root(goal, mode), wrong, budget)
            except OverBudgetError:
                loops, is_proved = None, False
            if loops and tree.is_reversible:
                return tree.from_root(perms.apply(way_in, loops), mode)
            is_proved &= loops is None
        if is_proved:
            raise NoAnswerError(f"unreachable: no word leads to a board that fits the target{but}")
        return None

    def random_board(self, rng: Random) -> Board:
        """One of the boards that the solved board leads to, each as likely as any other."""
        home, board = self._home, None
        if not home.is_reversible:
            board = rng.choice(self._listed) if self._listed else None
        elif group := self._group(home):
            board = group.random_board(self._pieces.solved, rng)
            if board and not self._table.has_one_mode:
                board = home.from_root(board, rng.choice(list(home.modes)))
        if board is None:
            raise LimitError("this puzzle is too large to work out which boards it can reach")
        return board

    @cached_property
    def _count(self) -> int | None:
        if not self._home.is_reversible:
            return len(self._listed) if self._listed else None
        each = group.count(self._pieces.solved) if (group := self._group(self._home)) else None
        return each * len(self._home.modes) if each else None

    @cached_property
    def _home(self) -> SchreierTree:
        return self._tree(self._pieces.mode_of(self._pieces.solved))

    def _tree_from(self, mode: int) -> SchreierTree:
        is_home = self._home.is_reversible and mode in self._home.modes
        return self._home if is_home else self._tree(mode)

    @cached_property
    def _listed(self) -> list[Board] | None:
        """Where a mode has no way back, or is not in the table, the boards must be listed."""

        def onward(board: Board) -> Iterator[Board]:
            steps = self._table.steps(self._pieces.mode_of(board))
            return (perms.apply(board, step.perm) for step in steps if step)

        boards = perms.orbit(self._pieces.solved, onward, most := _MAX_LISTED / self._table.cells)
        return list(boards) if len(boards) <= most else None


def _group_of_loops(pieces: Pieces, tree: SchreierTree) -> Group | None:
    """What a tree's loops generate; None if they are too long."""
    return None if tree.generators is None else Group(pieces, tree.generators)
