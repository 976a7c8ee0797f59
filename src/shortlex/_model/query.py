"""A question as it is asked, and its *parts*: each one start and one target.

However the goal is put (several targets, every rotation, free moves before and after), it is a
list of parts. The answer is the shortlex word of any part, so an engine only ever sees one.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import ne

from shortlex._model import perm as perms
from shortlex._model.errors import InputError, quoted
from shortlex._model.hints import NamedTuple
from shortlex._model.limits import MAX_FREE, MAX_PARTS, check_limit
from shortlex._model.metric import split_picks
from shortlex._model.moves import Move, Word, small_group
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board, Pieces
from shortlex._model.puzzle import Puzzle
from shortlex._model.question import OrbitGoal, accepted_colours

Moves = tuple[Move, ...]
Mask = tuple[tuple[tuple[bool, bool], ...], ...]  # set by set, if each slot's label and twist count
Colourings = list[tuple[Board, OrbitGoal | None]]  # targets, and how each may be shuffled


class Terms(NamedTuple):
    """What a word must meet, beside leading from the start to the target."""

    max_length: int | None = None
    alternatives: tuple[Board, ...] = ()  # targets that do as well
    wrong: int = 0  # so many cells may differ from a target
    any_rotation: bool = False
    free: tuple[Moves, ...] = ()  # from `free_words`
    slack: int | None = None  # a list takes in words so much longer than the shortest
    quick: bool = False  # a short word will do, without proof
    effort: float | None = None  # then: times the usual work; None is once, or until time is up
    given: Word | None = None  # then: a word to improve on
    nonempty: bool = False  # where the start is a goal, a list with slack has the words back to one
    mask: Mask = ()  # what matters of each target
    into: tuple[Perm, ...] = ()  # any board will do that these moves take to a target

    @property
    def is_one_target(self) -> bool:
        """Whether the goal is the target alone."""
        wider = self.alternatives, self.wrong, self.any_rotation, self.free, self.mask, self.into
        return not any(wider)


class Query(NamedTuple):
    """One question. Without a target, the goal is the puzzle's own: `puzzle.goals`."""

    start: Board
    target: Board | None = None
    terms: Terms = Terms()


class Part(NamedTuple):
    """The boards between which a word is sought, once the free moves are allowed for."""

    start: Board
    target: Board
    before: Moves = ()
    after: Moves = ()
    pooled: OrbitGoal | None = None  # the target's pieces may stand anywhere in their orbits


def targets_of(puzzle: Puzzle, query: Query) -> list[Board]:
    """The distinct targets, masked and turned as the terms ask."""
    _, target, terms = query
    targets = [*(puzzle.goals if target is None else [target]), *terms.alternatives]
    if terms.mask:
        targets = [masked(puzzle.pieces, one, terms.mask) for one in targets]
    if terms.any_rotation:
        if len(puzzle.rotations) == 1 and not puzzle.facelets:  # whose centres undo a rotation
            raise InputError(f"{quoted(puzzle.name)} defines no rotations")
        targets = [perms.apply(one, turn) for one in targets for turn in puzzle.rotations]
    return list(dict.fromkeys(targets))


def masked(pieces: Pieces, target: Board, mask: Mask) -> Board:
    """The target with a wildcard for all that the mask does not ask for."""
    return pieces.encode(
        [
            (label if needs_label else None, twist if needs_twist else None)
            for (label, twist), (needs_label, needs_twist) in zip(slots, demands, strict=True)
        ]
        for slots, demands in zip(pieces.decode(target), mask, strict=True)
    )


def parts_of(puzzle: Puzzle, query: Query, goals: Colourings | None = None) -> list[Part]:
    """The distinct parts. Of two that share a word, the one with fewer free moves comes first.

    `goals` stand in for the targets, where those alone do not make up the goal.
    """
    start, _, terms = query
    goals = goals or [(target, None) for target in targets_of(puzzle, query)]
    check_limit(len(goals) * max(1, len(terms.free)) ** 2, MAX_PARTS, "pairs of start and target")
    if not terms.free:
        if puzzle.facelets and terms.is_one_target:
            puzzle.facelets.check_held_alike(start, goals[0][0])
        return [Part(start, target, pooled=pooled) for target, pooled in dict.fromkeys(goals)]
    products = [(moves, product_of(moves, puzzle.cells)) for moves in terms.free]
    parts: dict[tuple[Board, Board, OrbitGoal | None], Part] = {}
    pairs = [(first, last) for first in products for last in products]
    for (before, first), (after, last) in sorted(pairs, key=lambda p: len(p[0][0] + p[1][0])):
        begin, back = perms.apply(start, first), perms.inverse(last)
        for target, pooled in goals:
            end, pools = perms.apply(target, back), pooled and pooled.moved(back)
            parts.setdefault((begin, end, pools), Part(begin, end, before, after, pools))
    return list(parts.values())


def meets(
    pieces: Pieces, board: Board, target: Board, wrong: int = 0, pooled: OrbitGoal | None = None
) -> bool:
    """Whether a board is the target, but for its wildcards, its orbits and `wrong` cells."""
    if pooled:
        pieces, board, target = pooled.named(pieces, board, target)
        accepts = accepted_colours(pieces, target, wrong, pooled.orbits)
        return sum(c not in accepts[o] for c, o in zip(board, pooled.orbits, strict=True)) <= wrong
    if board == target or pieces.is_exact(target):
        return board == target or sum(map(ne, board, target)) <= wrong
    return sum(c not in pieces.accepted(t) for c, t in zip(board, target, strict=True)) <= wrong


def _picked(puzzle: Puzzle, names: str | Sequence[str], what: str) -> Puzzle:
    """The puzzle with these moves in play, as `--moves` would pick them."""
    if not puzzle.move_table.has_one_mode:
        raise InputError(f"{what} must be legal on every board, and this puzzle's are not")
    if not (picked := split_picks(names, puzzle.definition.moves + puzzle.definition.extras)):
        raise InputError(f"{what} are missing: name at least one")
    return Puzzle.of(puzzle.definition, "listed", picked)


def turns(puzzle: Puzzle, names: str | Sequence[str] | None, what: str) -> tuple[Perm, ...]:
    """The permutations of some named moves, such as `U,D,R2`. They need not be in play."""
    return () if names is None else _picked(puzzle, names, what).move_table.perms


def free_words(puzzle: Puzzle, names: str | Sequence[str] | None) -> tuple[Moves, ...]:
    """A shortest word of these moves' powers for each thing that they can do, the empty first."""
    if names is None:
        return ()
    free = _picked(puzzle, names, "free moves")
    for move in free.in_play:
        check_limit(
            perms.order(move.perm), MAX_FREE, f"powers of the free move {quoted(move.name)}"
        )
    powers = Puzzle.of(free.definition, "half", free.picked).in_play
    refusal = f"the free moves combine in over {MAX_FREE} ways: pick fewer"
    tree = small_group(powers, puzzle.cells, MAX_FREE, refusal)
    return tuple(perms.apply(powers, perms.word_to(tree, element)) for element in tree)


def product_of(moves: Moves, cells: int) -> Perm:
    """What some free moves do together."""
    return perms.product(cells, [move.perm for move in moves], range(len(moves)))
