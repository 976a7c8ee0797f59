"""The solver's progress on standard error. Rich is imported only once a task proves slow."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING

from shortlex._engines.run import Progress

if TYPE_CHECKING:
    from shortlex._cli.bars import Bars

PATIENCE = 0.3  # seconds that a task runs before it gets a bar


class Reporter:
    """A progress callback that shows bars, notes, both or neither."""

    def __init__(self, bars: bool, notes: bool) -> None:
        self._wants_bars, self._wants_notes = bars, notes
        self._began: dict[str, tuple[float, int]] = {}  # each task's first time and count
        self._bars: Bars | None = None

    def __call__(self, event: Progress) -> None:
        if event.kind == "note":
            if self._wants_notes:
                from shortlex._views.terminal import safe

                print(safe(event.text), file=sys.stderr, flush=True)
        elif event.kind == "done":
            self._began.pop(event.text, None)
            if self._bars and not self._bars.remove(event.text):
                self.close()
        elif self._wants_bars:
            self._work(event)

    def _work(self, event: Progress) -> None:
        now = monotonic()
        began, first = self._began.setdefault(event.text, (now, event.done))
        if event.done < first:
            first = 0
        if now - began >= PATIENCE:
            if self._bars is None:
                from shortlex._cli.bars import Bars

                self._bars = Bars()
            self._bars.show(event, rate=(event.done - first) / max(now - began, 1e-9))

    def close(self) -> None:
        """Take the bars off the screen."""
        bars, self._bars = self._bars, None
        if bars:
            bars.close()
