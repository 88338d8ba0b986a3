"""What every test may rely on: compiled inner loops, the text model, and on request the built site."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        for step in ("kernels.py", "text_model.py"):
            subprocess.run(
                [sys.executable, ROOT / "site/build" / step], check=True, stdout=subprocess.DEVNULL
            )


@pytest.fixture(scope="session")
def built_site():
    """py/covey/static, up to date."""
    (ROOT / ".cache").mkdir(exist_ok=True)
    with FileLock(ROOT / ".cache/build.lock"):
        subprocess.run([sys.executable, ROOT / "site/build"], check=True)
    return ROOT / "py/covey/static"


@pytest.fixture(scope="session")
def playwright():
    """A thread can run only one."""
    with sync_playwright() as running:
        yield running
