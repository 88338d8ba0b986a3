"""What a person reads in the terminal after a clustering."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from covey.analysis.added_columns import cluster_names
from covey.analysis.assign import Assignment
from covey.analysis.examine import Evidence
from covey.analysis.result import Result
from covey.assess.describe.phrases import percent
from covey.assess.describe.profiles import describe
from covey.assess.scores.external import Match
from covey.cli.terminal import print_section, print_table, say, watch
from covey.prepare.draft import row_names
from covey.project.project import Project
from covey.wording import capitalised, counted, listed, shortened

_MOST_CLUSTERS, _MOST_LEVELS, _TRAITS, _MARKERS, _MOST_COLUMNS = 20, 8, 2, 5, 8


def print_result(
    result: Result,
    names: Sequence[str],
    evidence: Evidence | None,
    match: Match | None,
    outputs: Sequence[Path],
) -> None:
    prepared, sizes = result.prepared, result.sizes
    rows = _some_of(sum(sizes), prepared.table.row_count, result.prepared.noun)
    say(f"{prepared.table.name}: {rows} in {counted(len(sizes), 'cluster')}", "bold")
    say(result.read_as)
    say(_method(result))
    if result.auto_sentence:
        say(result.auto_sentence)
    titles = [shortened(name) for name in cluster_names(names, len(sizes))[:_MOST_CLUSTERS]]
    _print_clusters(result, titles)
    if evidence:
        verdict = evidence.verdict.worded(names)
        print_section(f"Verdict: {verdict.headline}", [*verdict.sentences, *verdict.notes])
        for title, lines in evidence.sections(names).items():
            print_section(title, lines)
    if match:
        print_section(f"Against {shortened(match.column)}", [match.sentence])
        if len(match.levels) <= _MOST_LEVELS:
            counts = (
                [title, *(f"{n:,}" for n in row)] for title, row in zip(titles, match.counts, strict=False)
            )
            print_table([""], list(map(shortened, match.levels)), counts)
    print_section("Notes", result.notes)
    _print_ending(
        outputs, [] if result.checked else ["Add --check to learn whether to believe these clusters."]
    )


def print_assignment(assigned: Assignment, project: Project, outputs: Sequence[Path]) -> None:
    table, before = assigned.points.table, project.result.sizes
    rows = _some_of(sum(assigned.sizes), table.row_count, project.result.prepared.noun)
    say(f"{table.name}: {rows} assigned to the clusters of {project.table.name}", "bold")
    lines = (
        [shortened(name), f"{size:,}", percent(size / len(assigned.labels)), percent(old / sum(before))]
        for name, size, old in zip(
            cluster_names(project.names, len(before)), assigned.sizes, before, strict=True
        )
    )
    print_table([""], ["Rows", "Share", "Share before"], lines)
    print_section("Notes", assigned.notes)
    _print_ending(outputs, [])


def _method(result: Result) -> str:
    columns = [shortened(line.name) for line in result.prepared.receipt.features]
    how = capitalised(result.model.summary(result.recipe.distance))
    if not columns:
        return how
    features = ", ".join(columns) if len(columns) <= _MOST_COLUMNS else counted(len(columns), "feature")
    return f"{how} on {features}"


def _print_clusters(result: Result, titles: Sequence[str]) -> None:
    prepared, sizes = result.prepared, result.sizes
    noun = result.prepared.noun
    profiles = watch(describe(prepared, result.labels)).clusters
    has_names = prepared.table.label is not None and prepared.table.label.numbers is None
    for cluster, title in enumerate(titles):
        facts = [counted(sizes[cluster], noun), percent(sizes[cluster] / len(result.labels))]
        if result.checked and (stability := result.checked.stability[cluster]) is not None:
            facts.append(f"stability {stability:.2f}")
        lines = [trait.text for trait in profiles[cluster].traits[:_TRAITS]]
        if topic := profiles[cluster].topic:
            lines[:0] = [", ".join(topic.words), *(f"“{text}”" for text in topic.texts[:1])]
        if markers := profiles[cluster].markers[:_MARKERS]:
            lines.append(f"markers: {', '.join(shortened(marker.name) for marker in markers)}")
        if (medoids := result.model.medoids) is not None:
            [medoid] = row_names(prepared.table, prepared.rows[medoids[[cluster]]])
            lines.append(f"its most typical row (medoid) is {shortened(medoid)}")
        elif has_names and (not result.prepared.shaped.has_file_rows or not markers):
            first = prepared.rows[np.flatnonzero(result.labels == cluster)[:3]]
            lines.append(
                f"includes {listed(list(map(shortened, row_names(prepared.table, first))), sizes[cluster])}"
            )
        print_section(f"{title}: {', '.join(facts)}", lines or ["no column sets it apart"])
    if smaller := sizes[len(titles) :]:
        say()
        say(f"And {counted(len(smaller), 'more cluster')}, with {counted(sum(smaller), noun)} in all.")
    if noise := len(result.labels) - sum(sizes):
        print_section(
            f"Unusual: {counted(noise, noun)}, {percent(noise / len(result.labels))}", ["in no cluster"]
        )


def _print_ending(outputs: Sequence[Path], hints: list[str]) -> None:
    if not outputs:
        hints = [*hints, "Add -o clusters.csv to get every row back with its cluster."]
    say()
    for path in outputs:
        say(f"Wrote {path}")
    for hint in hints:
        say(hint, "dim")


def _some_of(count: int, total: int, noun: str) -> str:
    return f"{count:,} of {counted(total, noun)}" if count < total else counted(total, noun)
