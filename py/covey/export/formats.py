"""The table of formats, and the one way to make any of them from a result."""

from collections.abc import Callable
from dataclasses import dataclass, field

from covey.analysis.added_columns import added_columns, cluster_names
from covey.analysis.cache import Cache
from covey.analysis.figures.dendrogram import drawn_linkage
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.export.methods import methods_text
from covey.export.report import write_report
from covey.export.script import Source, script
from covey.export.sharing.disclosure import default_disclosure
from covey.export.sql import rules_sql
from covey.export.tables.sheet import Sheet, clustered_sheet, delimited
from covey.export.tables.summaries import summary_sheets
from covey.export.tables.workbook import workbook
from covey.export.trees import linkage_csv, newick
from covey.prepare.draft import row_names
from covey.project.file import write_project
from covey.project.project import Presentation
from covey.work import Progress, Work


@dataclass(frozen=True)
class Export:
    """All that any format needs."""

    result: Result
    source: Source
    presentation: Presentation = field(default_factory=Presentation)
    cache: Cache = field(default_factory=Cache)

    def sheet(self, *, by_point: bool = False) -> Work[Sheet]:
        result = self.result
        points = result.prepared.by_point() if by_point else result.prepared
        names = cluster_names(self.presentation.names, len(result.sizes))
        confidence = result.checked.confidence if result.checked else None
        added = added_columns(points, result.labels, names, confidence, result.model)
        return clustered_sheet(points, added)


@dataclass(frozen=True)
class Format:
    suffix: str
    """Picks the format of a path."""
    ending: str
    """Follows the table's own name in a download."""
    media_type: str
    write: Callable[[Export], Work[bytes]]
    needs_tree: bool = False

    def content(self, export: Export) -> Work[bytes]:
        if self.needs_tree and export.result.linkage is None:
            title = export.result.model.algorithm.title
            raise CoveyError(f"A {self.suffix} file holds a tree, and {title} builds none. Use a tree.")
        return self.write(export)


def _workbook(export: Export) -> Work[bytes]:
    summaries = yield from summary_sheets(export.result, export.presentation.names, export.cache)
    prepared, others = export.result.prepared, {}
    if prepared.shaped.owners is not None:
        others[f"{prepared.noun.capitalize()}s"] = yield from export.sheet(by_point=True)
    return (yield from workbook((yield from export.sheet()), summaries, **others))


def _newick(export: Export) -> Work[bytes]:
    prepared, linkage = export.result.prepared, (yield from drawn_linkage(export.result, export.cache))
    assert linkage is not None
    return (yield from newick(linkage, row_names(prepared.table, prepared.rows)))


def _linkage(export: Export) -> Work[bytes]:
    assert export.result.linkage is not None
    return linkage_csv(export.result.linkage)


def _report(export: Export) -> Work[bytes]:
    return write_report(
        export.result,
        export.presentation,
        default_disclosure(export.result, export.presentation.display),
        cache=export.cache,
    )


def _text(text: str) -> Work[bytes]:
    yield Progress("Writing the file", 1)
    return text.encode(errors="replace")


def write_sheet(format: str, sheet: Work[Sheet]) -> Work[bytes]:
    return (yield from SHEET_WRITERS[format]((yield from sheet)))


SHEET_WRITERS: dict[str, Callable[[Sheet], Work[bytes]]] = {
    "csv": delimited,
    "tsv": lambda sheet: delimited(sheet, "\t"),
    "xlsx": workbook,
}
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_TSV = "text/tab-separated-values"

FORMATS = {
    "csv": Format(".csv", "-clusters.csv", "text/csv", lambda e: write_sheet("csv", e.sheet())),
    "tsv": Format(".tsv", "-clusters.tsv", _TSV, lambda e: write_sheet("tsv", e.sheet())),
    "points": Format(
        ".points.csv", ".points.csv", "text/csv", lambda e: write_sheet("csv", e.sheet(by_point=True))
    ),
    "xlsx": Format(".xlsx", "-clusters.xlsx", _XLSX, _workbook),
    "sql": Format(
        ".sql", "-rules.sql", "application/sql", lambda e: rules_sql(e.result, e.presentation.names)
    ),
    "nwk": Format(".nwk", ".nwk", "text/x-nh", _newick, needs_tree=True),
    "linkage": Format(".linkage.csv", ".linkage.csv", "text/csv", _linkage, needs_tree=True),
    "html": Format(".html", "-report.html", "text/html", _report),
    "covey": Format(
        ".covey", ".covey", "application/x-covey", lambda e: write_project(e.result, e.presentation)
    ),
    "methods": Format(".txt", "-methods.txt", "text/plain", lambda e: _text(methods_text(e.result) + "\n")),
    "script": Format(
        ".py",
        "-clusters.py",
        "text/x-python",
        lambda e: _text(script(e.result, e.source, e.presentation.names)),
    ),
}
