"""The steps that the page has taken, to undo and redo."""

from collections import deque
from typing import NamedTuple

from codescan_render.project.project import Request

UNDO_STEPS = 200


class Snapshot(NamedTuple):
    """The script's bytes, which are None while there is no file, and the film of it that is shown."""

    data: bytes | None
    request: Request


class Step(NamedTuple):
    before: Snapshot
    after: Snapshot
    label: str


class History:
    def __init__(self) -> None:
        self.undos, self.redos = deque[Step](maxlen=UNDO_STEPS), list[Step]()
        self._displaced = list[Step]()
        """The steps that could be redone until the latest was taken."""

    def add(self, step: Step) -> None:
        self.undos.append(step)
        self._displaced, self.redos = self.redos, []

    def forget_latest(self) -> None:
        """Makes it as if the latest step had never been taken."""
        self.undos.pop()
        self.redos = self._displaced

    def next_snapshot(self, *, back: bool) -> Snapshot | None:
        """Returns what undoing or redoing would lead to, if there is anything to undo or redo."""
        steps = self.undos if back else self.redos
        return (steps[-1].before if back else steps[-1].after) if steps else None

    def move(self, *, back: bool) -> None:
        if back:
            self.redos.append(self.undos.pop())
        else:
            self.undos.append(self.redos.pop())
