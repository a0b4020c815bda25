"""The list of commands."""

import typer

from codescan_render.cli import (
    assets,
    bench,
    cache,
    check,
    cluster,
    diff,
    doctor,
    film,
    frame,
    init,
    review,
    shot,
    studio,
    take,
)
from codescan_render.cli.repeated_options import Commands

app = typer.Typer(
    cls=Commands,
    help="Renders a scripted visit to a WebGL page as video, with no browser.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(studio.studio)
app.command()(film.film)
app.command()(shot.shot)
app.command()(frame.frame)
app.command()(take.take)
app.command()(init.init)
app.command()(review.review)
app.command()(diff.diff)
app.command()(check.check)
app.command()(doctor.doctor)
app.add_typer(assets.assets, name="assets")
app.add_typer(cache.cache, name="cache")
app.add_typer(cluster.cluster, name="cluster")
app.command()(bench.bench)
