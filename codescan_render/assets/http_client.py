"""Downloads single files over HTTP. urllib3 does the retries, and the environment names the proxies."""

import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError, ProtocolError, ProxyError, ReadTimeoutError, SSLError

from codescan_render.core.limits import MAX_MODEL_BYTES

TIMEOUT = 15.0
"""The seconds of silence that end an attempt."""
DEADLINE = 1800.0
"""The seconds that an attempt may take, however steadily bytes trickle in."""
RETRY = urllib3.Retry(
    total=2,
    other=0,
    backoff_factor=1.0,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    raise_on_status=False,
    respect_retry_after_header=False,
)
"""A bad certificate counts as "other", and a server's Retry-After could ask for hours."""
MAX_REDIRECTS = 10
MAX_BYTES = MAX_MODEL_BYTES

Report = Callable[[int, int | None], None]
"""A callback that takes the count of bytes received, and the file's size if the server gave one."""


class DownloadFailed(Exception):
    """The message is the cause alone, with no address and no full stop."""


class Downloader:
    """Downloads a run of files. Once the server cannot be reached, there are no retries until it answers again."""

    _reachable = True

    def save(self, url: str, path: Path, report: Report) -> None:
        retries, redirects = RETRY if self._reachable else RETRY.new(total=0), 0
        try:
            # Redirects are followed here, since each address may need another proxy.
            while redirects <= MAX_REDIRECTS:
                with _manager_for(url) as manager, self._get(manager, url, retries) as response:
                    if location := response.get_redirect_location():
                        url, redirects = urljoin(url, location), redirects + 1
                        continue
                    try:
                        return _receive(response, path, report)
                    except (ProtocolError, ReadTimeoutError, SSLError) as error:
                        # urllib3 leaves a streamed body to its caller, so a broken one uses up a retry here.
                        retries = (response.retries or retries).new(other=None).increment("GET", url, error=error)
                retries.sleep()
        except (HTTPError, ValueError) as error:
            raise DownloadFailed(_cause(error)) from None
        raise DownloadFailed("redirected in a loop")

    def _get(self, manager: urllib3.PoolManager, url: str, retries: urllib3.Retry) -> urllib3.BaseHTTPResponse:
        self._reachable = False
        response = manager.request("GET", url, retries=retries, timeout=TIMEOUT, redirect=False, preload_content=False)
        self._reachable = True
        return response


def _manager_for(url: str) -> urllib3.PoolManager:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise DownloadFailed("redirected away from the web")
    address = getproxies().get(parts.scheme)
    if not address or proxy_bypass(parts.netloc):
        return urllib3.PoolManager()
    proxy = urllib3.util.parse_url(address if "://" in address else f"http://{address}")
    headers = urllib3.make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth))
    return urllib3.ProxyManager(proxy._replace(auth=None).url, proxy_headers=headers)


def _receive(response: urllib3.BaseHTTPResponse, path: Path, report: Report) -> None:
    if response.status >= 300:
        raise DownloadFailed(f"HTTP {response.status} {response.reason}")
    deadline, total = time.monotonic() + DEADLINE, response.length_remaining
    report(0, total)
    with path.open("wb") as file:
        while chunk := response.read1(1 << 18):
            if max(total or 0, file.tell() + len(chunk)) > MAX_BYTES:
                raise DownloadFailed(f"larger than the limit of {MAX_BYTES >> 20} MB")
            if time.monotonic() > deadline:
                raise DownloadFailed(f"still arriving after {DEADLINE:g} s")
            file.write(chunk)
            report(file.tell(), total)
        if not file.tell():
            raise DownloadFailed("the file is empty")


def _cause(error: BaseException) -> str:
    """Returns the innermost cause of one of urllib3's errors, in a few words."""
    if isinstance(error, MaxRetryError) and error.reason:
        return _cause(error.reason)
    if isinstance(error, ProxyError):
        return f"the proxy failed: {_cause(error.original_error)}"
    if isinstance(error, ProtocolError):
        return "cut short"
    if isinstance(error, TimeoutError):
        return f"no answer for {TIMEOUT:g} s"
    if inner := error.__cause__ or next((each for each in error.args if isinstance(each, OSError)), None):
        return _cause(inner)
    return " ".join(str(getattr(error, "strerror", None) or error).split()).rstrip(".")
