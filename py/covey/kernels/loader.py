"""Loads the compiled loops, and checks every argument before C sees it."""

import ctypes
import re
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from covey.errors import CoveyError

_ELEMENTS = {
    "double": np.dtype(np.float64),
    "float": np.dtype(np.float32),
    "int64_t": np.dtype(np.int64),
    "uint64_t": np.dtype(np.uint64),
    "int32_t": np.dtype(np.int32),
    "_Bool": np.dtype(np.bool_),
    "uint8_t": np.dtype(np.uint8),
}
# Each level of CPU has two names, in older and newer NumPy.
_WIDER = {"libloops.avx2": {"AVX2", "X86_V3"}, "libloops.avx512": {"AVX512_SKX", "X86_V4"}}
_SCALARS: dict[str, Any] = {"Size": ctypes.c_ssize_t, "double": ctypes.c_double, "void": None}
_ARRAY = re.compile(r"(const )?(\w+) \*(?:restrict )?(\w+) OF\((.+?)\)")
_SCALAR = re.compile(r"(Size|double) (\w+)(?: (BELOW|UP_TO)\((\w+)\))?")
LANES = 16
"""The rows in a panel, as in panels.h."""


def _names() -> list[str]:
    """The libraries that this CPU can run, widest last. NPY_DISABLE_CPU_FEATURES holds here too."""
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return ["libloops", *(name for name, features in _WIDER.items() if features & found)]


@cache
def _library() -> ctypes.CDLL:
    suffix = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    path = Path(__file__).with_name(_names()[-1] + suffix)
    if not path.exists():
        raise CoveyError("Covey's inner loops are not compiled yet. Run: python site/build/kernels.py")
    return ctypes.CDLL(str(path))


def _address(array: np.ndarray) -> int:
    if array.flags.writeable and array.size:  # Several times faster than `array.ctypes`.
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type, unused-ignore]
    return array.ctypes.data


class Kernel:
    """One C function, which declares its parameters: first the arrays, then the scalars.

        KERNEL(void, scale, const double *rows OF(n, d), double *out OF(n, d), Size d, Size first BELOW(n))

    Arrays must be C-ordered, and sizes of one name must agree. The scalars that name such a size come
    first, and are filled in from the arrays. So Python calls this one as `loops.scale(rows, out, first)`.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        signature = _library()[f"{name}_signature"]
        signature.restype = ctypes.c_char_p
        result, parameters = signature().decode().split(": ")
        self._arrays = [
            (array, _ELEMENTS[element], shape.replace("LANES", str(LANES)).split(", "), not const)
            for const, element, array, shape in _ARRAY.findall(parameters)
        ]
        scalars, axes = _SCALAR.findall(parameters), {axis for array in self._arrays for axis in array[2]}
        self._filled = [scalar[1] for scalar in scalars if scalar[1] in axes]
        self._scalars = scalars[len(self._filled) :]
        self._function = _library()[name]
        self._function.argtypes = [ctypes.c_void_p] * len(self._arrays) + [_SCALARS[s[0]] for s in scalars]
        self._function.restype = _SCALARS[result]

    def __call__(self, *arguments: Any) -> Any:
        count = len(self._arrays)
        return self.bind(*arguments[:count])(*arguments[count:])

    def bind(self, *arrays: np.ndarray) -> Callable[..., Any]:
        """Checks `arrays` once, and gives a function of the scalars that is cheap to call in a loop."""
        for array, (name, element, _, written) in zip(arrays, self._arrays, strict=True):
            flags = array.flags
            if array.dtype != element or not (flags.carray if written else flags.c_contiguous):
                kind = "writable, C-ordered" if written else "C-ordered"
                raise TypeError(f"{self.name}: {name} must be a {kind} array of {element}")
        sizes, bounds = self._sizes(*[array.shape for array in arrays])
        fixed = (*map(_address, arrays), *sizes)
        function, count = self._function, len(self._scalars)

        # The default argument keeps the arrays alive for as long as their addresses are in use.
        def call(*scalars: float, _arrays: object = arrays) -> Any:
            if len(scalars) != count:
                raise TypeError(f"{self.name} takes {count} scalars, not {len(scalars)}")
            for position, stop in bounds:
                if not 0 <= scalars[position] < stop:
                    raise IndexError(f"{self.name}: {self._scalars[position][1]} is out of range")
            return function(*fixed, *scalars)

        return call

    @lru_cache(maxsize=1024)  # noqa: B019  A Kernel lives as long as the process.
    def _sizes(self, *shapes: tuple[int, ...]) -> tuple[list[int], list[tuple[int, int]]]:
        """The sizes to fill in, and the position and bound of each scalar that has one."""
        sizes: dict[str, int] = {}
        for shape, (name, _, axes, _) in zip(shapes, self._arrays, strict=True):
            if len(shape) != len(axes):
                raise TypeError(f"{self.name}: {name} must have {len(axes)} dimensions")
            for axis, length in zip(axes, shape, strict=True):
                if length != (int(axis) if axis.isdigit() else sizes.setdefault(axis, length)):
                    raise TypeError(f"{self.name}: {name} has the wrong shape, {shape}")
        return [sizes[name] for name in self._filled], [
            (position, sizes[bound] + (relation == "UP_TO"))
            for position, (_, _, relation, bound) in enumerate(self._scalars)
            if bound
        ]


class _Loops:
    """Every Kernel, by its name in C. Each is looked up when it is first used."""

    def __getattr__(self, name: str) -> Kernel:
        setattr(self, name, kernel := Kernel(name))
        return kernel


loops = _Loops()
