"""What each cluster of texts is about."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.measures import MOST_TOPICS, STAGE
from covey.labels import cluster_count
from covey.prepare.numerics import total
from covey.prepare.prepare import Prepared
from covey.prepare.text.terms import distinguishing_terms, terms_of, topic_name
from covey.work import Progress, Work

_TYPICAL_TEXTS = 3
# The words of a cluster are counted in a sample of its texts: so many in all, but at least so many each.
_SAMPLED, _LEAST_SAMPLED = 6000, 60
SHOWN_CHARACTERS, _SEARCHED_CHARACTERS = 280, 10_000


@dataclass(frozen=True)
class Topic:
    name: str
    """From the first of its words. Empty if it has none."""
    words: list[str]
    """The words and phrases that set it apart, the most telling first."""
    texts: list[str]
    """Those nearest its centre."""


def find_topics(prepared: Prepared, labels: Ints) -> Work[list[Topic]]:
    """For each of the largest `MOST_TOPICS` clusters. Empty if no text was clustered."""
    if shown := prepared.text_map:
        return _named(shown.words, shown.texts)
    k = min(cluster_count(labels), MOST_TOPICS) if prepared.texts else 0
    names = {column.name for column in prepared.texts}
    parts = [line for line, feature in enumerate(prepared.features) if feature.column in names]
    counts, sizes, typical, prose, overall = [], [], [], [], Counter[str]()
    for cluster in range(k):
        points = np.flatnonzero(labels == cluster)
        points = points[:: -(-len(points) // max(_LEAST_SAMPLED, _SAMPLED // k))]
        texts, found = texts_of(prepared, prepared.rows[points]), Counter[str]()
        for text in texts:
            yield Progress(STAGE, cluster / k)
            found.update(terms_of(text))
        counts.append(found)
        sizes.append(len(texts))
        overall.update(found)
        prose.append("\n".join(texts)[:_SEARCHED_CHARACTERS])
        typical.append(_most_central(texts, prepared.matrix[points][:, parts]))
    words = [distinguishing_terms(*each, overall, sum(sizes)) for each in zip(counts, sizes, strict=True)]
    spelled = [[_as_written(term, own) for term in terms] for terms, own in zip(words, prose, strict=True)]
    return _named(spelled, typical)


def _as_written(term: str, prose: str) -> str:
    """With capitals if it always has them inside a sentence, as "UK" and "Huawei" do."""
    found = re.findall(rf"(?<=[\w,] ){re.escape(term)}\b", prose, re.IGNORECASE)
    return term if term in found else max(found, key=found.count, default=term)


def texts_of(prepared: Prepared, rows: Ints) -> list[str]:
    """Of a row with several columns of text, all of them."""
    by_column = [
        zip(column.texts(rows), column.blank[rows].tolist(), strict=True) for column in prepared.texts
    ]
    return [" — ".join(text for text, blank in cells if not blank) for cells in zip(*by_column, strict=True)]


def openings_of(prepared: Prepared, rows: Ints) -> list[str]:
    return list(map(opening, texts_of(prepared, rows)))


def opening(text: str) -> str:
    """As much of it as is shown, on one line."""
    line = " ".join(text[: 2 * SHOWN_CHARACTERS].split())
    return line if len(line) <= SHOWN_CHARACTERS else line[: SHOWN_CHARACTERS - 1] + "…"


def _most_central(texts: Sequence[str], vectors: Floats) -> list[str]:
    """No two have the same words."""
    vectors = np.nan_to_num(vectors)
    nearness, chosen = total(vectors * total(vectors, 0), 1), dict[bytes, str]()
    for point in np.argsort(-nearness, kind="stable").tolist():
        if texts[point] and len(chosen) < _TYPICAL_TEXTS:
            chosen.setdefault(vectors[point].tobytes(), opening(texts[point]))
    return list(chosen.values())


def _named(words: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> list[Topic]:
    topics: list[Topic] = []
    for number, (terms, typical) in enumerate(zip(words, texts, strict=True), 1):
        name = topic_name(terms)
        is_taken = name and any(topic.name == name for topic in topics)
        topics.append(Topic(f"{name} ({number})" if is_taken else name, list(terms), list(typical)))
    return topics
