"""A web server for a review, which may lack Range requests, and may hold back most of the video."""

import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    """Serves a folder until its `with` block ends. It sends no more than `share` of a video until `flowing` is set."""

    def __init__(self, folder, *, ranges, share=1.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.ranges, self.share, self.flowing = folder, ranges, share, threading.Event()
        self.address = f"http://127.0.0.1:{self.server_port}/index.html"
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        file, is_video = self.server.folder / self.path[1:], self.path.endswith(".mp4")
        if not file.is_file():
            self.send_error(404)
            return
        data = file.read_bytes()
        asked = self.server.ranges and re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        start, end = (int(asked[1]), int(asked[2] or len(data) - 1) + 1) if asked else (0, len(data))
        self.send_response(206 if asked else 200)
        self.send_header("Content-Type", "video/mp4" if is_video else "text/html")
        self.send_header("Content-Length", str(end - start))
        if asked:
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{len(data)}")
        self.end_headers()
        held = max(start, int(len(data) * self.server.share)) if is_video else end
        with suppress(ConnectionError):
            self.wfile.write(data[start : min(held, end)])
            if held < end:
                self.server.flowing.wait()
                self.wfile.write(data[held:end])

    def log_message(self, *_):
        pass
