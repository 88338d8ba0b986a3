"""A dragon's colours, from the wavelength of its scales."""

from dataclasses import dataclass
from itertools import pairwise

from dragons.canvas import INK, WHITE, blend

CREAM = "#fff3d1"
# Wavelength in nm, the scales' colour, and the colour of the wings and spines that goes with it.
_SPECTRUM = [
    (380, "#b45cc0", "#ffb3c7"),
    (410, "#8b62d0", "#f7a1d0"),
    (435, "#6670d8", "#c9b0ff"),
    (450, "#6fa3f0", "#d9e2ff"),
    (476, "#8fd6f5", "#e6fbff"),
    (484, "#2a9fc4", "#ffa98f"),
    (508, "#2db896", "#ffcf87"),
    (520, "#4ea65a", "#e8c766"),
    (558, "#a2bb45", "#d98a4e"),
    (574, "#f7d046", "#f58a4b"),
    (598, "#f7a531", "#e8564a"),
    (610, "#f07236", "#ffd35c"),
    (645, "#e2483d", "#ffb84d"),
    (680, "#c23558", "#ff9e6b"),
]


@dataclass(frozen=True)
class Colours:
    scales: str
    trim: str

    @staticmethod
    def of(wavelength: int) -> "Colours":
        low, high = next(pair for pair in pairwise(_SPECTRUM) if wavelength <= pair[1][0])
        share = (wavelength - low[0]) / (high[0] - low[0])
        return Colours(blend(low[1], high[1], share), blend(low[2], high[2], share))

    @property
    def shade(self) -> str:
        return blend(self.scales, INK, 0.27)

    @property
    def belly(self) -> str:
        return blend(self.scales, CREAM, 0.88)

    @property
    def sheen(self) -> str:
        return blend(self.scales, WHITE, 0.4)
