"""The wheels for other machines, and which of them is this machine's."""

import platform
import runpy
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from packaging.utils import parse_wheel_filename

BUILD = Path(__file__).parents[1] / "site" / "build"
# By the start of a wheel's tag: the first bytes of its libraries, and those that name their CPU.
HEADERS = {
    "manylinux_2_17_x86_64": (b"\x7fELF", b"\x03\0\x3e\0"),
    "manylinux_2_17_aarch64": (b"\x7fELF", b"\x03\0\xb7\0"),
    "macosx_11_0_x86_64": (b"\xcf\xfa\xed\xfe", b"\x07\0\0\x01"),
    "macosx_11_0_arm64": (b"\xcf\xfa\xed\xfe", b"\x0c\0\0\x01"),
    "win_amd64": (b"MZ", b"PE\0\0\x64\x86"),
    "win_arm64": (b"MZ", b"PE\0\0\x64\xaa"),
    "pyemscripten": (b"\0asm", b"dylink"),
}


@pytest.mark.parametrize(
    ("system", "python", "cpu", "tag"),
    [
        ("win32", "win-amd64", "ARM64", "win_amd64"),
        ("win32", "win-arm64", "ARM64", "win_arm64"),
        ("darwin", "macosx-10.13-universal2", "arm64", "macosx_11_0_arm64"),
        ("darwin", "macosx-10.13-universal2", "x86_64", "macosx_11_0_x86_64"),
    ],
)
def test_the_loops_are_built_for_the_python_even_if_it_is_emulated(system, python, cpu, tag, monkeypatch):
    host = runpy.run_path(BUILD / "platforms.py")["host"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(sysconfig, "get_platform", lambda: python)
        patch.setattr(platform, "machine", lambda: cpu)
        found = host()
    assert found.tag == tag


@pytest.mark.slow
def test_each_cross_built_wheel_holds_the_loops_of_its_own_platform(built_site, tmp_path):
    subprocess.run([sys.executable, BUILD / "wheels.py", tmp_path], check=True)
    for tag, (opening, cpu) in HEADERS.items():
        (wheel,) = tmp_path.glob(f"covey-*-py3-none-{tag}*.whl")
        assert parse_wheel_filename(wheel.name)[0] == "covey"
        with zipfile.ZipFile(wheel) as archive:
            names = archive.namelist()
            headers = [archive.read(name)[:256] for name in names if "libloops" in name]
        assert len(headers) == (3 if tag.endswith(("x86_64", "amd64")) else 1)
        assert all(header.startswith(opening) and cpu in header for header in headers), tag
        assert ("covey/static/index.html" in names) == (tag != "pyemscripten")
        assert any(name.endswith("dist-info/licenses/py/covey/static/NOTICES.txt") for name in names)
