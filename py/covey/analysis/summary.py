"""A Result in a few lines, as a prompt and a notebook show it."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from covey.algorithms.base import Model
from covey.labels import cluster_sizes
from covey.prepare.prepare import Prepared
from covey.prepare.propose.registry import kind_of
from covey.prepare.recipe.recipe import Recipe
from covey.tables.infer.roles import CATEGORICAL
from covey.wording import capitalised, counted, listed, quoted_list, shortened
from covey.work import finish

if TYPE_CHECKING:
    from covey.assess.verdict import Assessment

_MOST_CLUSTERS, _TRAITS = 10, 2
_SORTS = ("measurements", "answers", "categories", "cycles", "places", "text")


def read_as_sentence(prepared: Prepared, asked: Recipe) -> str:
    """Such as "Read as counts: logged, and compared by pattern, not level." """
    recipe = prepared.recipe
    gist = [*prepared.receipt.gist] or ["all columns left on one scale"]
    if recipe.kind == "mixed" and (recipe.weights or {}).keys() - set(asked.weights or ()):
        gist.append("weighted by what the columns share")
    steps = f"{', '.join(gist[:-1])}, and {gist[-1]}" if gist[1:] else gist[0]
    chosen = {*(asked.roles or ()), recipe.subject, *(recipe.time or ()), recipe.truth}
    weighs_categories = recipe.kind == "mixed" and asked.columns is None
    aside = [
        column.name
        for column in (prepared.source if prepared.shaped.owners is None else prepared.table).columns
        if column.role == "describe" and column.name not in chosen
        if column.name in (recipe.roles or ()) or (weighs_categories and column.aside in CATEGORICAL)
    ]
    ending = f" {quoted_list(aside)} {'are' if aside[1:] else 'is'} set aside." if aside else ""
    title = _sorts_of_column(prepared) if recipe.kind == "mixed" else kind_of(recipe).title
    return f"Read as {title}: {steps}.{ending}"


def _sorts_of_column(prepared: Prepared) -> str:
    recipe, sorts = prepared.recipe, set[str]()
    worded = {column.name for column in prepared.source.columns if column.numbers is None}
    indicators = prepared.dataset.indicators if recipe.scale == "typed" else None
    for line, feature in enumerate(prepared.features):
        if feature.part is not None and feature.column in (recipe.cycles or ()):
            sorts.add("cycles")
        elif feature.part is not None:
            sorts.add("text" if feature.column in [text.name for text in prepared.texts] else "places")
        elif not feature.numeric or (indicators is not None and indicators[line]):
            sorts.add("categories")
        else:
            sorts.add("answers" if feature.column in worded else "measurements")
    return listed([sort for sort in _SORTS if sort in sorts], most=len(_SORTS))


def one_line(prepared: Prepared, model: Model) -> str:
    """Such as "342 of 344 rows in 3 clusters. Method: k-means (seed 0)"."""
    clustered, total = int(cluster_sizes(model.labels).sum()), prepared.table.row_count
    rows = f"{f'{clustered:,} of ' if clustered < total else ''}{counted(total, prepared.noun)}"
    method = model.summary(prepared.recipe.distance)
    return f"{rows} in {counted(model.k, 'cluster')}. Method: {method}"


def as_html(prepared: Prepared, model: Model, verdict: "Assessment", notes: Sequence[str]) -> str:
    """With no colours or fonts of its own, so that it suits any notebook's theme."""
    from covey.assess.describe.profiles import describe

    sizes = cluster_sizes(model.labels).tolist()
    profiles = finish(describe(prepared, model.labels)).clusters[:_MOST_CLUSTERS]
    lines = [
        [
            str(cluster + 1),
            f"{profile.size:,}",
            "yes" if verdict.distinct[cluster] else "no",
            "" if (stability := verdict.stability[cluster]) is None else f"{stability:.2f}",
            ", ".join(profile.topic.words if profile.topic else ())
            or "; ".join(trait.text for trait in profile.traits[:_TRAITS])
            or ", ".join(shortened(marker.name) for marker in profile.markers[:_TRAITS]),
        ]
        for cluster, profile in enumerate(profiles)
    ]
    if rest := sizes[len(lines) :]:
        lines.append([f"{len(rest):,} more", f"{sum(rest):,}", "", "", ""])
    if noise := len(model.labels) - sum(sizes):
        lines.append(["Unusual", f"{noise:,}", "", "", ""])
    head = ["Cluster", f"{capitalised(prepared.noun)}s", "Distinct", "Stability", "What sets it apart"]
    # The two classes keep MathJax from taking the text between two dollar signs for a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{escape(verdict.headline)}.</strong> {escape(' '.join(verdict.sentences))}</p>"
        f"<p>{escape(one_line(prepared, model))}.</p>"
        f"<table><thead>{_row('th', head)}</thead>"
        f"<tbody>{''.join(_row('td', line) for line in lines)}</tbody></table>"
        f"<details><summary>{counted(len(notes), 'note')}</summary>"
        f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul></details></div>"
    )


def _row(tag: str, cells: list[str]) -> str:
    sides = [*["right"] * (len(cells) - 1), "left"]
    spelt = (
        f'<{tag} style="text-align: {side}; padding-inline: 0.6em">{escape(cell)}</{tag}>'
        for cell, side in zip(cells, sides, strict=True)
    )
    return f"<tr>{''.join(spelt)}</tr>"
