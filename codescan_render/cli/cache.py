"""The commands `cache info` and `cache clear`."""

import json

import typer

from codescan_render.cli.options import Json, Quiet

cache = typer.Typer(
    help="The finished segments that renders resume from and reuse.", no_args_is_help=True, rich_markup_mode=None
)


@cache.command()
def info(as_json: Json = False) -> None:
    """Say where the cache is, and how full."""
    from codescan_render.render.cache.store import LIMIT_VARIABLE, SegmentCache
    from codescan_render.render.workers.machine import in_units

    store = SegmentCache.of_user()
    usage = store.usage()
    if as_json:
        print(json.dumps({"folder": str(store.folder), **usage._asdict(), "limit": store.limit}))
    else:
        print(f"folder    {store.folder}")
        print(f"segments  {usage.segments}")
        print(f"size      {in_units(usage.bytes)} of {in_units(store.limit)} (set by {LIMIT_VARIABLE})")


@cache.command()
def clear(as_json: Json = False, quiet: Quiet = False) -> None:
    """Empty the cache, but for the segments of a render that is running."""
    from codescan_render.render.cache.store import SegmentCache
    from codescan_render.render.workers.machine import in_units

    store = SegmentCache.of_user()
    gone, kept = store.trim(0), store.usage().segments
    if as_json:
        print(json.dumps({**gone._asdict(), "kept": kept}))
    elif not quiet:
        in_use = f" A running render is using {kept} more." if kept else ""
        print(f"Removed {gone.segments} segments, {in_units(gone.bytes)}.{in_use}")
