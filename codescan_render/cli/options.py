"""Options that several commands share, spelled once."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer


def text(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


Device = Annotated[str, text("--device", "auto|gpu|cpu|N", "What draws. By default a GPU, if there is one.")]
NoShortcuts = Annotated[bool, typer.Option("--no-shortcuts", help="On a CPU, draw the plain way, as a GPU does.")]
Shutter = Annotated[str | None, text("--shutter", "DEGREES", "Motion blur: 180 in a master, and otherwise none.")]
Samples = Annotated[int | None, text("--samples", "N", "Instants in each frame's motion blur. By default 8.")]
Start = Annotated[str, text("--from", "S", "Start here, in seconds.")]
End = Annotated[str | None, text("--to", "S", "Stop before here.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Quiet = Annotated[bool, typer.Option("--quiet", help="Print nothing but errors.")]


def _request(
    script: Annotated[str | None, text("--script", "NAME|FILE", "The script. A --take may have none.")] = None,
    take: Annotated[Path | None, text("--take", "FILE", "A recorded visit, in place of the script's beats.")] = None,
    assets: Annotated[Path | None, text("--assets", "DIR", "A pack, in place of the built-in one.")] = None,
    set: Annotated[list[str] | None, text("--set", "KEY=VALUE", "Change one setting. May be repeated.")] = None,
    size: Annotated[str | None, text("--size", "WxH", "The picture, in pixels.")] = None,
    viewport: Annotated[str | None, text("--viewport", "WxH", "The page, in CSS px. It decides the layout.")] = None,
    fps: Annotated[str | None, text("--fps", "RATE", "Such as 60, 24, 29.97 or 30000/1001.")] = None,
    quality: Annotated[str | None, text("--quality", "draft|standard|master", "Default size, rate and blur.")] = None,
    duration: Annotated[str | None, text("--duration", "S", "Fit the script to this length.")] = None,
    output: Annotated[str | None, text("--output", "NAME", "One of the script's [output.NAME] tables.")] = None,
    no_grain: Annotated[bool, typer.Option("--no-grain", help="The grain's mean gain, without its noise.")] = False,
    no_overlay: Annotated[bool, typer.Option("--no-overlay", help="A clean plate: the 3D picture alone.")] = False,
    no_cursor: Annotated[bool, typer.Option("--no-cursor", help="Draw no pointer.")] = False,
    uncut: Annotated[bool, typer.Option("--uncut", help="The whole visit, with no cuts or titles.")] = False,
) -> Any:
    from codescan_render.project.project import Request

    shape = size, viewport, fps, quality, duration, output
    return Request(script, take, assets, set or (), *shape, not no_grain, not no_overlay, not no_cursor, uncut)


def _rendering(
    codec: Annotated[str | None, text("--codec", "h264|hevc", "For an .mp4. HEVC has ten bits.")] = None,
    crf: Annotated[int | None, text("--crf", "N", "Quality of an .mp4 or .webm: lower is better.")] = None,
    audio: Annotated[Path | None, text("--audio", "FILE", "A soundtrack.")] = None,
    audio_in: Annotated[str | None, text("--audio-in", "S", "Where in the soundtrack the film starts.")] = None,
    audio_fade: Annotated[str | None, text("--audio-fade", "S", "The length of its fade out. By default 0.5.")] = None,
    shutter: Shutter = None,
    samples: Samples = None,
    overlay_only: Annotated[bool, typer.Option("--overlay-only", help="The overlay alone, with alpha.")] = False,
    burn_in: Annotated[bool, typer.Option("--burn-in", help="Stamp the shot, time code and frame number.")] = False,
    jobs: Annotated[int | None, text("--jobs", "N", "Workers. By default one to a core, memory allowing.")] = None,
    device: Device = "auto",
    no_shortcuts: NoShortcuts = False,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Reuse no segment, and keep none.")] = False,
    scheduler: Annotated[str | None, text("--scheduler", "ADDRESS", "Draw on this Dask cluster.")] = None,
) -> dict[str, Any]:
    given = dict(locals())
    return {"cache": not given.pop("no_cache"), "shortcuts": not given.pop("no_shortcuts"), **given}


def gathering(gather: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the options of `gather`, and hands it their result as its first argument.

    A command that declares an option of the same name keeps it for itself, and `gather` then has its default.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters
        shared = {name: option for name, option in inspect.signature(gather).parameters.items() if name not in own}

        @functools.wraps(command)
        def run(*gathered: Any, **given: Any) -> None:
            command(gather(**{name: given.pop(name) for name in shared}), *gathered, **given)

        parameters = [*list(own.values())[1:], *shared.values()]
        parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


takes_request = gathering(_request)
"""Decorates a command whose first parameter is a `Request`."""
takes_rendering = gathering(_rendering)
"""Goes above `takes_request`, on a command whose second parameter is the keywords of `Reel.render`."""
