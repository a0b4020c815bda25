"""Opens a file's video track, and reads the presentation time of each of its frames."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, dropwhile
from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer
from av.stream import Disposition

from codescan_render.assets.containers import Packet, default_stream, demux, format_name, open_container
from codescan_render.assets.truncation import is_truncated
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MAX_TEXTURE_SIDE

_ANIMATED = "gif", "apng"
_UNSTAMPED = "mpeg", "h264", "hevc", "m4v", "mpegvideo", "obu"
"""An MPEG program stream has timestamps on only some of its frames, and an elementary stream has none."""
BROADCAST = "mpegts", "wtv", *_UNSTAMPED
"""Files in these formats may start or stop anywhere, be joined end to end, and have lost packets."""
_IDR_UNITS = {"h264": re.compile(rb"\0\0\x01[\x25\x45\x65]"), "hevc": re.compile(rb"\0\0\x01[\x26\x28]")}
"""The start code and header of a NAL unit of an IDR picture, which no later frame refers back past."""
_LONGEST_GAP = 10
"""In a broadcast stream, a jump of more seconds than this is a join between two recordings."""


@dataclass(frozen=True)
class FrameTimes:
    """When a video's frames are shown. A stamp is a presentation timestamp, and counts `unit` seconds."""

    unit: Fraction
    stamps: Sequence[int]
    """The stamp of every frame that is shown, ascending."""
    keys: Sequence[int]
    """The stamp of every key frame, ascending. The first may be hidden by an edit list."""
    length: Fraction
    """The seconds from the start of the first frame to the end of the last."""
    period: Fraction | None
    """The seconds from each frame to the next, if that is constant."""
    summed: Fraction | None = None
    """The sum of an MP4's frame durations, where the page loops it. At a variable rate this may miss `length`."""
    restamped: bool = False
    """Whether some stamps are not the file's own, so that a frame can be found only by reading from the start."""
    decode_order: bool = False
    """Whether the file's stamps are in decoding order. Frames are then given them as they leave the decoder."""

    def __len__(self) -> int:
        return len(self.stamps)

    def index_at(self, clock: Fraction) -> int:
        """Returns the last frame that starts no later than `clock`, in seconds from the first."""
        if self.period:
            return min(clock // self.period, len(self) - 1)
        return bisect_right(self.stamps, self.stamps[0] + clock // self.unit) - 1

    def time_of(self, index: int) -> Fraction:
        """Returns the seconds from the start of the first frame to the start of this one."""
        return index * self.period if self.period else (self.stamps[index] - self.stamps[0]) * self.unit

    @staticmethod
    def from_delays(delays: Sequence[int], unit: Fraction) -> "FrameTimes":
        """Returns the timing of an animated picture whose frames have these delays."""
        *stamps, end = accumulate((_as_browsers_wait(delay, unit) for delay in delays), initial=0)
        return _timing(unit, stamps, [0], end, None)


class VideoTrack:
    """The video track of an open container. It repairs timestamps that are missing or that jump."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self.container, self.stream, self.format = container, stream, format_name(container)
        self.unit = Fraction(stream.time_base or 1)
        self.restamped = self.format in (*_UNSTAMPED, *_ANIMATED)
        """Whether any timestamp so far was made up from the packets before it."""

    def packets(self) -> Iterator[Packet]:
        """Yields the packets from the container's current position, each with its repaired timestamp as `pts`."""
        following = shift = 0
        latest: int | None = None
        step = max(1, round(1 / (self.stream.guessed_rate or 25) / self.unit))
        for packet in demux(self.container, self.stream):
            if not packet.size:
                continue
            own = packet.dts if packet.pts is None else packet.pts
            if self.format in _ANIMATED:
                packet.pts, packet.duration = following, _as_browsers_wait(packet.duration or 0, self.unit)
            elif self.format in _UNSTAMPED:
                packet.pts, packet.duration = following, packet.duration or step
            elif own is not None:
                if self.format in BROADCAST and packet.dts is not None:
                    if latest is not None and not 0 <= packet.dts - latest <= _LONGEST_GAP / self.unit:
                        shift, self.restamped = following - own, True
                    latest = packet.dts
                packet.pts = own + shift
            if packet.pts is not None:
                following = max(following, packet.pts + (packet.duration or step))
            yield packet

    def stamped_in_decode_order(self, stamps: list[int]) -> bool:
        """Whether the codec reorders frames but these timestamps, listed in the file's order, only count upwards."""
        codec = self.stream.codec_context
        has_idr = codec.name in _IDR_UNITS
        if self.format in _UNSTAMPED or (self.format == "avi" and codec.name == "mpeg4"):
            return has_idr or codec.has_b_frames
        return has_idr and codec.has_b_frames and self.format not in BROADCAST and stamps == sorted(stamps)


@contextmanager
def open_track(asset: Asset) -> Iterator[VideoTrack]:
    """Opens the default video track. Any failure of FFmpeg's within the block becomes `BadInput`."""
    path = asset.path
    with ExitStack() as opened:
        try:
            container = opened.enter_context(open_container(asset))
        except (av.FFmpegError, OSError):
            with asset.open() as file:
                if file.read(8)[4:] == b"ftyp":
                    raise damaged(path) from None
            raise BadInput(f"{path}: not a video or a picture. Use MP4, MOV, WebM, GIF, PNG, JPEG or SVG.") from None
        streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
        # An animated AVIF holds a still of its first frame as well.
        stream = default_stream([s for s in streams if s.frames != 1] or streams)
        if stream is None:
            sound = ", only sound" if container.streams.audio else ""
            raise BadInput(f"{path}: there is no video in this file{sound}.")
        if not stream.codec_context:
            raise BadInput(f"{path}: its video codec cannot be read. Export it as H.264, HEVC, ProRes or VP9.")
        if max(stream.width, stream.height) > MAX_TEXTURE_SIDE:
            raise BadInput(f"{path}: the video is too large. The limit is {MAX_TEXTURE_SIDE} px a side.")
        try:
            yield VideoTrack(container, stream)
        except av.FFmpegError:
            raise damaged(path) from None


def read_timing(asset: Asset) -> FrameTimes:
    """Reads every packet without decoding it. Refuses a file that is cut short or whose NAL units are broken."""
    durations: dict[int, int] = {}
    keys: dict[int, bool] = {}  # For each key frame's stamp, whether it is an IDR picture.
    with open_track(asset) as track:
        stream, codec = track.stream, track.stream.codec_context.name
        annex_b = BitStreamFilterContext(f"{codec}_mp4toannexb", stream) if codec in _IDR_UNITS else None
        for packet in track.packets():
            if packet.is_corrupt and track.format in _ANIMATED:
                raise damaged(asset.path)
            units = _nal_units(packet, annex_b, stream) if annex_b else None
            if packet.pts is None:  # This is the second field of a frame.
                continue
            if packet.is_keyframe:
                keys[packet.pts] = bool(units and _IDR_UNITS[codec].search(units))
            if keys and not packet.is_discard:
                durations[packet.pts] = packet.duration or 0
        if not durations or is_truncated(asset, track.container, stream):
            raise damaged(asset.path)
        first_key, decode_order = min(keys), track.stamped_in_decode_order(list(durations))
        start = first_key if min(durations) >= first_key else _first_decodable(asset, first_key)
        stamps = sorted(stamp for stamp in durations if stamp >= start)
        if not stamps:
            raise damaged(asset.path)
        last, summed = durations[stamps[-1]], None
        if track.format == "mov":
            # An MP4's durations are in decoding order, so the last frame shown may carry the pause of another.
            either = last, durations[next(reversed(durations))]
            room = (stream.start_time or 0) + (stream.duration or 0) - stamps[-1]
            last = min(room, max(either)) if room > 0 else min(either)
            summed = sum(durations[stamp] for stamp in stamps) * track.unit
        # With stamps in decoding order, frames can be counted only from an IDR picture.
        usable = sorted(key for key, idr in keys.items() if idr or not decode_order or key == first_key)
        rounded_rate = stream.guessed_rate if track.unit == Fraction(1, 1000) and track.format != "mov" else None
        timing = _timing(track.unit, stamps, usable, stamps[-1] + last, rounded_rate)
        return replace(timing, summed=summed, restamped=track.restamped, decode_order=decode_order)


def _first_decodable(asset: Asset, key: int) -> int:
    """Returns the stamp of the first frame that decodes. Those shown before the first key frame may need lost ones."""
    with open_track(asset) as track, suppress(av.FFmpegError):
        packets = dropwhile(lambda packet: not packet.is_keyframe, track.packets())
        for frame in (frame for packet in packets for frame in track.stream.codec_context.decode(packet)):
            return key if frame.pts is None or frame.is_corrupt else min(frame.pts, key)
    return key


def _nal_units(packet: Packet, annex_b: BitStreamFilterContext, stream: av.VideoStream) -> memoryview | None:
    """Returns an H.264 or HEVC packet's units with start codes. Raises `av.FFmpegError` if their lengths are wrong."""
    with suppress(av.InvalidDataError):
        for converted in annex_b.filter(av.Packet(bytes(packet))):  # The filter empties the packet that it is given.
            if converted.size:
                return memoryview(converted)
    # The filter also rejects a packet that is merely padded, so the decoder has the last word.
    stream.codec_context.decode(packet)
    return None


def damaged(path: Path, time: Fraction | None = None) -> BadInput:
    """Returns the error for a video that is not whole, or that cannot be decoded at `time`, in seconds."""
    cause = "cut short or damaged" if time is None else f"damaged near {float(time):.2f} s"
    return BadInput(f"{path}: the video is {cause}. Copy or export it again.")


def _as_browsers_wait(delay: int, unit: Fraction) -> int:
    """Browsers show a frame of an animated picture for 100 ms if it asks for 10 ms or less."""
    return delay if delay * unit > Fraction(1, 100) else round(Fraction(1, 10) / unit)


def _timing(unit: Fraction, stamps: list[int], keys: list[int], end: int, rounded_rate: Fraction | None) -> FrameTimes:
    """Finds the period and length of these stamps. `rounded_rate` is the rate of a file that rounds its stamps."""
    first, count = stamps[0], len(stamps)
    if end <= stamps[-1]:
        end = stamps[-1] + (stamps[-1] - stamps[-2] if count > 1 else 1)
    step = (stamps[1] if count > 1 else end) - first
    period = step * unit if stamps == list(range(first, first + count * step, step)) else None
    length = (end - first) * unit
    if rounded_rate:
        # Matroska and FLV round stamps to milliseconds. Taken at their word, 30 fps would skip every third frame.
        spacing = float(1 / rounded_rate / unit)
        # The end is a rounded stamp and a duration cut short, so it can be out by more than one.
        if all(abs(stamp - first - i * spacing) < 2 for i, stamp in enumerate([*stamps, end])):
            period = 1 / Fraction(rounded_rate)
            length = count * period
    return FrameTimes(unit, array("q", stamps), array("q", keys), length, period)
