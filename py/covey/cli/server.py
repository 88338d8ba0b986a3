"""The local server: the site, one file of the user's, and the engine for a browser that cannot run it."""

import contextlib
import errno
import queue
import secrets
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote

from covey.engine.engine import Engine
from covey.errors import CoveyError
from covey.limits import TAB

MESSAGE_BYTES = TAB.file_bytes + 50_000_000

_BYTES = "application/octet-stream"
# Not from `mimetypes`, which reads the Windows registry, where .js is often plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}


def content_type(name: str) -> str:
    return _TYPES.get(Path(name).suffix, _BYTES)


class LocalServer(ThreadingHTTPServer):
    """Listens on loopback only. Port 0 takes any free port."""

    # On Windows this would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, site: Path, port: int, file: Path | None = None) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
            raise CoveyError(f"Port {port} {reason}. Choose another with --port.") from error
        self.site = site.resolve()
        self.file = file
        # Other accounts on this machine can reach the port too, but cannot guess this.
        self.file_path = f"data/{secrets.token_urlsafe(12)}/{file.name}" if file else None
        self.hosts = {f"{name}:{self.server_port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self.engine = Engine()
        self.engine_lock = threading.Lock()

    @property
    def url(self) -> str:
        page = f"http://127.0.0.1:{self.server_port}/index.html"
        if not self.file_path:
            return page
        address = f"http://127.0.0.1:{self.server_port}/{quote(self.file_path)}"
        return f"{page}#data={quote(address, safe=':/')}"

    def site_file(self, path: str) -> Path | None:
        # Matched against what is there, so no path from a request is ever given to the file system.
        files = {file.relative_to(self.site).as_posix(): file for file in self.site.rglob("*")}
        found = files.get(path or "index.html")
        return found if found and found.resolve().is_relative_to(self.site) else None


class _Handler(BaseHTTPRequestHandler):
    server: LocalServer

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        # A name that is not ours belongs to a site that has pointed its DNS at this machine.
        if self.headers["Host"] not in self.server.hosts:
            self._refuse(HTTPStatus.FORBIDDEN, "this server answers only to 127.0.0.1 and localhost")
            return
        path = unquote(self.path.partition("?")[0]).removeprefix("/")
        private = path == self.server.file_path
        file = self.server.file if private else self.server.site_file(path)
        if file is None or not file.is_file():
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such file")
            return
        content = file.read_bytes()
        headers = {"Content-Length": str(len(content)), "Covey-Engine": "1"}
        if private:
            headers |= {"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}
        else:
            # The site is public, so notes served elsewhere on this machine may embed it.
            caching = (
                "max-age=31536000, immutable" if path.startswith(("runtime/", "assets/")) else "no-cache"
            )
            headers |= {"Cache-Control": caching, "Access-Control-Allow-Origin": "*"}
        self._begin(HTTPStatus.OK, _BYTES if private else content_type(path or "index.html"), headers)
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET

    def do_POST(self) -> None:
        host, length = self.headers["Host"], self.headers["Content-Length"] or ""
        if host not in self.server.hosts or self.headers["Origin"] != f"http://{host}":
            self._refuse(HTTPStatus.FORBIDDEN, "the local server computes only for its own pages")
        elif self.path != "/engine":
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such address")
        elif not length.isdecimal() or int(length) > MESSAGE_BYTES:
            limit = f"the local server takes at most {MESSAGE_BYTES // 10**6} MB at a time"
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        else:
            self._compute(self.rfile.read(int(length)))

    def _compute(self, message: bytes) -> None:
        """Streams the replies, each after its 32-bit length. A length of 0 ends them."""
        engine, lock = self.server.engine, self.server.engine_lock
        replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        try:
            with lock:
                job = engine.receive(bytearray(message), lambda blocks: replies.put(b"".join(blocks)))
        except (ValueError, LookupError, TypeError, AttributeError):
            return self._refuse(HTTPStatus.BAD_REQUEST, "that is not a message for the engine")
        try:
            self._begin(HTTPStatus.OK, _BYTES, {"Cache-Control": "no-store"})
            running = True
            while running:
                with lock:
                    running = job is not None and engine.is_running(job)
                    if running:
                        engine.step()
                while not replies.empty():
                    reply = replies.get()
                    self.wfile.write(len(reply).to_bytes(4, "little") + reply)
            self.wfile.write(bytes(4))
        finally:
            # A tab that has closed leaves no work behind.
            with lock:
                if job is not None:
                    engine.cancel(job.id)

    def _begin(self, status: HTTPStatus, kind: str, headers: dict[str, str]) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("X-Content-Type-Options", "nosniff")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._begin(status, _TYPES[".txt"], {"Content-Length": str(len(reason))})
        if self.command != "HEAD":
            self.wfile.write(reason.encode())
