"""The list of commands."""

import copy
from collections.abc import Sequence
from typing import Any

import typer
from typer.core import TyperGroup

from codescan_render.cli import assets, bench, cache, check, cluster, diff, doctor, frame, init, studio, take, videos
from codescan_render.core.errors import BadInput


class _Commands(TyperGroup):
    """The program's group of commands, which checks for repeated options before it parses them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, args)
        return super().parse_args(ctx, args)


def _refuse_repeats(command: Any, arguments: Sequence[str]) -> None:
    """Refuses an option that is given twice with different values, where the parser would keep only the last."""
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    # A copy of the command, in which every option may repeat, gathers all their values.
    lenient = copy.copy(command)
    lenient.params = [copy.copy(option) for option in command.params if option.param_type_name == "option"]
    single = [option for option in lenient.params if not (option.multiple or option.is_flag or option.count)]
    for option in single:
        option.multiple = True
    given, *_ = lenient.make_parser(lenient.context_class(lenient, resilient_parsing=True)).parse_args([*arguments])
    for option in single:
        if len(values := list(dict.fromkeys(given.get(option.name, ())))) > 1:
            raise BadInput(f'{option.opts[0]} is given as both "{values[0]}" and "{values[1]}". Give it once.')


app = typer.Typer(
    cls=_Commands,
    help="Renders a scripted visit to a WebGL page as video, with no browser.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(studio.studio)
app.command()(videos.film)
app.command()(videos.shot)
app.command()(frame.frame)
app.command()(take.take)
app.command()(init.init)
app.command()(videos.review)
app.command()(diff.diff)
app.command()(check.check)
app.command()(doctor.doctor)
app.add_typer(assets.assets, name="assets")
app.add_typer(cache.cache, name="cache")
app.add_typer(cluster.cluster, name="cluster")
app.command()(bench.bench)
