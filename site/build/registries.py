"""The package's tables of algorithms, metrics, linkages, kinds and choices, as the page needs them."""

from typing import Any

_WORDS = ("name", "title", "label", "help")


def registries() -> dict[str, object]:
    from covey.algorithms.hierarchy.build import suits
    from covey.algorithms.hierarchy.linkages import LINKAGES
    from covey.algorithms.registry import ALGORITHMS, MAIN_ALGORITHMS
    from covey.metrics.registry import METRICS
    from covey.prepare.propose.registry import KINDS
    from covey.prepare.recipe.recipe import AUTO, CHOICES

    return {
        "ALGORITHMS": [
            _facts(each, "metrics", "skips_blanks", "finds_k") | {"parameters": each.parameters()}
            for each in ALGORITHMS.values()
        ],
        "AUTO": AUTO,
        "MAIN_ALGORITHMS": MAIN_ALGORITHMS,
        "KINDS": [{"name": each.name, "title": each.title, "help": each.help} for each in KINDS.values()],
        "METRICS": [_facts(each, "precomputed") for each in METRICS.values()],
        "LINKAGES": [
            _facts(each) | {"metrics": [metric.name for metric in METRICS.values() if suits(each, metric)]}
            for each in LINKAGES.values()
        ],
        "CHOICES": [
            {"name": name, "stage": choice.stage, "form": choice.form, "label": choice.label}
            | {
                "help": choice.help if choice.label else "",
                "options": choice.options,
            }
            for name, choice in CHOICES.items()
        ],
    }


def _facts(entry: object, *more: str) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in (*_WORDS, *more)}
