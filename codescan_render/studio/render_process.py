"""The process that renders a film for the page.

It is sent a `FilmCommand`, and answers with a line of JSON at each step. When its input closes, because the render is
cancelled or the studio has gone, it stops as it would for Ctrl-C.
"""

import _thread
import json
import os
import pickle
import signal
import threading
import time
import traceback
from contextlib import suppress
from typing import IO, Any

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.render.workers.child import take_pipes
from codescan_render.studio.pictures import lower_priority

CANCEL_SECONDS = 5
"""How long a cancelled render has to clear up before it is cut short."""


def stop_when_closed(requests: IO[bytes]) -> None:
    requests.read()
    _thread.interrupt_main()
    time.sleep(CANCEL_SECONDS)
    os._exit(1)


def main() -> None:
    requests, answers = take_pipes()
    from codescan_render.api import render_batch

    def report(**status: object) -> None:
        with suppress(OSError):
            answers.write(f"{json.dumps(status)}\n".encode())
            answers.flush()

    def progress(now: Any) -> None:
        report(done=now.drawn + now.reused, total=now.total)

    lower_priority()
    request, out, each, start, end, options = pickle.load(requests)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=stop_when_closed, args=(requests,), daemon=True).start()
        files = render_batch(request, out, (), each, start, end, progress, options)
        report(state="done", files=[str(rendered.file) for rendered in files])
    except (BadInput, RenderFailed, OSError) as error:
        report(state="failed", message=str(error))
    except KeyboardInterrupt:
        report(state="cancelled")
    except Exception:
        traceback.print_exc()
    # An ordinary exit would wait for the lock that the listening thread holds on its pipe.
    os._exit(0)


if __name__ == "__main__":
    main()
