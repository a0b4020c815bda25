"""What file a user asked for, checked before anything is drawn."""

import os
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.inputs import Asset
from codescan_render.core.notation import QUALITIES, parse_seconds, parse_shutter
from codescan_render.encode.codecs import CONTAINERS, GIF, H264, UPLOAD_MP4, Codec, Container, Encoding
from codescan_render.encode.gif import require_gif_rate
from codescan_render.encode.sound import Soundtrack, open_soundtrack
from codescan_render.render.bit_rate import WIDEST, capped_h264
from codescan_render.render.composition import Composition
from codescan_render.render.exposure import Shutter

SHUTTER, SAMPLES = 180, 8
"""The shutter's angle, in degrees, and the samples in a frame, when motion blur is on and they are not given."""
MAX_SAMPLES = 64
AUDIO_FADE = 0.5
"""The default length of the sound's fade out, in seconds."""
MAX_JOBS = 256


@dataclass(frozen=True)
class Options:
    """How to render, as the command line spells it. None leaves a choice to the script, and then to the default."""

    codec: str | None = None
    crf: int | None = None
    audio: str | Path | None = None
    audio_in: str | float | None = None
    audio_fade: str | float | None = None
    shutter: str | float | None = None
    samples: int | None = None
    overlay_only: bool = False
    burn_in: bool = False
    jobs: int | None = None
    device: str = "auto"
    shortcuts: bool = True
    cache: bool = True
    scheduler: str | None = None


class OutputSpec(NamedTuple):
    """The options for one file, completed from the script and the defaults, and checked."""

    options: Options
    container: Container
    encoding: Encoding
    shutter: Shutter
    soundtrack: Soundtrack | None


def ending_of(out: str | Path) -> str:
    """Returns the key of `out` in CONTAINERS."""
    suffix = Path(out).suffix.lower()
    if str(out).endswith(("/", os.sep)) or (suffix not in CONTAINERS and str(out) and os.path.isdir(out)):  # noqa: PTH112
        return "/"
    if suffix not in CONTAINERS:
        files = ", ".join(ending for ending in CONTAINERS if ending != "/")
        raise BadInput(f"{out}: the name picks the format. End it with {files}, or with / for a folder of PNG files.")
    return suffix


def default_ending(composition: Composition, options: Options) -> str:
    """Returns the ending of an output that the command does not name."""
    if options.overlay_only:
        return ".mov"
    if composition.delivery.file:
        return ending_of(composition.delivery.file)
    if composition.transparent:
        return ".mov"
    codec = options.codec or composition.delivery.codec
    return next((ending for ending, container in CONTAINERS.items() if codec in container.codecs), ".mp4")


def output_spec(composition: Composition, ending: str, given: Options, *, preview: bool = False) -> OutputSpec:
    """A `preview` has no need of alpha. It shows a transparent film on its background colour."""
    container = CONTAINERS[ending]
    options = _with_script(composition, ending, given)
    kind = "a PNG sequence" if ending == "/" else f"a {ending} file"
    codec = _codec(composition, container, options, kind, composition.transparent and not preview)
    if options.crf is not None and codec.crf is None:
        raise BadInput(f"--crf: {kind} has only one quality. Leave it out, or write an .mp4 or a .webm.")
    if options.crf is not None and not 1 <= options.crf <= codec.worst_crf:
        raise BadInput(f"--crf {options.crf}: give 1 (best) to {codec.worst_crf}. For no loss at all, write an .mkv.")
    if container is GIF:
        require_gif_rate(composition.fps)
    require_jobs(options.jobs)
    if options.jobs and options.scheduler:
        raise BadInput("--jobs counts this machine's workers. With --scheduler, give it to each `cluster join`.")
    if options.audio and not container.sound:
        raise BadInput(f"--audio: {kind} has no sound. Write an .mp4, .mov, .webm or .mkv.")
    width, height = composition.size
    if codec is H264 and width <= min(height, WIDEST):
        # An upright or square film is for social sites. Naming a quality asks for it at whatever rate it takes.
        container, frames = UPLOAD_MP4, len(composition.frame_numbers())
        codec = H264 if options.crf else capped_h264(frames, composition.fps, composition.cut_starts)
    encoding = Encoding(codec, composition.size, composition.fps, options.crf or codec.crf)
    shutter = shutter_for(composition, options)
    return OutputSpec(options, container, encoding, shutter, _soundtrack(composition, options))


def require_jobs(jobs: int | None) -> None:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise BadInput(f"--jobs {jobs}: give from 1 to {MAX_JOBS} workers.")


def shutter_for(composition: Composition, options: Options) -> Shutter:
    """Naming either the angle or the samples turns motion blur on. An angle of 0 alone, or one sample, turns it off."""
    angle = composition.delivery.shutter if options.shutter is None else options.shutter
    samples = composition.delivery.samples if options.samples is None else options.samples
    if samples is not None and not 1 <= samples <= MAX_SAMPLES:
        raise BadInput(f"--samples {samples}: give from 1 to {MAX_SAMPLES}.")
    if angle is None and samples is None and not QUALITIES[composition.quality].motion_blur:
        return Shutter()
    degrees = parse_shutter(SHUTTER if angle is None else angle, "--shutter")
    samples = samples or (SAMPLES if degrees else 1)
    return Shutter(degrees if samples > 1 else Fraction(0), samples)


def _with_script(composition: Composition, ending: str, given: Options) -> Options:
    """A script's codec and quality are for its own kind of file, and its sound is for any kind that has sound."""
    said: dict[str, Any] = {field.name: getattr(composition.delivery, field.name, None) for field in fields(Options)}
    if ending != default_ending(composition, Options()) or given.overlay_only:
        said["codec"] = said["crf"] = None
    if given.overlay_only or not CONTAINERS[ending].sound:
        said["audio"] = None
    if not (given.audio or said["audio"]) and (given.audio_in is not None or given.audio_fade is not None):
        raise BadInput("--audio-in and --audio-fade need a soundtrack. Give --audio FILE.")
    return replace(given, **{name: value for name, value in said.items() if getattr(given, name) is None})


def _codec(composition: Composition, container: Container, options: Options, kind: str, transparent: bool) -> Codec:
    name = options.codec or next(iter(container.codecs))
    if name not in container.codecs:
        raise BadInput(f'--codec "{name}": not a codec of {kind}. {suggest(name, container.codecs)}')
    if not (options.overlay_only or transparent):
        return container.codecs[name]
    if options.overlay_only and not composition.overlay:
        raise BadInput("--overlay-only and --no-overlay leave nothing to draw. Render them one at a time.")
    if not container.alpha_codec:
        asked = "--overlay-only" if options.overlay_only else "The background is transparent"
        raise BadInput(f"{asked}: {kind} has no alpha. Write a .mov, or a folder of PNG files (DIR/).")
    return container.alpha_codec


def _soundtrack(composition: Composition, options: Options) -> Soundtrack | None:
    if not options.audio:
        return None
    start = parse_seconds(options.audio_in or 0, "--audio-in")
    fade = parse_seconds(AUDIO_FADE if options.audio_fade is None else options.audio_fade, "--audio-fade")
    track = open_soundtrack(Asset.at(Path(options.audio)), start, fade)
    if not composition.loop:
        return track
    return track.looping(len(composition.frame_numbers()) / composition.fps, composition.loop)
