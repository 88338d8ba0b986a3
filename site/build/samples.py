"""The sample tables as the site serves them: those in site/samples/, and the dragons, drawn here."""

import csv
import shutil
from dataclasses import astuple, fields
from pathlib import Path
from urllib.parse import quote

from cache import BUILD, cached, files_in
from checkout import SITE
from dragons.bestiary import Dragon, dragons
from dragons.portrait import portrait


def build_samples() -> Path:
    """A folder with one CSV for each entry in the catalogue."""
    tables = files_in(SITE / "samples", "*.csv")

    def make(folder: Path) -> None:
        for table in tables:
            shutil.copyfile(table, folder / table.name)
        write_dragons(folder / "dragons.csv")

    return cached("samples", [Path(__file__), *tables, *files_in(BUILD / "dragons")], make)


def write_dragons(path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow([*(trait.metadata["heading"] for trait in fields(Dragon)), "Portrait"])
        for dragon in dragons():
            # Not base64, which would hide from gzip how alike the portraits are.
            address = "data:image/svg+xml," + quote(portrait(dragon), safe=" '=/:()<>")
            rows.writerow([*astuple(dragon), address])
