"""A puzzle: a solved board and an ordered list of moves.

The catalogue and the file readers write a `Definition`. `Puzzle.of` settles which of its moves are
in play. Users rely on `name`, `solved`, `moves`, `metric` and `apply`; the other attributes serve
the layers above, in terms of cells and colours (see `pieces`).
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from shortlex._model import perm as perms
from shortlex._model.board_text import PublicBoard, public_board
from shortlex._model.boards import read_board
from shortlex._model.cases import Conditional, Need
from shortlex._model.cycle_text import CycleNotation
from shortlex._model.errors import InputError, as_text, quoted
from shortlex._model.hints import TYPE_CHECKING, Any, NamedTuple
from shortlex._model.layout import Layout
from shortlex._model.limits import MAX_RULED_CELLS, check_limit
from shortlex._model.metric import METRICS, is_algorithm, moves_in_play, split_picks
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Move, Turn, Word, check_moves, power_name, rotation_group
from shortlex._model.pieces import Board, Glued, Label, Pieces, PieceSet
from shortlex._model.words import (
    PairVocabulary,
    Power,
    Vocabulary,
    multiplied,
    off_board,
    slid_along,
)

if TYPE_CHECKING:
    from shortlex._model.facelets import Facelets
    from shortlex._model.levels import SlidingBlocks
    from shortlex._model.notation import Notation, TypedWords
    from shortlex._model.rules import Rules


class Definition(NamedTuple):
    """A puzzle as it is written down."""

    name: str
    sets: tuple[PieceSet, ...]
    moves: tuple[Move, ...]
    metric: str = "listed"  # the default
    extras: tuple[Move, ...] = ()  # rotations and aliases: typed or picked, else never played
    blank: Label | None = None  # the label of the empty cells, which slides move
    layout: Layout = Layout()
    from_zero: bool = False  # its file counts labels from 0, even if no piece has that label
    cycles_only: bool = False  # as in GAP: `(1,2,3)` is a cycle even on a board of three cells
    rotations: tuple[Move, ...] = ()  # those moves and extras that turn the whole puzzle
    notation: Notation | None = None
    goals: tuple[Board, ...] = ()  # the targets of a question that gives none; none: solved
    illegal: tuple[Need, ...] = ()  # a board is illegal unless it meets all of these
    glued: tuple[Glued, ...] = ()
    pairs: bool = False  # words are written as for the Square-1
    level: tuple[object, tuple[int, int], bool] | None = None  # the arguments of `SlidingBlocks`

    @property
    def has_conditions(self) -> bool:
        """Whether more than the cell of one blank decides which moves are legal."""
        has_cases = any(isinstance(action, Conditional) for _, action in self.moves + self.extras)
        return bool(has_cases or self.illegal or self.glued)


class Scrambled(tuple[int, ...]):
    """A board that remembers the typed words that made it, since undoing them is one answer."""

    words: tuple[str, ...] = ()


class Puzzle:
    """A solved board and its moves, in the order that breaks ties.

    Each move is a 0-based pull list, `new[i] = old[move[i]]`, or a SymPy `Permutation`. Moves that
    come without names are A to Z, then AA, AB and so on. Equal labels are interchangeable.

    A move may also be a list of cases such as `{"if": {0: "a"}, "unless": {2: "b"}, "do": move}`.
    `illegal` gives labels that may never stand in some cells, and `glued` lists of labels that
    must move together.

    >>> ring = Puzzle(moves={"L": [1, 2, 3, 0], "X": [1, 0, 2, 3]}, solved=[0, 0, 1, 1])
    >>> ring.apply("LX")
    (1, 0, 1, 0)
    """

    def __init__(
        self,
        moves: Mapping[str, Iterable[Any]] | Iterable[Iterable[Any]],
        solved: Iterable[Label] | None = None,
        *,
        name: str = "puzzle",
        metric: str = "listed",
        illegal: Mapping[int, Any] | None = None,
        glued: Iterable[Iterable[Label]] = (),
    ) -> None:
        from shortlex._model.arguments import fields

        self._settle(Definition(name, **fields(moves, solved, illegal, glued)), metric, None)

    @classmethod
    def of(
        cls,
        definition: Definition,
        metric: str | None = None,
        moves: str | Sequence[str] | None = None,
    ) -> Puzzle:
        """The puzzle with the given moves picked, in the given metric."""
        puzzle = cls.__new__(cls)
        puzzle._settle(definition, definition.metric if metric is None else metric, moves)
        return puzzle

    def _settle(
        self, definition: Definition, metric: str, picked: str | Sequence[str] | None
    ) -> None:
        definition, self.pieces, self.blocks = _unfolded(definition, metric, picked)
        self.definition = definition
        self.name = definition.name
        self.metric = metric
        self.layout = definition.layout
        self.cycles = CycleNotation(0 if definition.from_zero else 1, definition.cycles_only)
        self.cells = self.pieces.cells
        self.goals = definition.goals or (self.pieces.solved,)
        known = [*definition.moves, *definition.extras]
        if not definition.moves:
            raise InputError("a puzzle needs at least one move")
        check_moves(known, self.cells)
        if metric == "slice":  # the half metric, on the single layers unless some are picked
            if not (definition.notation and definition.notation.layers):
                raise InputError("the slice metric is for the catalogue's cube2, cube3 and cube:N")
            metric, picked = "half", definition.notation.layers if picked is None else picked
        self.picked = None if picked is None else split_picks(picked, known)
        self.extras = definition.extras + self.further_moves(self.picked or ())
        powers = "listed" if self.blocks and metric in METRICS else metric  # a level lists its own
        self.in_play = moves_in_play(definition.moves, self.extras, powers, self.picked)
        self.moves = tuple(move.name for move in self.in_play)
        self.rules, self.move_table = self._tabled(known)
        self._tips = definition.notation.tips if definition.notation else ()
        reader = PairVocabulary if definition.pairs else Vocabulary
        self.vocabulary = reader([*known, *self.in_play, *self._tips], self.moves)
        self.joiner = self.vocabulary.joiner

    def _tabled(self, known: Sequence[Move]) -> tuple[Rules | None, MoveTable]:
        """The conditions, if there are any, and the move table, whose modes depend on them."""
        if not self.definition.has_conditions:
            modes = 1 if self.pieces.blank is None else self.cells
            return None, MoveTable((move.action for move in self.in_play), self.cells, modes)
        from shortlex._model.rules import Rules
        from shortlex._model.shapes import Shapes, ShapeTable

        rules = Rules(self.pieces, known, self.definition.illegal, self.definition.glued)
        rules.check_legal(self.pieces.solved, "the solved board")
        shapes = Shapes(rules, self.in_play)
        self.pieces.mode_of = shapes.reader
        return rules, ShapeTable(shapes, self.in_play)

    def for_start(self, start: object) -> Puzzle:
        """The puzzle that has this start. Each level of sliding blocks is a puzzle of its own."""
        if start is None or self.definition.level is None:
            return self
        level = (start, *self.definition.level[1:])
        return Puzzle.of(self.definition._replace(level=level), self.metric)

    def further_moves(self, picked: Sequence[str]) -> tuple[Move, ...]:
        """The moves that these names pick from the notation, or give as algorithms."""
        known = [move.name for move in self.definition.moves + self.definition.extras]
        algorithms = [name for name in picked if is_algorithm(name, known)]
        if algorithms and (self.pieces.blank is not None or self.definition.has_conditions):
            cause = "where a move may be illegal, as on a sliding puzzle, pick single moves"
            raise InputError(f"{quoted(algorithms[0])}: {cause}")
        if not (algorithms or (picked and self.definition.notation)):
            return ()
        named = [name for name in picked if name not in algorithms]
        return self.typed_words.extras(named, algorithms)

    def recoloured(self, colours: Sequence[int]) -> Puzzle:
        """The same moves on a plain row of cells, each labelled with its colour when solved."""
        if self.rules:  # its conditions name the old labels
            raise InputError("with conditions, count from a board with equal labels, not by a mask")
        sets, rotations = (PieceSet("", tuple(colours)),), self.definition.rotations
        plain = Definition(self.name, sets, self.in_play, blank=self.pieces.blank)
        return Puzzle.of(plain._replace(rotations=rotations))

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {self.cells} cells, moves {' '.join(self.moves)}>"

    def __eq__(self, other: object) -> bool:
        """Equal puzzles have the same name, pieces, moves and layout, however they were made."""
        return isinstance(other, Puzzle) and (self is other or self._key() == other._key())

    def __hash__(self) -> int:
        return hash((self.pieces.solved, self.moves))

    def _key(self) -> tuple[object, ...]:
        pieces, definition = self.pieces, self.definition
        sets = [(one.name, one.twists) for one in pieces.sets]
        typed = {*definition.moves, *definition.extras, *self.in_play}
        boards = sets, pieces.meanings, pieces.solved, pieces.empty, self.layout, self.cycles
        moves = self.metric, self.in_play, typed, definition.rotations, definition.pairs
        rules = {*definition.illegal, *definition.glued}, definition.level
        return self.name, boards, moves, self.goals, rules

    @property
    def solved(self) -> PublicBoard:
        """The solved board."""
        return public_board(self.pieces, self.pieces.solved)

    @cached_property
    def rotations(self) -> tuple[perms.Perm, ...]:
        """Every way to turn the whole puzzle, as permutations of its cells, the identity first."""
        return rotation_group(self.definition.rotations, self.cells)

    @cached_property
    def relaxed(self) -> Puzzle | None:
        """The puzzle without its conditions, if they are only glue and illegal boards."""
        free = self.definition._replace(illegal=(), glued=())
        has_twin = self.rules and not free.has_conditions
        return Puzzle.of(free, self.metric, self.picked) if has_twin else None

    @cached_property
    def facelets(self) -> Facelets | None:
        """How a cube's boards are read and written sticker by sticker."""
        notation = self.definition.notation
        if notation is None or not notation.facelets:
            return None
        from shortlex._model.facelets import Facelets

        return Facelets(self.pieces, notation, self.orbits)

    @cached_property
    def typed_words(self) -> TypedWords:
        """What reads words that may use the notation's further moves."""
        from shortlex._model.notation import Notation, TypedWords

        known = self.definition.moves + self.definition.extras
        return TypedWords(known, self.definition.notation or Notation(), self.cells)

    @cached_property
    def orbits(self) -> list[int]:
        """Those of the cells under the puzzle's moves, picked or not, and any others in play."""
        actions = {action for _, action in self.definition.moves + self.in_play}
        return perms.orbits(self.cells, [turn.perm for turn in actions if isinstance(turn, Turn)])

    def apply(self, word: object, *, start: Any = None, starts: Any = None) -> Any:
        """The board that a word or an `Answer` makes of `start` (by default the solved board).

        With an array of `starts` instead, one board a row, it gives an array.
        """
        if starts is not None:
            if start is not None:
                raise InputError("give a start or an array of starts, but not both")
            return self._apply_to_rows(word_text(word), starts)
        puzzle = self.for_start(start)
        return public_board(puzzle.pieces, puzzle.scrambled(word_text(word), puzzle.read(start)))

    def _apply_to_rows(self, text: str, starts: Any) -> Any:
        from shortlex._model.board_arrays import as_rows, each_row

        if getattr(starts, "ndim", None) != 2 or not hasattr(starts, "__array__"):
            raise InputError("starts must be an array with one board a row")
        if self.blocks:
            return each_row(starts.__array__(), lambda level: self.apply(text, start=level))
        if (colours := self.read_rows(rows := starts.__array__())) is None:
            colours = each_row(rows, self.read)
        is_turned = self.definition.notation and self.typed_words.turns_it(text, self.orbits)
        if self.move_table.has_one_mode and not is_turned:  # then the word is one permutation
            return as_rows(self.pieces, colours[:, self._after(text, perms.identity(self.cells))])
        return as_rows(self.pieces, each_row(colours, lambda row: self._after(text, tuple(row))))

    def read_rows(self, rows: Any) -> Any:
        """The cells of an array of valid boards. Anything else gives None, and is for `read`."""
        from shortlex._model.board_arrays import colours_of

        colours = None if self.blocks else colours_of(self.pieces, rows)
        if self.rules and colours is not None:
            for board in colours.tolist():
                self.rules.check_legal(tuple(board))
        return colours

    def read(self, board: Any, *, target: bool = False) -> Board:
        """The cells of a board in any of its spellings. None is the solved board."""
        if board is None:
            return self.pieces.solved
        if self.blocks:
            return self.blocks.read(board, target)
        if isinstance(board, str) and self.facelets and self.facelets.matches(board):
            board = self.facelets.read(board)
        cells = read_board(self.pieces, self.layout, board, self.cycles, target=target)
        if self.rules and self.pieces.is_exact(cells):
            self.rules.check_legal(cells)
        return cells

    def perm_on(self, board: Board, move: Move, place: int = 1) -> perms.Perm:
        """What a move does to this board. The error for an illegal one names its place."""
        if self.rules:
            return self.rules.case_on(board, move, place).perm
        assert not isinstance(move.action, Conditional)
        if (step := move.action.at(self.pieces.mode_of(board))) is None:
            raise off_board(place, move.name)
        return step.perm

    def trail(self, start: Board, word: Word) -> list[Board]:
        """The boards along a word of moves in play, the start included."""
        boards = [start]
        for number in word:
            perm = self.perm_on(boards[-1], self.in_play[number], len(boards))
            boards.append(self.pieces.moved(boards[-1], perm))
        return boards

    def scrambled(self, text: str, start: Board | None = None) -> Board:
        """The board after a typed word, which may use any move of the puzzle and any power."""
        after = self._after(text, self.pieces.solved if start is None else start)
        if self.blocks:  # the board carries its letters instead
            return after
        board = Scrambled(after)
        board.words = (*getattr(start, "words", ()), text)
        return board

    def _after(self, text: str, board: Board) -> Board:
        if self.definition.notation is not None:
            return self.typed_words.after(text, board, self.pieces.solved, self.orbits)
        word = self.read_word(text, board)
        if self.rules:
            typed = cache(lambda m, by: Move(power_name(m.name, by, None), m.action.power(by)))
            for place, power in enumerate(word, 1):
                board = self.pieces.moved(board, self.perm_on(board, typed(*power), place))
            return board
        if self.pieces.blank is None:
            return perms.apply(board, multiplied(word, self.cells).perm)
        return slid_along(board, self.pieces.mode_of(board), word)

    def read_word(self, text: str, start: Board) -> list[Power]:
        """The moves of a typed word. Where it names blocks by letter, they depend on the start."""
        if self.blocks:
            text = " ".join(self.blocks.single_steps(text, start))
        return self.vocabulary.read(text)

    def note_on(self, text: str) -> str | None:
        """What the user should be told about a typed word, if anything."""
        if self._tips and any(move in self._tips for move, _ in self.vocabulary.read(text)):
            return "the tips (lower-case moves) are left out: turn each to match its corner"
        return None

    def names(self, word: Word, start: Board | None = None) -> list[str]:
        """The names of a word's moves. Those of sliding blocks depend on the start."""
        if not (self.blocks and self.rules):
            return [self.moves[number] for number in word]
        boards = self.trail(start or self.pieces.solved, word)
        return [
            self.blocks.spell(board, self.rules.case_on(board, self.in_play[number], 1))
            for board, number in zip(boards, word, strict=False)
        ]

    def spell(self, word: Word, start: Board | None = None) -> str:
        """A word as it is printed."""
        return self.vocabulary.spell(self.names(word, start))


