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
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Quiet = Annotated[bool, typer.Option("--quiet", help="Print nothing but errors.")]


def _request(
    script: Annotated[str | None, text("--script", "NAME|FILE", "The script to play.")] = None,
    take: Annotated[Path | None, text("--take", "FILE", "A recorded visit, in place of the script's beats.")] = None,
    assets: Annotated[Path | None, text("--assets", "DIR", "A pack, in place of the built-in one.")] = None,
    set: Annotated[list[str] | None, text("--set", "KEY=VALUE", "Change one setting. May be repeated.")] = None,
    size: Annotated[str | None, text("--size", "WxH", "The picture, in pixels.")] = None,
    viewport: Annotated[str | None, text("--viewport", "WxH", "The page, in CSS px. It decides the layout.")] = None,
    fps: Annotated[str | None, text("--fps", "RATE", "Such as 60, 24, 29.97 or 30000/1001.")] = None,
    quality: Annotated[str | None, text("--quality", "draft|standard|master", "Default size and rate.")] = None,
    duration: Annotated[str | None, text("--duration", "S", "Fit the script to this length.")] = None,
    output: Annotated[str | None, text("--output", "NAME", "One of the script's [output.NAME] tables.")] = None,
    no_grain: Annotated[bool, typer.Option("--no-grain", help="The grain's mean gain, without its noise.")] = False,
    no_overlay: Annotated[bool, typer.Option("--no-overlay", help="A clean plate: the 3D picture alone.")] = False,
    no_cursor: Annotated[bool, typer.Option("--no-cursor", help="Draw no pointer.")] = False,
) -> Any:
    from codescan_render.project import Request

    shape = size, viewport, fps, quality, duration, output
    return Request(script, take, assets, set or (), *shape, not no_grain, not no_overlay, not no_cursor)


def gathering(gather: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the options of `gather`, and hands it their result as its first argument."""
    shared = inspect.signature(gather).parameters

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(gather(**{name: given.pop(name) for name in shared}), **given)

        parameters = [*list(inspect.signature(command).parameters.values())[1:], *shared.values()]
        parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


takes_request = gathering(_request)
"""For a command whose first parameter is a `Request`."""
