"""A plain file server on loopback, such as a lecturer might be given."""

import threading
from dataclasses import replace
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from covey.cli import server
from covey.engine.engine import Engine


class Host(ThreadingHTTPServer):
    """Serves `folder` at `.url` until `.stop()`, or the end of a `with`.

    `prefix` is a sub-path to serve it under. `headers` go with every response. `name` may be
    "localhost", which browsers count as another site than 127.0.0.1. `.pages[path] = html` adds a
    page. `.intercept`, if set, is given each request's handler, and returns True if it answered.
    `.requests` lists the paths asked for. It also computes as `covey serve` does, but never offers to.
    """

    request_queue_size = 64

    def __init__(self, folder, *, prefix="", headers=None, name="127.0.0.1", port=0):
        super().__init__(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
        self.prefix, self.headers = f"/{prefix}", dict(headers or {})
        self.origin = f"http://{name}:{self.server_port}"
        self.url = self.origin + self.prefix
        self.pages, self.requests, self.intercept = {}, [], None
        self.engine, self.engine_lock = Engine(), threading.Lock()
        self.engine._files = _ByContent()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.stop()


class _ByContent(dict):
    """The engine's files. Tests open the same few tables, which are then clustered and judged only once."""

    def __setitem__(self, key, file):
        super().__setitem__(key, replace(file, key=sha256(file.content).hexdigest()))


class _Handler(SimpleHTTPRequestHandler, server._Handler):
    def do_POST(self):
        self._compute(self.rfile.read(int(self.headers["Content-Length"])))

    def do_GET(self):
        host = self.server
        host.requests.append(self.path)
        page = host.pages.get(self.path.removeprefix(host.prefix))
        if host.intercept and host.intercept(self):
            return
        if self.path == "/favicon.ico":
            self.answer(b"", status=204)
        elif page is not None:
            self.answer(page.encode())
        else:
            super().do_GET()

    def answer(self, content, content_type="text/html; charset=utf-8", status=200):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
        return True

    def translate_path(self, path):
        inside = path.startswith(self.server.prefix)
        return super().translate_path("/" + path.removeprefix(self.server.prefix) if inside else "/nowhere")

    def end_headers(self):
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        super().end_headers()
