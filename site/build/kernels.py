"""Compiles the C loops with ziglang. Run directly, it compiles them for this machine."""

import platform
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "py" / "covey" / "kernels"

# No fused multiply-add, so that every platform rounds alike.
_FLAGS = ["-O3", "-g0", "-fPIC", "-ffreestanding", "-fvisibility=hidden", "-Wall", "-Werror"]
_FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector"]
# Zig's default is the build machine's CPU, which a wheel's user may not have. Each library is for one level
# of CPU, the first for NumPy's baseline, and kernels/loader.py picks among them.
_LEVELS = {"x86_64": {"libloops": "x86_64_v2", "libloops.avx2": "x86_64_v3", "libloops.avx512": "x86_64_v4"}}
_SYSTEMS = {"win32": ("windows-gnu", ".dll"), "darwin": ("macos.11.0", ".dylib")}


def compile_for_host() -> list[Path]:
    """Compiles the loops into the package, unless they are fresh, and returns the libraries' paths."""
    machine = platform.machine().lower()
    machine = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    levels = _LEVELS.get(machine, {"libloops": "baseline"})
    return [_compile_for_cpu(name, machine, cpu) for name, cpu in levels.items()]


def _compile_for_cpu(name: str, machine: str, cpu: str) -> Path:
    system, suffix = _SYSTEMS.get(sys.platform, ("linux-none", ".so"))
    library = SOURCES / f"{name}{suffix}"
    if _is_stale(library):
        target = ["-target", f"{machine}-{system}", f"-mcpu={cpu}"]
        # With no C library, one Linux build suits every distribution. The others' loaders need theirs.
        link = ["-shared", "-nostdlib"] if suffix == ".so" else ["-shared"]
        with tempfile.TemporaryDirectory(dir=SOURCES) as scratch:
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
    print(*compile_for_host(), sep="\n")
