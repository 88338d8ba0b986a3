"""A Result in a few lines, as a prompt and a notebook show it."""

from html import escape
from typing import TYPE_CHECKING

from covey.assess.describe.profiles import describe
from covey.wording import capitalised, counted, shortened
from covey.work import finish

if TYPE_CHECKING:
    from covey.analysis.result import Result

_MOST_CLUSTERS, _TRAITS = 10, 2


def one_line(result: "Result") -> str:
    """Such as "342 of 344 rows in 3 clusters. Method: k-means (seed 0)"."""
    clustered, total = sum(result.sizes), result.prepared.table.row_count
    rows = f"{f'{clustered:,} of ' if clustered < total else ''}{counted(total, result.prepared.noun)}"
    method = result.model.summary(result.recipe.distance)
    return f"{rows} in {counted(len(result.sizes), 'cluster')}. Method: {method}"


def as_html(result: "Result") -> str:
    """With no colours or fonts of its own, so that it suits any notebook's theme."""
    from covey.analysis.read_as import read_as_sentence

    verdict, sizes = result.verdict, result.sizes
    profiles = finish(describe(result.prepared, result.labels)).clusters[:_MOST_CLUSTERS]
    lines = [
        [
            str(cluster + 1),
            f"{profile.size:,}",
            "yes" if verdict.distinct[cluster] else "no",
            "" if (stability := verdict.stability[cluster]) is None else f"{stability:.2f}",
            "; ".join(trait.text for trait in profile.traits[:_TRAITS])
            or ", ".join(shortened(marker.name) for marker in profile.markers[:_TRAITS]),
        ]
        for cluster, profile in enumerate(profiles)
    ]
    if rest := sizes[len(lines) :]:
        lines.append([f"{len(rest):,} more", f"{sum(rest):,}", "", "", ""])
    if noise := len(result.labels) - sum(sizes):
        lines.append(["Noise", f"{noise:,}", "", "", ""])
    head = ["Cluster", f"{capitalised(result.prepared.noun)}s", "Distinct", "Stability", "What sets it apart"]
    notes = [read_as_sentence(result), *([result.auto.sentence] if result.auto else []), *result.notes]
    # The two classes keep MathJax from taking the text between two dollar signs for a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{escape(verdict.headline)}.</strong> {escape(' '.join(verdict.sentences))}</p>"
        f"<p>{escape(one_line(result))}.</p>"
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
