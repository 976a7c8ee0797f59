"""A cube as its facelet string: the faces U R F D L B, each row by row as it lies in the net.

Any six characters serve as colours. The centres say which face each colour belongs to; without
centres, the corner DBL does. So `wgwg rrrr gygy ybyb oooo wbwb` is `UFUF RRRR FDFD DBDB LLLL UBUB`.

On `cube:N` that string is the board. On `cube2` and `cube3` this module goes on to find the piece
in each slot: a corner that shows F, R and D can only be the one whose home is DFR.
"""

from __future__ import annotations

import fnmatch
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import isqrt

from shortlex._model.board_text import fold, fold_marks
from shortlex._model.errors import InputError, NoAnswerError, counted, quoted
from shortlex._model.notation import FACE_ORDER, Notation
from shortlex._model.perm import inverse
from shortlex._model.pieces import Board, Meaning, Piece, Pieces

Slot = Sequence[int]  # where an edge's or a corner's stickers are in the string, anticlockwise

_STICKER = re.compile(r"""[^\s,;/|"'\ufeff\ufe0f]""")  # the last two are invisible marks
_OTHER_SPELLINGS = re.compile(r"[+:(\[{]")
_NOUNS = {2: "edge", 3: "corner"}
_TWO_ROWS_OF_CORNERS = 16  # the characters of the longest question that is typed as bare pieces
# The orders in which people copy the faces off a net. Faces in one string are read row by row.
_NET = ("U", "LFRB", "D")
_NET_ORDERS = (tuple("ULFRBD"), tuple("UFRBLD"), _NET)


