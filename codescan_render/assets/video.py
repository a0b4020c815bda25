"""Decodes any frame of a video by its number, with the same pixels whichever frames were asked for before."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain, dropwhile

import av
from av.video.frame import PictureType

from codescan_render.assets.containers import Packet
from codescan_render.assets.frame_conversion import deinterlaced, without_profile
from codescan_render.assets.timing import BROADCAST, FrameTimes, damaged, open_track
from codescan_render.core.inputs import Asset
from codescan_render.core.units import Size

_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
"""FFmpeg's own decoders drop the alpha plane of a WebM."""


class VideoDecoder(ExitStack):
    """Decodes frames in any order, on one thread. It holds the current frame and its two neighbours at most."""

    _previous: av.VideoFrame | None
    _current: av.VideoFrame | None
    _following: av.VideoFrame | None

    def __init__(self, asset: Asset, timing: FrameTimes, alpha: bool = True) -> None:
        """With `alpha` off, FFmpeg's own decoder is used, which keeps the container's side data but may drop alpha."""
        self._asset, self._timing, self._alpha = asset, timing, alpha
        self._keys, self._needed_from = timing.keys, timing.stamps[0]
        super().__init__()
        self._reopen()
        self._start(dropwhile(lambda packet: not packet.is_keyframe, self.track.packets()), self._keys[0])

    def frame(self, index: int) -> av.VideoFrame:
        """Returns the frame, deinterlaced if need be. Where a packet gives no picture, the one before it stays."""
        wanted, self._needed_from = self._timing.stamps[index], self._timing.stamps[max(index - 1, 0)]
        try:
            if not self._is_near(wanted):
                self._seek(wanted)
            frame = self._advance(wanted)
            if frame.interlaced_frame and self._previous is None and self._origin != self._keys[0]:
                self._seek(self._origin - 1)
                frame = self._advance(wanted)
            if not frame.is_corrupt:
                return deinterlaced(self._previous, frame, self._peek()) if frame.interlaced_frame else frame
        except (av.FFmpegError, EOFError):
            self._seek(self._keys[0])
        raise damaged(self._asset.path, self._timing.time_of(index))

    @property
    def pixel_aspect(self) -> Fraction:
        """The pixel aspect ratio of the latest frame, as the codec gives it. The container may override it."""
        assert self._current
        return self._pixel_aspects.get(_stamp(self._current), Fraction(1))

    def _key_for(self, stamp: int) -> int:
        return self._keys[max(bisect_right(self._keys, stamp) - 1, 0)]

    def _is_near(self, wanted: int) -> bool:
        """Whether decoding forwards reaches that timestamp at least as fast as seeking would."""
        if self._current is None:
            return self._key_for(wanted) == self._origin
        stamps, now = self._timing.stamps, _stamp(self._current)
        if wanted < now:  # A recording may start with packets that give no picture, and then its first one stands in.
            return self._previous is None and self._origin == self._keys[0]
        return self._key_for(wanted) <= stamps[min(bisect_right(stamps, now), len(stamps) - 1)]

    def _advance(self, wanted: int) -> av.VideoFrame:
        """Decodes up to the last frame whose stamp is not after `wanted`."""
        while self._current is None or _stamp(self._current) < wanted:
            following = self._peek()
            if following is None or (self._current and _stamp(following) > wanted):
                break
            self._previous, self._current, self._following = self._current, following, None
        if self._current is None:
            raise EOFError
        return self._current

    def _peek(self) -> av.VideoFrame | None:
        self._following = self._following or next(self._frames, None)
        return self._following

    def _seek(self, stamp: int) -> None:
        """Restarts decoding at the last true key frame that is not after `stamp`."""
        key = self._key_for(stamp)
        self._start(self._packets_from(key), key)
        if key == self._keys[0]:
            return
        with suppress(av.FFmpegError):
            first = self._peek()
            if first and first.pts == key and first.pict_type not in (PictureType.P, PictureType.B):
                return
        # This is only an intra-refresh recovery point. The others will be too, so always decode from the start.
        self._keys = self._keys[:1]
        self._seek(stamp)

    def _packets_from(self, key: int) -> Iterator[Packet]:
        """Seeks to the key frame with that timestamp, and returns the packets from it on."""
        # With no index, a seek may overshoot. So seek further and further back until it does not.
        lead = 0
        while True:
            from_start = self._timing.restamped or key - lead <= self._keys[0]
            if from_start:
                self._reopen()
            else:
                with suppress(av.FFmpegError):
                    self.track.container.seek(key - lead, stream=self.track.stream)
                self._codec.flush_buffers()
            packets = dropwhile(lambda p: not p.is_keyframe or p.pts is None or p.pts < key, self.track.packets())
            first = next(packets, None)
            if from_start or (first and first.pts == key):
                return chain(filter(None, [first]), packets)
            lead = max(2 * lead, round(1 / self._timing.unit))

    def _reopen(self) -> None:
        self.close()
        self.track = self.enter_context(open_track(self._asset))
        self._codec = own = self.track.stream.codec_context
        metadata = {key.lower(): value for key, value in self.track.stream.metadata.items()}
        if self._alpha and metadata.get("alpha_mode") == "1" and own.name in _ALPHA_DECODERS:
            self._codec = av.VideoCodecContext.create(_ALPHA_DECODERS[own.name], "r")  # type: ignore[assignment]
            for tag in ("colorspace", "color_range", "color_primaries", "color_trc"):
                setattr(self._codec, tag, getattr(own, tag))
        self._codec.thread_count = 1

    def _start(self, packets: Iterator[Packet], key: int) -> None:
        """Starts decoding `packets`, which begin at the key frame with that timestamp."""
        self._origin = key
        self._pixel_aspects: dict[int, Fraction] = {}
        # Frames that are stored after a key frame but shown before it may need others that were not decoded.
        start = min(key, self._timing.stamps[0]) if key == self._keys[0] else key
        self._frames = (frame for frame in self._decode(packets) if _stamp(frame) >= start)
        self._previous = self._current = self._following = None

    def _decode(self, packets: Iterator[Packet]) -> Iterator[av.VideoFrame]:
        """Yields frames in presentation order. In a broadcast stream, a damaged frame is left out."""
        forgiving = self.track.format in BROADCAST
        # Non-reference frames can be skipped on the way. HEVC would also skip some that a higher temporal layer needs.
        skips = self._codec.name == "h264" and not (forgiving or self._timing.decode_order)
        waiting: list[int] = []
        aspects: dict[int | None, Fraction] = {}
        for packet in chain(packets, [None]):
            if skips:
                passed = packet and packet.pts is not None and not packet.is_keyframe and packet.pts < self._needed_from
                self._codec.skip_frame = "NONREF" if passed else "DEFAULT"
            if self._timing.decode_order and packet and packet.pts is not None:
                heappush(waiting, packet.pts)
            with suppress(*[av.FFmpegError] * forgiving):
                frames = self._codec.decode(packet)
                # The codec tells the pixel aspect of the packet that went in, whose frame may come out later.
                latest = Fraction(self.track.stream.codec_context.sample_aspect_ratio or 1)
                aspects[packet.pts if packet else None] = latest
                for frame in frames:
                    aspect = aspects.pop(frame.pts, latest)
                    if waiting:
                        frame.pts = heappop(waiting)
                    if aspect != 1:
                        self._pixel_aspects[_stamp(frame)] = aspect
                    if frame.pts is not None and not (forgiving and frame.is_corrupt):
                        yield without_profile(frame) if self._codec.name in ("png", "apng") else frame


def later_sizes(asset: Asset, timing: FrameTimes) -> Iterator[Size]:
    """Yields the size of a few key frames, from the first quarter of a video to its end."""
    keys = timing.keys
    wanted = {keys[len(keys) * quarter // 4 - 1] for quarter in (1, 2, 3, 4)} - {keys[0]}
    if not wanted:
        return
    with open_track(asset) as track:
        codec = track.stream.codec_context
        for packet in (each for each in track.packets() if each.pts in wanted):
            with suppress(av.FFmpegError):
                yield from (Size(frame.width, frame.height) for frame in codec.decode(packet) + codec.decode(None))
            codec.flush_buffers()


def _stamp(frame: av.VideoFrame) -> int:
    return frame.pts or 0
