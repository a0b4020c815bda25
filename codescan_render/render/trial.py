"""Runs the probes on one device, and draws every film's known frames on it.

It runs as a process of its own, since a bad driver can crash or hang. Its argument is the device's number, and the
last line that it prints is its `TrialResult`, as JSON.
"""

import faulthandler
import json
import sys
import time

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.protocol.registry import film_named
from codescan_render.render.frame_renderer import FrameRenderer
from codescan_render.render.known_frames import LIMIT, known_films, known_frames
from codescan_render.render.trial_results import TRIAL_SECONDS, TrialResult


def trial(device: int) -> TrialResult:
    from codescan_render.gl.platform.context import Context
    from codescan_render.gl.probes import failed_probe

    with Context(device) as context:
        driver = context.driver
        if fault := failed_probe():
            return TrialResult(fault)
        context.check()
    seconds = []
    for film in known_films():
        with FrameRenderer(film_named(film).renderer, driver) as renderer:
            for frame in known_frames(film):
                if (deviation := frame.deviation(frame.draw(renderer))).exceeds(LIMIT):
                    name = frame.picture.stem
                    return TrialResult(
                        f'it draws the "{name}" of {film} wrongly, by up to {deviation.worst:.0f} levels'
                    )
                if len(frame.samples) == 1:
                    # The first drawing compiled the shaders and loaded the textures.
                    start = time.perf_counter()
                    frame.draw(renderer)
                    seconds.append(time.perf_counter() - start)
    return TrialResult(None, len(seconds) / sum(seconds)) if seconds else TrialResult("the package has no known frames")


if __name__ == "__main__":
    # A trial that hangs ends itself, since its parent may be dead, or on Windows may reach only a launcher.
    faulthandler.dump_traceback_later(TRIAL_SECONDS, exit=True)
    try:
        result = trial(int(sys.argv[1]))
    except (BadInput, RenderFailed, OSError) as error:
        result = TrialResult(" ".join(str(error).split()).rstrip("."))
    print(f"\n{json.dumps(result)}")
