"""Real notebook servers on loopback, and using the widget in them as a person does."""

import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager

import nbformat

from browser.helpers import wait_for_state


@contextmanager
def _serving(command, folder, environment):
    """Runs `command` with a free port and with its settings in `folder`. Yields its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]
    own = {name: str(folder / ".settings" / name) for name in homes}
    path = {"PATH": f"{command[0].parent}{os.pathsep}{os.environ['PATH']}"}
    with subprocess.Popen([*command, f"--port={port}"], cwd=folder, env=environment | own | path) as server:
        try:
            while not _is_listening(port):
                assert server.poll() is None, "The server stopped."
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def jupyterlab(python, folder, cells, environment):
    """Yields the address of a notebook that has these cells."""
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=about)
    nbformat.write(notebook, folder / "test.ipynb")
    settings = folder / ".settings/JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    token = secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"),
        # Neither news nor extensions are fetched.
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *("--LabApp.expose_app_in_browser=True", "--ServerApp.log_level=WARN"),
    ]
    with _serving([python, "-m", "jupyterlab", *options], folder, environment) as address:
        yield f"{address}/lab/tree/test.ipynb?token={token}"


@contextmanager
def marimo(python, folder, script, environment):
    """Yields the address of this notebook, in the editor, where it runs as it opens."""
    (folder / "notebook.py").write_text(script)
    (folder / "pyproject.toml").write_text("[tool.marimo.runtime]\nauto_instantiate = true\n")
    token = secrets.token_hex()
    options = ["--headless", "--host=127.0.0.1", f"--token-password={token}", "--skip-update-check"]
    with _serving([python, "-m", "marimo", "edit", "notebook.py", *options], folder, environment) as address:
        yield f"{address}/?access_token={token}"


def run_cell(page, index):
    """Runs a cell in JupyterLab, and returns its output once it has ended."""
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel")
    page.evaluate(
        """async (index) => {
          await jupyterapp.restored;
          const { sessionContext, content } = jupyterapp.shell.currentWidget;
          await sessionContext.ready;
          await sessionContext.session.kernel.info;
          content.activeCellIndex = index;
          await jupyterapp.commands.execute("notebook:run-cell");
        }""",
        index,
    )
    return page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")


def widget_in(holder, index=0):
    """The frame of a widget, once it shows its result."""
    frame = holder.locator("iframe[title=Covey]").nth(index).element_handle().content_frame()
    wait_for_state(frame)
    return frame


def pick_cluster(frame, name):
    frame.locator("[data-view]").get_by_role("button", name=name).click()
