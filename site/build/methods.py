"""The package's tables of metrics and linkages, for the page's menus and axis titles."""


def describe_methods() -> dict[str, object]:
    from covey.algorithms.hierarchy.build import suits
    from covey.algorithms.hierarchy.linkages import METHODS
    from covey.metrics.registry import METRICS

    words = ("name", "title", "label", "help")
    return {
        "metrics": [{word: getattr(metric, word) for word in words} for metric in METRICS.values()],
        "linkages": [
            {word: getattr(method, word) for word in words}
            | {"metrics": [metric.name for metric in METRICS.values() if suits(method, metric)]}
            for method in METHODS.values()
        ],
    }
