"""Compiles the C loops with ziglang. Run directly, it compiles them for this machine."""

import subprocess
import sys
import tempfile
from pathlib import Path

from platforms import Platform, host

SOURCES = Path(__file__).resolve().parents[2] / "py" / "covey" / "kernels"

# No fused multiply-add, so that every platform rounds alike.
_FLAGS = ["-O3", "-g0", "-fPIC", "-ffreestanding", "-fvisibility=hidden", "-Wall", "-Werror"]
_FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector"]
# Zig's default is the build machine's CPU, which a wheel's user may not have. Each library is for one level
# of CPU, the first for NumPy's baseline, and kernels/loader.py picks among them.
_LEVELS = {"x86_64": {"libloops": "x86_64_v2", "libloops.avx2": "x86_64_v3", "libloops.avx512": "x86_64_v4"}}
# With no C library, one Linux build suits every distribution, and Zig need not compile MinGW for minutes.
# Windows still needs compiler-rt's stack probes, and the loader of macOS needs its system library.
_LINKING = {"linux": ["-nostdlib"], "windows": ["-nostdlib", "-rtlib=compiler-rt"], "macos": []}


def compile_for(platform: Platform, folder: Path = SOURCES) -> list[Path]:
    """Compiles the loops into `folder`, unless they are fresh, and returns the libraries' paths."""
    levels = _LEVELS.get(platform.machine, {"libloops": "baseline"})
    return [_compile(platform, cpu, folder / f"{name}{platform.suffix}") for name, cpu in levels.items()]


def _compile(platform: Platform, cpu: str, library: Path) -> Path:
    if _is_stale(library):
        target = ["-target", platform.target, f"-mcpu={cpu}"]
        link = ["-shared", *_LINKING[platform.system]]
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            built = Path(scratch, library.name)
            _zig("cc", *target, *_FLAGS, *link, *sorted(SOURCES.glob("*.c")), "-o", built)
            # Renaming leaves a process that has the old library loaded unharmed.
            built.replace(library)
    return library


def compile_for_webassembly(folder: Path) -> Path:
    """Compiles the loops into `folder`, unless they are fresh. The library goes in covey/kernels/."""
    library = folder / "libloops.so"
    if _is_stale(library):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            objects = {source: Path(scratch, f"{source.stem}.o") for source in sorted(SOURCES.glob("*.c"))}
            target = ["-target", "wasm32-emscripten", "-msimd128", "-nostdlib"]
            for source, compiled in objects.items():
                _zig("cc", *target, *_FLAGS, "-c", source, "-o", compiled)
            link = ["-shared", "--experimental-pic", "--export-dynamic"]
            _zig("wasm-ld", *link, *objects.values(), "-o", library)
    return library


def _is_stale(library: Path) -> bool:
    newest = max(path.stat().st_mtime for path in [Path(__file__), *SOURCES.glob("*.[ch]")])
    return not library.exists() or library.stat().st_mtime < newest


def _zig(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *map(str, arguments)], check=True)


if __name__ == "__main__":
    print(*compile_for(host()), sep="\n")
