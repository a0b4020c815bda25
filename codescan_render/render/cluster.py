"""A crew on a Dask cluster. Each Dask worker keeps a `LocalCrew` of its own, over its own copy of the files."""

import logging
import shutil
import tempfile
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from pathlib import Path
from typing import TYPE_CHECKING

from codescan_render.errors import BadInput, RenderFailed
from codescan_render.render import burn_in
from codescan_render.render.crew import LocalCrew, WorkerDied
from codescan_render.render.segments import renderer_identity
from codescan_render.render.sources import copy_of, packed, source_files, unpacked
from codescan_render.render.worker import Brief

if TYPE_CHECKING:
    from codescan_render.gl.context import Driver

try:
    import dask.config
    import distributed
except ImportError:
    raise BadInput("--scheduler needs Dask. Install it: pip install 'codescan-render[cluster]'") from None

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 60
"""How long a render waits on a scheduler that has no workers."""
SPARE_PLACES = 16
"""Segments offered beyond what the workers can take, for those that join later."""


class Parcel:
    """What each worker is sent once. Dask drops it when the render ends or its client dies."""

    def __init__(self, brief: bytes, files: Mapping[str, bytes], identity: Mapping[str, str]) -> None:
        self.brief, self.files, self.identity = brief, files, identity


class ClusterCrew:
    def __init__(self, address: str, brief: Brief, identity: Mapping[str, str]) -> None:
        # Dask would log a traceback for each failure that is reported here in a line.
        for logger in "distributed", "distributed.client":
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise BadInput(f"--scheduler {address}: no Dask scheduler answers there.") from None
        self._address, self._closed = address, False
        try:
            self._await_workers()
            for worker, refusal in self._client.run(_refusal, identity, on_error="return").items():
                if refusal:
                    raise RenderFailed(f"The worker at {worker} is refused: {refusal}")
            self.places = 2 * sum(self._client.nthreads().values()) + SPARE_PLACES
            files = {str(path): path.read_bytes() for path in (*source_files(brief.recipe), burn_in.FONT)}
            # A task and not scattered data, so that the scheduler can send it again when its only holder dies.
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
                self._parcel = self._client.submit(Parcel, packed(brief), files, identity, key=_key("parcel"))
        except BaseException:
            self.close()
            raise

    def draw(self, exposures: bytes, path: Path, drew: Callable[[], object]) -> None:
        try:
            segment = self._client.submit(_draw, self._parcel, exposures, key=_key("segment"))
            while not segment.done():
                try:
                    segment.exception(timeout=2)
                except TimeoutError:
                    self._await_workers()
            data = segment.result()
        except distributed.KilledWorker:
            raise WorkerDied("its Dask worker was lost") from None
        except (BadInput, RenderFailed, WorkerDied):
            raise
        except (Exception, CancelledError) as error:
            cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise RenderFailed(f"--scheduler {self._address}: the cluster failed ({cause}).") from None
        path.write_bytes(data)

    def _await_workers(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._closed or not self._client.nthreads():
            if self._closed or time.monotonic() > deadline:
                raise RenderFailed(f"--scheduler {self._address}: it has no workers. Start one: dask worker ADDRESS")
            time.sleep(0.2)

    def close(self) -> None:
        self._closed = True
        self._client.close()


def _key(kind: str) -> str:
    return f"{kind}-{uuid.uuid4().hex}"


# The rest runs on the workers.

_sites: "weakref.WeakKeyDictionary[Parcel, tuple[LocalCrew, Path]]" = weakref.WeakKeyDictionary()
_sites_lock = threading.Lock()


def _matching_driver(wanted: Mapping[str, str]) -> "Driver":
    """The device on which this machine draws as the client does. Raises if there is none."""
    from codescan_render.gl.context import choose, drivers

    found = drivers()
    driver = next((one for one in found if renderer_identity(one) == wanted), None)
    if driver is None:
        own = renderer_identity(choose(found, "auto"))
        name = next(name for name in (*wanted, *own) if own.get(name) != wanted.get(name))
        raise RenderFailed(f'its {name} is "{own.get(name)}", and the render\'s is "{wanted.get(name)}".')
    return driver


def _refusal(wanted: Mapping[str, str]) -> str | None:
    try:
        _matching_driver(wanted)
    except RenderFailed as error:
        return str(error)
    return None


def _draw(parcel: Parcel, exposures: bytes) -> bytes:
    with _sites_lock:
        if parcel not in _sites:
            _sites[parcel] = _set_up(parcel)
        crew, folder = _sites[parcel]
    with tempfile.NamedTemporaryFile(dir=folder) as segment:
        crew.draw(exposures, Path(segment.name), lambda: None)
        return Path(segment.name).read_bytes()


def _set_up(parcel: Parcel) -> tuple[LocalCrew, Path]:
    worker = distributed.get_worker()
    try:
        driver = _matching_driver(parcel.identity)
    except RenderFailed as error:
        raise RenderFailed(f"The worker at {worker.address} is refused: {error}") from None
    folder = Path(tempfile.mkdtemp(prefix="codescan-render-", dir=worker.local_directory))
    weakref.finalize(parcel, shutil.rmtree, folder, ignore_errors=True)
    for name, data in parcel.files.items():
        copy_of(name, folder).parent.mkdir(parents=True, exist_ok=True)
        copy_of(name, folder).write_bytes(data)
    brief = unpacked(parcel.brief, Path("/"))._replace(driver=driver)
    crew = LocalCrew(packed(brief), worker.state.nthreads, root=folder)
    weakref.finalize(parcel, crew.close)
    return crew, folder
