"""Every way to get Covey, from a fresh copy of the checkout: each serves the site and clusters a file."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import pytest

import covey
from browser.helpers import ROOT, launch_chromium, wait_for_state
from browser.notebooks import jupyterlab, run_cell, widget_in
from browser.own_table import OWN_TABLE, library_clusters, library_sizes
from browser.workbench import listed_sizes, upload, use_kmeans, wait_for_verdict

OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd=None, **variables):
    options = {"cwd": cwd, "env": OUTSIDE | variables, "stdout": subprocess.PIPE, "text": True}
    return subprocess.run(command, check=True, **options).stdout


def refusal(*command, **variables):
    done = subprocess.run(command, env=OUTSIDE | variables, capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout's files as they are now, committed, and nothing that git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "-A"], [*author, "commit", "-qm", "Copy"]):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.fixture
def clone(repository, tmp_path):
    run("git", "clone", "-q", repository, tmp_path / "my clone")
    return tmp_path / "my clone"


@contextmanager
def serving(*command, cwd, **variables):
    options = {"cwd": cwd, "env": OUTSIDE | variables, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port", "0", "--no-open"], **options) as server:
        try:
            yield next(line.split()[-1] for line in server.stdout if line.startswith("Covey is at"))
        finally:
            server.terminate()


def sizes_in_the_browser(playwright, url):
    with launch_chromium(playwright) as browser:
        page = browser.new_page(service_workers="block")
        page.set_default_timeout(300_000)
        page.goto(url)
        wait_for_state(page)
        upload(page, "mine.csv", OWN_TABLE)
        return listed_sizes(page)


def check_install(playwright, source, folder, **variables):
    """Installs `source` in a new environment, and uses it with no other program on PATH."""
    run(sys.executable, "-m", "venv", folder / "venv")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": folder / "venv"}))
    run(scripts / "pip", "install", "-q", "--no-compile", source, **variables)
    (folder / "mine.csv").write_bytes(OWN_TABLE.encode())
    printed = run(scripts / "covey", "kmeans", "mine.csv", "--json", cwd=folder, PATH="")
    assert json.loads(printed)["clusters"] == library_clusters(algorithm="kmeans")
    printed = run(scripts / "covey", "cluster", "mine.csv", "--json", cwd=folder, PATH="")
    assert json.loads(printed)["clusters"] == covey.cluster(folder / "mine.csv").clusters
    with serving(scripts / "covey", "serve", cwd=folder, PATH="") as url:
        assert sizes_in_the_browser(playwright, url) == library_sizes()
    return scripts


def check_widget(playwright, scripts, folder):
    """Adds the `notebook` extra and JupyterLab to that environment, and changes k in the widget."""
    run(scripts / "pip", "install", "-q", "--no-compile", "covey[notebook]", "jupyterlab")
    cells = ['import covey\nwidget = covey.show("mine.csv")\nwidget', "covey.__file__, widget.result.sizes"]
    with (
        jupyterlab(scripts / "python", folder, cells, OUTSIDE) as url,
        launch_chromium(playwright) as browser,
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 1200})
        page.set_default_timeout(300_000)
        page.goto(url)
        frame = widget_in(run_cell(page, 0))
        use_kmeans(frame, 5)
        frame.get_by_label("Name of cluster 5").wait_for()
        wait_for_verdict(frame)
        printed = run_cell(page, 1).inner_text()
    assert str(folder / "venv") in printed
    assert str(covey.cluster(folder / "mine.csv", k=5).sizes) in printed


@pytest.mark.slow
def test_the_wheel_is_tagged_by_platform_and_needs_no_node_or_compiler(playwright, clone, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", cwd=clone)
    (wheel,) = (clone / "dist").iterdir()
    assert re.fullmatch(r"covey-[\d.]+-py3-none-(manylinux|macosx|win)\S+\.whl", wheel.name)
    wheel = shutil.move(wheel, tmp_path)
    shutil.rmtree(clone)
    check_widget(playwright, check_install(playwright, wheel, tmp_path, PATH=""), tmp_path)


@pytest.mark.slow
def test_the_sdist_builds_the_site_as_it_installs(playwright, clone, tmp_path):
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--skip-dependency-check", cwd=clone)
    (sdist,) = (clone / "dist").iterdir()
    check_install(playwright, sdist, tmp_path)


@pytest.mark.slow
def test_a_git_url_builds_the_site_as_it_installs(playwright, repository, tmp_path):
    check_widget(playwright, check_install(playwright, f"git+{repository.as_uri()}", tmp_path), tmp_path)


@pytest.mark.slow
def test_serve_sets_up_a_fresh_clone_once_and_names_a_busy_port(playwright, clone, tmp_path):
    with serving(sys.executable, clone / "serve.py", cwd=tmp_path) as url:
        assert sizes_in_the_browser(playwright, url) == library_sizes()
    assert run("git", "status", "--porcelain", cwd=clone) == ""
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = str(other.getsockname()[1])
        # With the package registries switched off, since nothing is left to install.
        message = refusal(
            sys.executable, clone / "serve.py", "--port", port, PIP_NO_INDEX="1", npm_config_offline="true"
        )
    assert f"Port {port} is in use" in message


@pytest.mark.parametrize("script", ["serve.py", "tests/run.py"])
def test_a_machine_without_node_is_told_so(script):
    assert "needs Node.js 20.19 or newer, with npm" in refusal(sys.executable, ROOT / script, PATH="")


@pytest.mark.skipif(sys.platform == "win32", reason="its stand-in for Node is a shell script")
def test_an_old_node_is_named(tmp_path):
    for name in ("node", "npm"):
        (tmp_path / name).write_text("#!/bin/sh\necho v18.20.1\n")
        (tmp_path / name).chmod(0o755)
    assert "this is v18.20.1" in refusal(sys.executable, ROOT / "serve.py", PATH=str(tmp_path))
