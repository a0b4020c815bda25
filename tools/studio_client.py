"""Starts a real studio, and talks to it as its page does. The latency benchmark and the tests use this."""

import json
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
import urllib3

PATIENCE_SECONDS = 120


def interpreters(pid: int) -> list[psutil.Process]:
    """Returns a Python process and those that it has started, without the launchers that Windows puts before each."""
    first, found = psutil.Process(pid), {}
    for process in first, *first.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found[process.pid] = process, process.ppid(), process.cmdline()[1:]
    launched = [(parent, arguments) for _, parent, arguments in found.values()]
    return [
        process for process, _, arguments in found.values() if arguments and (process.pid, arguments) not in launched
    ]


class StudioClient:
    def __init__(self, folder: Path, *options: str, program: Sequence[str] = ("-m", "codescan_render")) -> None:
        command = [sys.executable, *program, "studio", "--no-open", "--json", *options]
        # A shell starts its background jobs with Ctrl-C ignored, and the studio would inherit that.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, creationflags=group)
        signal.signal(signal.SIGINT, before)
        self.address = json.loads(self.process.stdout.readline())["address"]
        self.http = urllib3.PoolManager(retries=False, timeout=PATIENCE_SECONDS, maxsize=2)
        self.latest: dict[str, Any] = {}
        """The latest news on each topic."""
        self._arrived = threading.Condition()
        threading.Thread(target=self._listen, daemon=True).start()
        self.until(lambda: "state" in self.latest and "segments" in self.latest)

    @property
    def film(self) -> dict[str, Any]:
        return self.latest["state"]["film"]

    def post(self, path: str, **message: Any) -> urllib3.BaseHTTPResponse:
        return self.http.request("POST", self.address + path, json=message)

    def until(self, condition: Callable[[], object]) -> None:
        """Waits for news that makes `condition` true."""
        with self._arrived:
            if not self._arrived.wait_for(condition, PATIENCE_SECONDS):
                raise TimeoutError(f"The studio did not get there. Its problem is: {self.latest['state']['problem']}")

    def processes(self) -> list[psutil.Process]:
        """Returns the server and all that it has started."""
        return interpreters(self.process.pid)

    def stop(self) -> int:
        """Presses Ctrl-C, and returns the exit status. Windows can send only Ctrl-Break to a single program."""
        self.process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
        return self.process.wait(PATIENCE_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            try:
                self.stop()
            finally:
                self.process.kill()

    def _listen(self) -> None:
        events = self.http.request("GET", f"{self.address}events", preload_content=False, timeout=None)
        with suppress(urllib3.exceptions.HTTPError):
            for line in events:
                field, _, value = line.decode().strip().partition(": ")
                if field == "event":
                    topic = value
                elif field == "data":
                    with self._arrived:
                        self.latest[topic] = json.loads(value)
                        self._arrived.notify_all()
