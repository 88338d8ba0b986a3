"""Builds the site and the inner loops into the wheel, and tags it for this platform and any Python."""

import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WheelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if subprocess.call([sys.executable, Path(self.root, "site", "build")]):
            sys.exit("Could not build Covey's site, for the reason above.")
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{_platform_tag()}"


def _platform_tag() -> str:
    machine = platform.machine().lower()
    if sys.platform == "win32":
        return f"win_{machine}"
    if sys.platform == "darwin":
        return f"macosx_11_0_{machine}"
    # The loops link no C library, so they suit glibc and musl alike.
    return f"manylinux_2_17_{machine}.musllinux_1_1_{machine}"
