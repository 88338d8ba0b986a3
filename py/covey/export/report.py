"""One HTML file with the figures, the verdict and the methods. It needs no Python and no network."""

import base64
import dataclasses
import hashlib
import html
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.result import Result
from covey.assess.verdict import Assessment
from covey.errors import CoveyError
from covey.export.methods import methods_text
from covey.export.report_data import report_data
from covey.export.sharing.disclosure import DisclosureValues, disclosed_display
from covey.export.sharing.redact import redact
from covey.project.project import Presentation
from covey.work import Progress, Work

_ARRAY_TYPES = {"float64": "Float64", "float32": "Float32", "bool": "Uint8"}


@dataclass(frozen=True)
class Views:
    """The built code that draws a report: report.js and report.css of the site."""

    script: str
    style: str

    @staticmethod
    def installed() -> "Views":
        script, style = (Path(__file__).parents[1] / "static" / f"report.{end}" for end in ("js", "css"))
        if not script.exists():
            raise CoveyError("A report needs the built site. Run `python serve.py` once, or install Covey.")
        return Views(script.read_text("utf-8"), style.read_text("utf-8"))


def write_report(
    result: Result,
    presentation: Presentation,
    disclosure: DisclosureValues,
    *,
    verdict: Assessment | None = None,
    views: Views | None = None,
    cache: Cache | None = None,
) -> Work[bytes]:
    """Whatever is passed by keyword is otherwise found or worked out here."""
    views = views or Views.installed()
    original, result = result, (yield from redact(result, disclosure))
    prepared = result.prepared
    presentation = replace(
        presentation,
        pictures=presentation.pictures if disclosure["row_names"] else (),
        display=disclosed_display(prepared.table, presentation.display),
    )
    if not verdict or prepared.features != original.prepared.features:
        verdict = yield from result.assess()
    methods = methods_text(replace(result, checked=verdict))
    data = yield from report_data(result, verdict, presentation, methods, cache or Cache())
    yield Progress("Writing the report", 1)
    # With no "<" in it, nothing that the user wrote can end the element that holds it.
    held = json.dumps(_plain(data), separators=(",", ":")).replace("<", "\\u003c")
    script = views.script.replace("</script", "<\\/script")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:"
    sentences = html.escape(" ".join(data.verdict.sentences))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Clusters in {html.escape(result.prepared.table.name)}</title>
<style>{views.style}</style>
</head>
<body>
<noscript><div class="stack">
<p>{sentences}</p><p>{html.escape(methods)}</p><p>The figures need JavaScript.</p>
</div></noscript>
<script type="application/json" id="report">{held}</script>
<script>{script}</script>
</body>
</html>
""".encode(errors="replace")


def _plain(value: object) -> object:
    """JSON values. An array becomes {"typed": its type in JavaScript, "items": ...}, with null for NaN."""
    if isinstance(value, np.ndarray):
        items = value.ravel().tolist()
        if value.dtype.kind == "f":
            items = _short(
                items, 3 if value.dtype == np.float32 else 10 if value.ndim > 1 else _digits(value)
            )
        elif value.dtype == bool:
            items = list(map(int, items))
        return {"typed": _ARRAY_TYPES.get(value.dtype.name, "Int32"), "items": items}
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _digits(values: "np.ndarray") -> int:
    """Enough to place each value within a ten-thousandth of their range, however far that is from 0."""
    known = values[np.isfinite(values)]
    spread = float(np.ptp(known)) if known.size else 0
    return 5 + (max(0, math.ceil(math.log10(abs(known).max() / spread))) if spread else 5)


def _short(numbers: list[float], digits: int) -> list[float | None]:
    rounded = (float(f"{number:.{digits}g}") if math.isfinite(number) else None for number in numbers)
    return [
        int(number) if number and abs(number) < 1e15 and number.is_integer() else number for number in rounded
    ]
