"""The renderer as a library. The command line is built on this; docs/api.md shows its use."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.notation import parse_seconds
from codescan_render.encode import gif
from codescan_render.encode.codecs import CONTAINERS
from codescan_render.project.batch import Batch, Open
from codescan_render.project.project import Project, Request, default_file
from codescan_render.render.delivery import OnProgress, Rendered, render_files
from codescan_render.render.devices import find_driver
from codescan_render.render.options import Options, default_ending, ending_of, output_spec, shutter_for
from codescan_render.render.planning import OutputFile
from codescan_render.render.stills import stills
from codescan_render.script.tables import Output
from codescan_render.script.unused_changes import require_used

Time = str | float | Fraction
SHOT = "{shot}"
"""Stands for a shot's name in the name of its file."""


def open_film(script: str | Path | None = None, **request: Any) -> "Reel":
    """Reads and checks a film. The keywords are the fields of `Request`."""
    return Reel(Request(script, **request))


class Reel:
    """A film, ready to draw. If one of its assets is replaced, it reads them again."""

    def __init__(self, request: Request) -> None:
        # A change that misses this film is not refused yet, since it may be meant for an output of a batch.
        self._request, self._project = request, Project(request, alone=False)

    @property
    def project(self) -> Project:
        """The film as it stands, with its `duration`, `fps`, `shots` and `marks`."""
        if self._project.inputs.outdated():
            self._project = Project(self._request, alone=False)
        require_used([self._project.unused_changes()])
        return self._project

    def frame(self, at: Time, **options: Any) -> Image.Image:
        """Returns the picture at a time in seconds, or at a mark. The keywords are those of `frames`."""
        (image,) = self.frames([at], **options)
        return image

    def frames(
        self,
        times: Iterable[Time],
        *,
        shutter: str | float | None = None,
        samples: int | None = None,
        device: str = "auto",
        shortcuts: bool = True,
    ) -> Iterator[Image.Image]:
        """Yields one image at a time, which is far quicker than calling `frame` for each.

        An image is RGB, or RGBA if the film's background is transparent.
        """
        project = self.project
        blur = shutter_for(project, Options(shutter=shutter, samples=samples))
        moments, driver = [project.time_of(at) for at in times], find_driver(device, shortcuts=shortcuts)
        return stills(project, moments, driver, blur, alpha=project.transparent)

    def render(
        self,
        out: str | Path | None = None,
        *,
        start: Time = 0,
        end: Time | None = None,
        progress: OnProgress | None = None,
        **options: Any,
    ) -> Rendered:
        """Renders the film, or the part from `start` to before `end`. The other keywords are those of `Options`."""
        return render_files([_output_file(self.project, out, start, end, Options(**options))], progress)[0]

    def render_batch(
        self,
        out: str | Path | None = None,
        *,
        outputs: Sequence[str] = (),
        each: str | Path | None = None,
        start: Time = 0,
        end: Time | None = None,
        progress: OnProgress | None = None,
        **options: Any,
    ) -> list[Rendered]:
        """Renders a film for each of the `outputs`, and for each row of the CSV file `each`."""
        outputs = [outputs] if isinstance(outputs, str) else outputs
        return render_batch(self._request, out, outputs, each, start, end, progress, Options(**options))

    def render_shots(
        self,
        names: Iterable[str] | None = None,
        out: str | Path | None = None,
        *,
        progress: OnProgress | None = None,
        **options: Any,
    ) -> list[Rendered]:
        """Renders a file for each of these shots, or of all. `out` is a folder, or a name with "{shot}" in it."""
        given, shots = _with_changes(self.project, Options(**options)), self.project.shots_named(names)
        pattern = self._shot_pattern("out/shots" if out is None else str(out), len(shots), given)
        project = _for_file(self.project, ending := ending_of(pattern), given)
        spec = output_spec(project, ending, given)
        files = [
            OutputFile(Path(pattern.replace(SHOT, name)), project, [project.frame_numbers(start, end)], spec)
            for name, start, end in shots
            if names is not None or project.frames_of(project.shots[name])
        ]
        return render_files(files, progress)

    def _shot_pattern(self, out: str, count: int, options: Options) -> str:
        path = Path(out)
        names_a_file = bool(path.suffix) and not out.endswith(("/", os.sep)) and not path.is_dir()
        if SHOT in out or (count == 1 and (names_a_file or out.endswith(("/", os.sep)))):
            return out
        if names_a_file:
            raise BadInput(f"{out}: {count} shots need a name each. Give --out '{path.parent / SHOT}{path.suffix}'.")
        return f"{path / SHOT}{'-overlay' * options.overlay_only}{default_ending(self.project, options)}"


def render_batch(
    request: Request,
    out: str | Path | None,
    outputs: Sequence[str],
    each: str | Path | None,
    start: Time,
    end: Time | None,
    progress: OnProgress | None,
    options: Options,
) -> list[Rendered]:
    """Checks every film of a batch, and then draws them all with one pool of workers."""

    def make_file(open_project: Open, variant: Request, name: str | None) -> OutputFile:
        return _output_file(open_project(variant), name, start, end, options, open_project)

    values = {**vars(request), **vars(options), "file": out}
    given = [key for key in Output.field_names() if values.get(key) is not None]
    rows, pattern = None if each is None else Path(each), None if out is None else str(out)
    batch = Batch(request, outputs, rows, pattern, make_file, given)
    return render_files(batch, progress, batch.inputs)


def _output_file(
    project: Project,
    out: str | Path | None,
    start: Time,
    end: Time | None,
    options: Options,
    open_project: Open = Project,
) -> OutputFile:
    options = _with_changes(project, options)
    silent = out is not None and not CONTAINERS[ending_of(out)].sound
    if silent and project.direction.changes("audio", project.request.output):
        raise BadInput(f"{out}: this kind of file has no sound, so the change to audio would do nothing.")
    if out is None:
        path, take = Path(default_file(project, options)), project.request.take
        # A take or the whole visit is named for itself, so that it does not replace the scripted film.
        tags = [*([Path(take).stem] if take else []), *["uncut"] * project.request.uncut]
        path = path.with_stem("-".join([path.stem, *tags]))
        out = f"{path}{'/' * (default_ending(project, options) == '/')}"
    project = _for_file(project, ending := ending_of(out), options, open_project)
    span = parse_seconds(start, "--from"), None if end is None else parse_seconds(end, "--to")
    return OutputFile(Path(out), project, [project.frame_numbers(*span)], output_spec(project, ending, options))


def _with_changes(project: Project, options: Options) -> Options:
    """A codec or a crf that `--set` or a row gives is for the file that is being written, whatever its kind."""
    keys = [key for key in ("codec", "crf") if project.direction.changes(key, project.request.output)]
    return replace(options, **{key: getattr(project.delivery, key) for key in keys if getattr(options, key) is None})


def _for_file(project: Project, ending: str, options: Options, open_project: Open = Project) -> Project:
    """Returns the project as a file needs it: a GIF has a default rate of its own, and captions keep to the sound."""
    request = project.request
    if ending == ".gif" and request.fps is None:
        request = replace(request, default_fps=gif.DEFAULT_FPS)
    if options.audio and project.direction.output(request.output).captions:
        request = replace(request, sound=True)
    return project if request is project.request else open_project(request)