class Facelets:
    """The translation between a cube's boards and its stickers."""

    def __init__(self, pieces: Pieces, notation: Notation, orbits: Sequence[int]) -> None:
        """`orbits` numbers each cell's orbit under the puzzle's moves."""
        self._pieces, self._cells, self._orbits = pieces, notation.facelets, orbits
        self._each = each = len(self._cells) // 6
        self._solved = "".join(face * each for face in FACE_ORDER)
        self._centres = range(each // 2, 6 * each, each) if each % 2 else range(0)
        self._places = inverse(self._cells)  # of each cell in the string
        self._slots: Sequence[Slot] = notation.slots
        self._supply = self._kinds(self._solved)
        self._homes: dict[str, int] = {}  # of the first sticker of a piece that shows these faces
        for slot in self._slots:
            self._homes |= zip(_turned(_shown(self._solved, slot)), slot, strict=True)
        # A census or a partial goal may give the puzzle labels of its own, which are no colours.
        is_stickers = pieces.sets[0].labels == tuple(self._solved)
        self._has_colours = is_stickers if pieces.plain else pieces.distinct

    def text(self, board: Board) -> str:
        """The board's facelet string."""
        solved = zip(self._pieces.solved, self._places, strict=False)  # the rest are fixed centres
        faces = {colour: self._solved[at] for colour, at in solved}
        cells = zip(self._cells, self._solved, strict=True)
        return "".join(faces[board[cell]] if cell < len(board) else face for cell, face in cells)

    def matches(self, text: str) -> bool:
        """Whether the text is meant as facelets, even with a wrong number of them."""
        if not self._has_colours or _OTHER_SPELLINGS.search(fold(text)):
            return False
        return len(_letters(text)) > _TWO_ROWS_OF_CORNERS

    def first_end(self, text: str) -> int:
        """Where the first of one or two facelet strings ends: at the gap nearest to its due end."""
        ends = [match.end() for match in _STICKER.finditer(text)]
        if len(ends) < 1.5 * len(self._cells):
            return ends[-1]
        gaps = [at for at in range(1, len(ends)) if ends[at] > ends[at - 1] + 1] or [len(ends) // 2]
        return ends[min(gaps, key=lambda at: abs(at - len(self._cells))) - 1]

    def read(self, text: str) -> list[str] | dict[str, list[Piece]]:
        """The face of each sticker of `cube:N`, or else the pieces of each set."""
        letters = _letters(text)
        if len(letters) != len(self._cells):
            raise InputError(
                f"found {counted(len(letters), 'sticker')}, expected {len(self._cells)}"
            )
        if self._pieces.plain and set(letters.upper()) <= {"?", *FACE_ORDER}:
            letters = letters.upper()
        self._check_counts(letters)
        size, rows = isqrt(self._each), filter(None, map(_letters, re.split("[/\r\n]", text)))
        if list(map(len, rows)) == [size * len(band) for band in _NET for _ in range(size)]:
            letters = self._reordered(letters, _NET)  # it is drawn as a net
        if "?" not in letters and not self._is_cube(letters):
            self._refuse_net_order(letters)
        faces = self._faces(letters)
        return list(faces) if self._pieces.plain else self._sets(letters, faces)

    def check_held_alike(self, start: Board, target: Board) -> None:
        """Raise if the boards have their centres on different faces, and no move shifts those."""
        if not (self._pieces.plain and self._has_colours and self._pieces.is_exact(target)):
            return
        faces, fixed = self.text(start), len({self._orbits[at] for at in self._centres}) == 6
        have, want = _shown(faces, self._centres), _shown(self.text(target), self._centres)
        # Only a rotation leaves the pieces right both by their own letters and by the centres.
        if fixed and have != want and not self._missing(faces) and self._is_cube(faces):
            raise NoAnswerError(
                f"unreachable: the cube is held another way. Its centres are {have}, the target's "
                f"are {want}, and no move shifts them: add --any-rotation, or turn the cube first"
            )

    def _reordered(self, letters: str, order: Sequence[str]) -> str:
        """In our order, the stickers that were given in this other one."""
        size = isqrt(self._each)
        faces = "".join(face * size for band in order for _ in range(size) for face in band)
        return _shown(
            letters, sorted(range(len(faces)), key=lambda at: FACE_ORDER.index(faces[at]))
        )

    def _refuse_net_order(self, letters: str) -> None:
        for order in _NET_ORDERS:
            if self._is_cube(ours := self._reordered(letters, order)):
                how = "row by row across" if order == _NET else f"in the order {' '.join(order)} of"
                raise InputError(
                    f"the stickers seem to be {how} a net: give them face by face in the order "
                    f"{' '.join(FACE_ORDER)}, as in {quoted(ours, 300)}"
                )

    def _check_counts(self, letters: str) -> None:
        counts = Counter(letter for letter in letters if letter != "?")
        if len(counts) > 6 or max(counts.values(), default=0) > self._each:
            wrong = [
                f"{quoted(letter)} {counted(count, 'time')}"
                for letter, count in counts.most_common()
                if count > self._each or (count < self._each and "?" not in letters)
            ]
            found = ", ".join(wrong[:8]) or f"{len(counts)} colours"
            raise InputError(f"a cube has six colours, {self._each} times each; this has {found}")

    def _faces(self, letters: str) -> str:
        """The string with each colour replaced by the face to which it belongs."""
        used, turns_whole = set(letters) - {"?"}, self._pieces.plain or len(set(self._orbits)) == 1
        if turns_whole and used <= set(FACE_ORDER):
            return letters  # the moves may turn this cube, so its own letters mean what they say
        if centres := _shown(letters, self._centres):
            if len(used) < 6 or set(centres) != used:
                raise InputError(f"the centres are {quoted(centres)}: they must be the six colours")
            return letters.translate(str.maketrans(centres, FACE_ORDER))
        if "?" in letters:
            if not used <= set(FACE_ORDER):
                raise InputError(f"with '?' and no centres, the colours must be {FACE_ORDER}")
            return letters
        # Where the corner DBL leads to no cube, it may be the piece that is mistyped.
        return min(self._namings(letters, anchored=self._is_cube(letters)), key=self._missing)

    def _namings(self, letters: str, anchored: bool = True) -> Iterator[str]:
        """The string with faces for its colours, in each way that the centres or DBL allow."""
        corner = next(slot for slot in self._slots if set(self._name(slot)) == set("DBL"))
        given = {letters[at]: self._solved[at] for at in self._centres or corner if anchored}
        rest = sorted(set(letters) - set(given))
        for faces in permutations(face for face in FACE_ORDER if face not in given.values()):
            yield letters.translate(str.maketrans(given | dict(zip(rest, faces, strict=True))))

    def _kinds(self, faces: str) -> Counter[str]:
        """How many edges and corners there are of each kind, whichever way they are turned."""
        return Counter(min(_turned(_shown(faces, slot))) for slot in self._slots)

    def _missing(self, faces: str) -> int:
        return (self._supply - self._kinds(faces)).total()

    def _is_cube(self, letters: str) -> bool:
        """Whether the colours can be given faces so that no edge or corner is missing."""
        return not all(map(self._missing, self._namings(letters)))

    def _sets(self, letters: str, faces: str) -> dict[str, list[Piece]]:
        sets: dict[str, list[Piece]] = {one.name: [] for one in self._pieces.sets}
        places: dict[object, Slot] = {}
        for slot in self._slots:
            number, shown = self._belonging(slot[0]).set_number, _shown(faces, slot)
            noun, colours = _NOUNS[len(slot)], quoted(_clockwise(_shown(letters, slot)))
            where = f"the {noun} at {self._name(slot)} has the colours {colours}"
            label, twist = self._piece(shown, where) if shown.strip("?") else (None, None)
            if label is not None and places.setdefault((number, label), slot) != slot:
                both = f"at {self._name(places[number, label])} and at {self._name(slot)}"
                raise InputError(f"the {noun} {colours} appears twice: {both}")
            sets[self._pieces.sets[number].name].append((label, twist))
        return sets

    def _piece(self, shown: str, where: str) -> Piece:
        """The one piece that shows these faces, with its twist. A `?` may be any face."""
        kinds = fnmatch.filter(self._homes, shown) if "?" in shown else [shown]
        homes = [self._homes[kind] for kind in kinds if kind in self._homes]
        if len(homes) > 1:
            raise InputError(f"{where}, which several pieces could have: give all or none of them")
        if not homes:
            order = " in that order" if shown[::-1] in self._homes else ""
            raise InputError(f"{where}, but there is no such piece{order}")
        return self._belonging(homes[0])[1:]

    def _belonging(self, at: int) -> Meaning:
        """The piece that has a sticker at this place when solved, turned to show that one first."""
        return self._pieces.meanings[self._pieces.solved[self._cells[at]]]

    def _name(self, slot: Slot) -> str:
        return _clockwise(_shown(self._solved, slot))


def _letters(text: str) -> str:
    return "".join(_STICKER.findall(fold(fold_marks(text))))


def _shown(letters: str, places: Sequence[int]) -> str:
    return "".join([letters[at] for at in places])


def _turned(faces: str) -> list[str]:
    return [faces[at:] + faces[:at] for at in range(len(faces))]


def _clockwise(letters: str) -> str:
    """A slot's cells run anticlockwise, and cubers name them clockwise."""
    return letters[0] + letters[:0:-1]
