"""The fast lane that imports nothing: clean lines on a small table, by bulk operations on bytes.

One `maketrans` and one `translate` relabel a pair, and a dict gives its word. Only a true pair of
boards can relabel to a key of the table, so a hit needs no further check.
"""

from __future__ import annotations

import re
from itertools import repeat
from struct import iter_unpack

from shortlex._batch.forms import Answers, Form, Forms
from shortlex._engines.outcomes import NONE, STATUS_NAMES, UNREACHABLE
from shortlex._engines.small import IDENTITY, SmallTable


class QuickLane:
    """For labels of one character. A status is written as a word of one made-up move."""

    threaded = False

    def __init__(self, forms: Forms, table: SmallTable, max_length: int | None) -> None:
        puzzle = forms.puzzle
        self._forms, self._words, self._max_length = forms, table.words, max_length
        self._labels = b"".join(forms.labels)
        self._solved = bytes(self._labels[colour] for colour in puzzle.pieces.solved)
        self._others = IDENTITY.translate(None, self._labels)
        self._joiner = puzzle.joiner or ""
        self._names = [name + self._joiner for name in puzzle.moves] + ["\n"]
        self._newline = chr(len(puzzle.moves))
        self._letters = {status: chr(len(puzzle.moves) - status) for status in (UNREACHABLE, NONE)}
        self._names += (STATUS_NAMES[status] for status in self._letters)
        self._block = self._skeleton = b""

    def count(self, block: bytes, label: bytes) -> int:
        """How often a label stands in a block."""
        return block.count(label)

    def answer(self, block: bytes, at: int, form: Form) -> Answers:
        """The answers from `at` up to the first question that is not clean or of another form."""
        if block is not self._block:
            self._block, self._skeleton = block, self._forms.skeleton(block)
        shape = self._forms.labels[0].join(form.gaps)
        if self._skeleton.startswith(shape * 2, at) and (
            run := re.compile(b"(?:%b)++" % re.escape(shape)).match(self._skeleton, at)
        ):
            end = run.end()
        else:
            end = at + len(shape)
        labels = block[at:end].translate(None, self._others)
        text, questions, statuses = self._spell(labels, self._look_up(labels, form))
        return Answers(at + questions * len(shape), questions, text, statuses)

    def _look_up(self, labels: bytes, form: Form) -> list[str | None]:
        size, word_of, renaming = len(self._solved), self._words.get, bytes.maketrans
        cells = IDENTITY[:size]
        if form.has_start and form.has_target:
            pairs = iter_unpack(f"{size}s{size}s", labels)
            return [word_of(target.translate(renaming(start, cells))) for start, target in pairs]
        if form.has_target:
            renamed = labels.translate(renaming(self._solved, cells))
            return [word_of(target) for (target,) in iter_unpack(f"{size}s", renamed)]
        starts = (start for (start,) in iter_unpack(f"{size}s", labels))
        return list(map(word_of, map(self._solved.translate, map(renaming, starts, repeat(cells)))))

    def _spell(self, labels: bytes, found: list[str | None]) -> tuple[bytes, int, frozenset[int]]:
        words = self._checked(labels, found)
        text = self._newline.join([*words, ""])
        statuses = frozenset(status for status, letter in self._letters.items() if letter in text)
        text = text.translate(self._names)
        if self._joiner:
            text = text.replace(self._joiner + "\n", "\n")
        return text.encode("utf-8", "backslashreplace"), len(words), statuses

    def _checked(self, labels: bytes, found: list[str | None]) -> list[str]:
        """The words and statuses, up to the first question that holds a false board."""
        if self._max_length is None and None not in found:
            return found  # type: ignore[return-value]
        words: list[str] = []
        size, width = len(self._solved), len(labels) // len(found)
        for at, word in zip(range(0, len(labels), width), found, strict=True):
            if word is None:
                boards = (labels[begin : begin + size] for begin in range(at, at + width, size))
                if any(len(set(board)) < size for board in boards):
                    break
                words.append(self._letters[UNREACHABLE])
            elif self._max_length is not None and len(word) > self._max_length:
                words.append(self._letters[NONE])
            else:
                words.append(word)
        return words
