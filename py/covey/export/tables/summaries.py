"""The workbook's Profile and Rules sheets."""

from collections.abc import Sequence

import numpy as np

from covey.analysis.added_columns import cluster_names
from covey.analysis.cache import Cache
from covey.analysis.figures.describe import in_words
from covey.analysis.result import Result
from covey.assess.describe.measures import STAGE, SortedRows, explained_variance, measure_columns
from covey.assess.describe.phrases import places_for
from covey.assess.describe.profiles import Profiles
from covey.assess.describe.rules.find import Rules
from covey.assess.describe.table import SHADE_COLOURS, STATISTIC_TITLES, Line, default_statistic, tabulate
from covey.export.tables.workbook import Cell, SummarySheet
from covey.export.tables.xlsx_file import Style
from covey.wording import shortened
from covey.work import Progress, Work, as_part

_MOST_MEASURES, _SHADES = 2000, 5
_HEADING = Style(bold=True, fill="EFEDE6", wraps=True)
_NUMBER_HEADING = _HEADING._replace(align="right")
_WORDS, _RIGHT_WORDS = Style(wraps=True), Style(align="right", wraps=True)
_COUNT, _PERCENT = Style("#,##0"), Style("0%")
_ABOUT = (
    "Orange is above the whole, and blue below. Blanks are skipped.",
    "A share of a total is orange where it is more than the cluster's share of the rows.",
)


def summary_sheets(result: Result, names: Sequence[str], cache: Cache) -> Work[list[SummarySheet]]:
    titles = cluster_names(names, len(result.sizes))
    profiles, rules = yield from as_part(in_words(result, cache), STAGE, 0, 0)
    profile = yield from as_part(_profile_sheet(result, profiles, titles), STAGE, 0, 0)
    return [profile] if result.prepared.texts else [profile, _rules_sheet(rules, titles)]


def _profile_sheet(result: Result, profiles: Profiles, titles: Sequence[str]) -> Work[SummarySheet]:
    prepared, groups = result.prepared, SortedRows.of(result.prepared, result.labels)
    sizes = [*groups.sizes.tolist(), len(groups.rows)]
    rows = [
        [
            *(Cell(text, _HEADING) for text in ("Column", "Statistic")),
            *(Cell(text, _NUMBER_HEADING) for text in (*titles[: len(groups.sizes)], "All rows")),
            Cell("Clustered on", _NUMBER_HEADING),
        ],
        [Cell("Rows"), Cell("Count"), *(Cell(size, _COUNT) for size in sizes)],
        [Cell("Rows"), Cell("Share"), *(Cell(size / sizes[-1], _PERCENT) for size in sizes)],
    ]
    for title, texts in {
        "Suggested name": [each.suggested_name for each in profiles.clusters],
        "Words": [", ".join(each.topic.words) for each in profiles.clusters if each.topic],
        "Typical texts": ["\n".join(each.topic.texts) for each in profiles.clusters if each.topic],
        "Markers": [", ".join(shortened(m.name) for m in each.markers) for each in profiles.clusters],
    }.items():
        if any(text and text != name for text, name in zip(texts, titles, strict=False)):
            rows.append([Cell(title), Cell(None), *(Cell(text, _RIGHT_WORDS) for text in texts)])

    notes = [*_ABOUT, *profiles.notes]
    if prepared.shaped.by_depth:
        notes.append("The counts are normalised for depth.")
    for statistic in dict.fromkeys([default_statistic(prepared), "mean", "median", "total"]):
        if statistic in ("pattern", "mean"):
            measures = yield from measure_columns(prepared, groups, by_row=statistic == "pattern")
            if len(measures) > _MOST_MEASURES:
                notes.append(
                    f"Of {len(measures):,} columns, these are the {_MOST_MEASURES:,} that differ most."
                )
                kept = np.argsort(-explained_variance(measures, groups), kind="stable")[:_MOST_MEASURES]
                measures = [measures[place] for place in np.sort(kept).tolist()]
        rows.append([])
        for line in (yield from tabulate(measures, groups, statistic)):
            yield Progress(STAGE, 1)
            measure = line.measure
            repeats = (
                measure.is_share if statistic == "median" else statistic == "pattern" and not measure.by_row
            )
            if not repeats and not np.isnan(line.values).all():
                is_rate = measure.is_share and statistic == "mean"
                rows.append(
                    _profile_row(line, "Share of cluster" if is_rate else STATISTIC_TITLES[statistic])
                )
    rows += [[], *([Cell(note)] for note in dict.fromkeys(notes))]
    longest = max((len(str(row[0].value)) for row in rows if len(row) > 1), default=0)
    widths = [min(50, longest + 3), 23, *[22] * len(groups.sizes), 12, 13]
    return SummarySheet("Profile", rows, widths)


def _profile_row(line: Line, statistic: str) -> list[Cell]:
    places = places_for(line.measure, line.values)
    whole = "0" if line.measure.is_year else "#,##0"
    digits = "0.00E+00" if places is None else whole + ("." + "0" * places if places > 0 else "")
    shown, values = "0%" if line.is_share else digits, line.values
    if line.measure.is_duration and not line.is_share:
        shown, values = "[h]:mm:ss", values / 86_400  # A spreadsheet counts in days.
    elif line.measure.is_date:
        shown, values = "yyyy-mm-dd", values.round()
    fills = [*map(_fill, line.shades.tolist()), None]
    return [
        Cell(line.measure.name),
        Cell(statistic),
        *(Cell(value, Style(shown, fill=fill)) for value, fill in zip(values.tolist(), fills, strict=True)),
        Cell("yes" if line.measure.is_feature else "no", _RIGHT_WORDS),
    ]


def _fill(shade: float) -> str | None:
    strength = round(abs(shade) * _SHADES) / _SHADES
    colour = bytes.fromhex(SHADE_COLOURS[shade > 0][1:])
    return bytes(round(255 - strength * (255 - part)) for part in colour).hex().upper() if strength else None


def _rules_sheet(rules: Rules, titles: Sequence[str]) -> SummarySheet:
    rows = [
        [
            *(Cell(text, _HEADING) for text in ("Cluster", "Rule")),
            *(Cell(text, _NUMBER_HEADING) for text in ("Rows", "Coverage", "Accuracy")),
        ]
    ]
    for rule in rules:
        title = Cell(titles[rule.cluster - 1] if rule.cluster else "Unusual", _WORDS)
        premise = Cell("\nand ".join(rule.conditions) or "Every row", _WORDS)
        scores = Cell(rule.rows, _COUNT), Cell(rule.coverage, _PERCENT), Cell(rule.accuracy, _PERCENT)
        rows.append([title, premise, *scores])
    about = "Coverage is the share of those rows that meet a rule. Accuracy is how often it is then right."
    rows += [[], *([Cell(note)] for note in [*rules.notes, *([about] if rules.held_out else [])])]
    return SummarySheet("Rules", rows, [26, 64, 10, 11, 11])
