"""The same as `worker.py`, for the places where PyScript cannot start."""

import js
from bridge import Bridge
from pyodide.ffi import create_proxy

js.onmessage = create_proxy(Bridge(js.postMessage).receive)
