"""A scene's pack, which has `model.glb`, and in `screens/` a picture for each screen under that screen's name."""

from collections.abc import Iterator
from pathlib import Path

from codescan_render.assets.model_files import side_files
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.films.scene.settings import Screen, Settings
from codescan_render.films.scene.staging import ModelFiles, Staged, staged
from codescan_render.protocol.content import ContentItem
from codescan_render.protocol.film import PackReport

BUILT_IN = Path(__file__).parent / "pack"
MODEL = "model.glb"


def open_scene(settings: Settings, pack: Path, inputs: Inputs) -> tuple[ModelFiles, Staged]:
    path = settings.model or pack / MODEL
    asset = inputs.asset(path)
    files = ModelFiles(asset, side_files(asset, inputs), settings.animations)
    return files, inputs.load(lambda _: staged(files), path)


def _pictures(settings: Settings, pack: Path) -> dict[str, Path]:
    """Returns the pack's pictures that are shown, by the names of their screens."""
    found = {} if settings.model else {path.stem: path for path in sorted(pack.glob("screens/[!.]*"))}
    return {name: path for name, path in found.items() if not settings.screens.get(name, Screen()).file}


def screens_of(settings: Settings, pack: Path) -> dict[str, Screen]:
    """Returns the script's screens, with the pack's pictures on those of its own model that have none."""
    stock = _pictures(settings, pack).items()
    return settings.screens | {n: settings.screens.get(n, Screen()).model_copy(update={"file": p}) for n, p in stock}


def content(settings: Settings, pack: Path) -> Iterator[ContentItem]:
    yield from (ContentItem(f"words.{key}", "copy", text) for key, text in settings.words if text)
    yield from (ContentItem(f"screens.{name}", "picture", path) for name, path in _pictures(settings, pack).items())


def survey(pack: Path) -> PackReport:
    """Returns what `assets check` reports of the pack."""
    try:
        model = open_scene(Settings(), pack, Inputs())[1]
    except BadInput as error:
        return PackReport({}, [str(error)])
    screens = list(_pictures(Settings(), pack))
    unknown = [name for name in screens if name not in model.nodes and name not in model.materials]
    problems = [f'{pack / MODEL} has no node or material "{name}" for its picture in screens/.' for name in unknown]
    return PackReport({**model.original.summary(), "screens": screens}, problems)