def word_text(word: object) -> str:
    """A word from Python, as it would be typed."""
    names = str(word) if hasattr(word, "moves") else word  # as printed, with any free moves
    if not isinstance(names, Iterable):
        raise InputError(f"{quoted(word)} is not a word: give text, move names or an Answer")
    return names if isinstance(names, str) else " ".join(map(as_text, names))


def _unfolded(
    definition: Definition, metric: str, picked: object
) -> tuple[Definition, Pieces, SlidingBlocks | None]:
    """The definition with a level, or the slides of several blanks, written out as cases."""
    if definition.level:
        from shortlex._model.levels import SlidingBlocks

        if picked is not None:
            raise InputError("the moves of sliding blocks cannot be picked")
        blocks = SlidingBlocks(*definition.level)
        return definition._replace(**blocks.fields(single_steps=metric != "half")), blocks, blocks
    blank, sets = definition.blank, definition.sets
    if blank is None or (sets[0].labels.count(blank) < 2 and not definition.has_conditions):
        return definition, Pieces(sets, blank, is_mode=True), None
    from shortlex._model.rules import for_each_blank

    check_limit(sets[0].slots, MAX_RULED_CELLS, "cells in a puzzle with conditions")
    moves, extras = (tuple(for_each_blank(m, blank)) for m in (definition.moves, definition.extras))
    return definition._replace(moves=moves, extras=extras), Pieces(sets, blank), None
