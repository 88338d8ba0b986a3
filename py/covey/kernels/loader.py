"""Loads the compiled loops, and checks every argument before C sees it."""

import ctypes
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from covey.errors import CoveyError

_ELEMENTS = {
    "f64": np.dtype(np.float64),
    "f32": np.dtype(np.float32),
    "i64": np.dtype(np.int64),
    "i32": np.dtype(np.int32),
    "bool": np.dtype(np.bool_),
    "u8": np.dtype(np.uint8),
}
# Each level of CPU has two names, in older and newer NumPy.
_WIDER = {"libloops.avx2": {"AVX2", "X86_V3"}, "libloops.avx512": {"AVX512_SKX", "X86_V4"}}
_SCALARS: dict[str, Any] = {"size": ctypes.c_ssize_t, "real": ctypes.c_double}
_ARRAY = re.compile(r"(out )?(\w+) (\w+)\[(.+)\]")
_SCALAR = re.compile(r"(size|real) (\w+)(?: (<=?) (\w+))?")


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
    """One C function, declared by its parameters: first the arrays, then the scalars.

        Kernel("scale", "f64 rows[n,d]", "out f64 scaled[n,d]", "size first < n", "real factor")

    Arrays must be C-ordered, and sizes of one name must agree. A `size` with a bound must lie
    between 0 and that bound. C receives the arrays, then each named size in order of first
    mention, then the scalars: `scale(rows, scaled, n, d, first, factor)`.
    """

    def __init__(self, name: str, *parameters: str, returns: str | None = None) -> None:
        self.name = name
        self._returns = _SCALARS[returns] if returns else None
        self._arrays = [
            (match[3], _ELEMENTS[match[2]], match[4].split(","), bool(match[1]))
            for match in map(_ARRAY.fullmatch, parameters)
            if match
        ]
        self._scalars = [match.groups() for match in map(_SCALAR.fullmatch, parameters) if match]
        if len(self._arrays) + len(self._scalars) != len(parameters):
            raise TypeError(f"{name}: cannot read the parameters {parameters}")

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

    @lru_cache(maxsize=256)  # noqa: B019  A Kernel lives as long as the process.
    def _sizes(self, *shapes: tuple[int, ...]) -> tuple[list[int], list[tuple[int, int]]]:
        """The named sizes, and the position and bound of each scalar that has one."""
        sizes: dict[str, int] = {}
        for shape, (name, _, axes, _) in zip(shapes, self._arrays, strict=True):
            if len(shape) != len(axes):
                raise TypeError(f"{self.name}: {name} must have {len(axes)} dimensions")
            for axis, length in zip(axes, shape, strict=True):
                if length != (int(axis) if axis.isdigit() else sizes.setdefault(axis, length)):
                    raise TypeError(f"{self.name}: {name} has the wrong shape, {shape}")
        return list(sizes.values()), [
            (position, sizes[bound] + (relation == "<="))
            for position, (_, _, relation, bound) in enumerate(self._scalars)
            if bound
        ]

    @cached_property
    def _function(self) -> Callable[..., Any]:
        function = _library()[self.name]
        named = {axis for _, _, axes, _ in self._arrays for axis in axes if not axis.isdigit()}
        kinds = ["size"] * len(named) + [kind for kind, *_ in self._scalars]
        function.argtypes = (*[ctypes.c_void_p] * len(self._arrays), *[_SCALARS[kind] for kind in kinds])
        function.restype = self._returns
        return function
