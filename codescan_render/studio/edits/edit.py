"""What all edits share: their base class, and the draft of the script that they work on."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field

from codescan_render.core.schema import Table
from codescan_render.project.project import Request
from codescan_render.studio.document import Document
from codescan_render.studio.version import Version

Index = Annotated[int, Field(ge=0)]
KeyPath = Annotated[tuple[str, ...], Field(min_length=1, max_length=16)]


class Draft:
    """A script that is being changed, and the film that it makes."""

    def __init__(
        self,
        text: str,
        version: Version,
        folder: Path,
        open_film: Callable[[Request, str], Version],
        adopt: Callable[[Path], str],
    ) -> None:
        """`version` is the film of `text`. `adopt` returns the name of a file, or of its copy, inside the `folder`."""
        self.document, self.request, self.folder = Document(text), version.request, folder
        self.adopt, self._open = adopt, open_film
        self._opened = self.document.text, version

    @property
    def version(self) -> Version:
        """The film as the draft now stands. Raises BadInput if it cannot be opened."""
        text, version = self._opened
        if (text, version.request) != (self.document.text, self.request):
            self._opened = self.document.text, self._open(self.request, self.document.text)
        return self._opened[1]

    def version_with(self, keys: list[str], value: Any) -> Version:
        """Returns the film that the draft would make with one more change."""
        (trial := Document(self.document.text)).set(keys, value)
        return self._open(self.request, trial.text)


class Edit(Table):
    waits: ClassVar[bool] = False
    """Whether it is kept for later if the script is broken, and not refused."""

    action: str
    seen: int | None = None
    """The number of the version that the page showed when the edit was made."""
    gesture: str | None = None
    """Edits that share a gesture, such as one drag of a slider, are one step. Each takes the place of the last."""

    @property
    def label(self) -> str:
        """What the page calls the step."""
        return ".".join(getattr(self, "keys", ())) or self.action

    def apply(self, draft: Draft) -> None:
        raise NotImplementedError

    def relies_on(self, film: dict[str, Any]) -> object:
        """Returns the part of a film's summary that gives the edit its meaning. If that has changed, it is refused."""
        spans = [(one.get("name"), one["start"], one["end"]) for one in (*film["cuts"], *film["titles"])]
        return film["output"], film["take"], film["uncut"], film["fps"], spans


class TableEdit(Edit):
    """An edit to the keys of one cut or title, which holds for as long as they keep their numbers."""

    waits = True

    def relies_on(self, film: dict[str, Any]) -> object:
        return film["output"], film["take"], film["uncut"], len(film["cuts"]), len(film["titles"])
