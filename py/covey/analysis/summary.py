"""A Result in a few lines, as a prompt and a notebook show it."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from covey.algorithms.base import Model
from covey.labels import cluster_sizes
from covey.prepare.notes import few_by_name
from covey.prepare.prepare import Prepared
from covey.prepare.propose.registry import kind_of
from covey.prepare.recipe.recipe import Recipe
from covey.wording import capitalised, counted, shortened
from covey.work import finish

if TYPE_CHECKING:
    from covey.assess.verdict import Assessment

_MOST_CLUSTERS, _TRAITS = 10, 2


def read_as_sentence(prepared: Prepared, asked: Recipe) -> str:
    """Such as "Read as counts: logged, and compared by pattern, not level." """
    recipe = prepared.recipe
    *others, last = prepared.receipt.gist or ["all columns left on one scale"]
    steps = f"{', '.join(others)}, and {last}" if others else last
    proposed = (recipe.roles or {}).keys() - {
        *(asked.roles or ()),
        recipe.subject,
        *(recipe.time or ()),
    }
    aside = [c.name for c in prepared.source.columns if c.name in proposed and c.role == "describe"]
    ending = f" {few_by_name(aside)} {'are' if aside[1:] else 'is'} set aside." if aside else ""
    return f"Read as {kind_of(recipe).title}: {steps}.{ending}"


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
        lines.append(["Noise", f"{noise:,}", "", "", ""])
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
