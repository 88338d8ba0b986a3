"""The systems and CPUs that the loops are compiled for, and the tags of their wheels."""

import platform
import sys
import sysconfig
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    system: str
    """As Zig names it: linux, macos or windows."""
    machine: str
    """As Zig names it, such as x86_64 or aarch64."""

    @property
    def target(self) -> str:
        abi = {"linux": "-none", "macos": ".11.0", "windows": "-gnu"}[self.system]
        return f"{self.machine}-{self.system}{abi}"

    @property
    def suffix(self) -> str:
        return {"linux": ".so", "macos": ".dylib", "windows": ".dll"}[self.system]

    @property
    def tag(self) -> str:
        is_arm = self.machine == "aarch64"
        return {
            # The loops link no C library there, so they suit glibc and musl alike.
            "linux": f"manylinux_2_17_{self.machine}.musllinux_1_1_{self.machine}",
            "macos": f"macosx_11_0_{'arm64' if is_arm else self.machine}",
            "windows": f"win_{'arm64' if is_arm else 'amd64'}",
        }[self.system]


PLATFORMS = [
    Platform(system, cpu) for system in ("linux", "macos", "windows") for cpu in ("x86_64", "aarch64")
]


def host() -> Platform:
    """That of this Python, which may be emulated on another CPU."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    # On Windows, `platform` names the real CPU. On macOS, `sysconfig` may say only "universal2".
    machine = sysconfig.get_platform().removeprefix("win-") if system == "windows" else platform.machine()
    return Platform(system, {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine))
