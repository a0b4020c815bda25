"""A pool on a Dask cluster. Each Dask worker keeps a `LocalPool` of its own, over its own copy of the files."""

import functools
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

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.core.inputs import Asset
from codescan_render.render.cache.keys import CODE, SHORTCUTS, renderer_identity
from codescan_render.render.workers.cluster_key import NO_DASK, key_file, load_key
from codescan_render.render.workers.jobs import PackedJob
from codescan_render.render.workers.pool import LocalPool, WorkerDied

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

try:
    import dask.config
    import distributed
except ImportError:
    raise BadInput(NO_DASK) from None

CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 60
"""How long a render waits on a scheduler that has no workers."""
SPARE_PLACES = 16
"""The number of segments that are queued beyond the workers' capacity, for workers that join later."""


class RenderSession:
    """A token for one render. Dask drops it when the render ends or its client dies, and workers then clean up."""

    def __init__(self, identity: Mapping[str, str]) -> None:
        self.identity = identity


class Upload:
    """The contents of one asset, which a worker is sent the first time that it draws a frame which shows it."""

    def __init__(self, name: str, digest: str, data: bytes) -> None:
        self.name, self.digest, self.data = name, digest, data


def connect(address: str) -> distributed.Client:
    """Connects to a scheduler. A tls:// address uses the cluster's key, or else the one in Dask's own settings."""
    # Dask would log a traceback for each failure that is reported here in a line.
    for logger in "distributed", "distributed.client":
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    secure, key = address.startswith("tls://"), key_file()
    ours = secure and (key.exists() or not dask.config.get("distributed.comm.tls.ca-file"))
    security = load_key(key) if ours else None
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, security=security)
    except (OSError, ValueError, RuntimeError):
        if ours:
            raise BadInput(f"{address}: no Dask scheduler answers there to the key in {key}.") from None
        hint = "" if secure else " The address of one that `cluster serve` runs starts with tls://."
        raise BadInput(f"{address}: no Dask scheduler answers there.{hint}") from None


class ClusterPool:
    def __init__(self, address: str, identity: Mapping[str, str]) -> None:
        self._client = connect(address)
        self._address, self._closed = address, False
        self._uploads: dict[str, distributed.Future[Upload]] = {}
        self._uploads_lock = threading.Lock()
        try:
            self._await_workers()
            self.places = 2 * sum(self._client.nthreads().values()) + SPARE_PLACES
            self._session = self._client.submit(RenderSession, identity, key=_key("session"))
        except BaseException:
            self.close()
            raise

    def draw(self, job: PackedJob, path: Path, drew: Callable[[], object]) -> None:
        uploads = [self._upload(asset) for asset in job.assets]
        try:
            segment = self._client.submit(_draw, self._session, job.data, *uploads, key=_key("segment"))
            while not segment.done():
                try:
                    segment.exception(timeout=2)
                except TimeoutError:
                    self._await_workers()
            data = segment.result()
        except distributed.KilledWorker:
            raise WorkerDied("its Dask worker was lost", "That machine's log may say why.") from None
        except (BadInput, RenderFailed, WorkerDied):
            raise
        except (Exception, CancelledError) as error:
            cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise RenderFailed(f"--scheduler {self._address}: the cluster failed ({cause}).") from None
        path.write_bytes(data)

    def _upload(self, asset: Asset) -> "distributed.Future[Upload]":
        with self._uploads_lock, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            if asset.digest not in self._uploads:
                # A task and not scattered data, so that the scheduler can send it again when its only holder dies.
                contents = asset.path.name, asset.digest, asset.read()
                self._uploads[asset.digest] = self._client.submit(Upload, *contents, key=_key("upload"))
            return self._uploads[asset.digest]

    def _await_workers(self) -> None:
        deadline = time.monotonic() + NO_WORKERS_SECONDS
        while self._closed or not self._client.nthreads():
            if self._closed or time.monotonic() > deadline:
                raise RenderFailed(f"--scheduler {self._address}: it has no workers. Add one with `cluster join`.")
            time.sleep(0.2)

    def close(self) -> None:
        self._closed = True
        self._client.close()


def _key(kind: str) -> str:
    return f"{kind}-{uuid.uuid4().hex}"


# The rest runs on the workers.

_pools: "weakref.WeakKeyDictionary[RenderSession, tuple[LocalPool, Path]]" = weakref.WeakKeyDictionary()
_pools_lock = threading.Lock()


@functools.cache
def local_drivers() -> "list[Driver]":
    """Lists this machine's devices once, so that the main thread can do it: macOS opens a window on no other."""
    from codescan_render.gl.platform.context import drivers

    return drivers()


def _matching_driver(wanted: Mapping[str, str]) -> "Driver":
    """Returns the device whose `renderer_identity` is the client's, or raises RenderFailed with the difference."""
    from codescan_render.gl.platform.context import choose

    found = [driver._replace(plain=wanted[SHORTCUTS] == "off") for driver in local_drivers()]
    if driver := next((one for one in found if renderer_identity(one) == wanted), None):
        return driver
    own = renderer_identity(choose(found, "auto"))
    name = next(name for name in (*wanted, *own) if own.get(name) != wanted.get(name))
    cause = f'its {name} is "{own.get(name)}", and the render\'s is "{wanted.get(name)}"'
    raise RenderFailed(f"The worker at {distributed.get_worker().address} is refused: {cause}.")


def _draw(session: RenderSession, job: bytes, *uploads: Upload) -> bytes:
    with _pools_lock:
        if session not in _pools:
            _pools[session] = _set_up(session)
        pool, folder = _pools[session]
        copies = tuple(_copy_of(upload, folder) for upload in uploads)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        pool.draw(PackedJob(job, copies), segment := Path(scratch, "segment"), lambda: None)
        return segment.read_bytes()


def _copy_of(upload: Upload, folder: Path) -> Asset:
    path = folder / upload.digest / upload.name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(upload.data)
    copy = Asset.at(path)
    if copy.digest != upload.digest:
        raise RenderFailed(f"{upload.name}: the copy at {distributed.get_worker().address} is not the render's file.")
    return copy


def _set_up(session: RenderSession) -> tuple[LocalPool, Path]:
    worker, driver = distributed.get_worker(), _matching_driver(session.identity)
    folder = Path(tempfile.mkdtemp(prefix="codescan-render-", dir=worker.local_directory))
    weakref.finalize(session, shutil.rmtree, folder, ignore_errors=True)
    pool = LocalPool(driver, session.identity[CODE], worker.state.nthreads)
    weakref.finalize(session, pool.close)
    return pool, folder
