"""Builds the site and the inner loops into the wheel, and tags it for its platform and any Python."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WheelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # wheels.py gives a tag, and has built all that its wheel holds.
        tag = self.config.get("tag") or self._build_for_host()
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{tag}"
        # pyproject.toml cannot list a file that the build has yet to write.
        self.metadata.core.license_files.append("py/covey/static/NOTICES.txt")

    def _build_for_host(self) -> str:
        build = Path(self.root, "site", "build")
        if subprocess.call([sys.executable, build]):
            sys.exit("Could not build Covey's site, for the reason above.")
        sys.path.append(str(build))
        from platforms import host

        return host().tag
