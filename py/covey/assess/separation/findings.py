"""What the gap test can find between two clusters, and the words for it in the page and the command."""

from typing import Literal

Finding = Literal["gap", "none", "scant", "category", "bridged", "aside", "unknown"]
"""Among few rows, "none" is "scant". For "bridged" and "aside", see `inspect_border`."""

WORDING: dict[Finding, tuple[str, str]] = {
    "gap": ("A gap", "{p}"),
    "none": ("No gap found", "{p}"),
    "scant": ("Too few rows to tell", "{p}"),
    "category": ("Only repeats “{column}”", "no gap without it"),
    "bridged": ("Not parted", "the rows go round the valley"),
    "aside": ("Not parted", "the valley is inside one"),
    "unknown": ("Cannot tell", "no empty space"),
}
"""A title and a detail, with places for the p-value and the column."""
