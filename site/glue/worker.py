"""What PyScript runs in its worker: hands the page's messages to the engine, and the replies back."""

from bridge import Bridge
from polyscript import xworker

xworker.onmessage = Bridge(xworker.postMessage).receive
