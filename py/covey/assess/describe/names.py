"""A name to suggest for each cluster: a known class, its markers, trend or bearing, or its traits."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from covey.arrays import Floats
from covey.assess.describe.markers import Marker, clusters_samples
from covey.assess.describe.measures import Measure, SortedRows, explained_variance, over_time
from covey.assess.describe.phrases import trait_words
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.prepare.steps.points.events import TRAITS
from covey.prepare.steps.points.gathering import Numerals

NOTABLE = 0.25
"""A difference of fewer standard deviations than this is no trait."""
# By rank, a cluster is high if its median is among the top third of the rows. So many columns are tried.
_NOTABLE_RANK, _MOST_RANKED = 1 / 3, 30
# A level names a cluster by itself if it has this share of the cluster, and the cluster this share of it.
_NAMESAKE = 0.7
# A series rises or falls if its correlation with time is at least this.
_STEADY = 0.8
_WORDS_A_NAME, _LONGEST_WORD, _MANY_FEATURES = 2, 30, 12
_RUN_TOGETHER = re.compile(r"[A-Z]?[a-z]+([A-Z][a-z]{2,}|_[A-Z]?[a-z]+)+")
_IN_BRACKETS = re.compile(r"(?<=\S)\s*[(\[].*[)\]]$")
_COUNTING_WORDS = {"n", "num", "nb", "mnt", "amt"}
_BARE_ANSWERS = {"yes", "true", "other", "high", "medium", "low"}
_COMPASS = ("North", "North-east", "East", "South-east", "South", "South-west", "West", "North-west")
# A cluster of places is central within this share of the rows' root mean square distance from their middle.
_CENTRAL = 0.25

Word = tuple[str, str]
"""A qualifier, which may be empty, and what it qualifies."""


def suggest_names(
    prepared: Prepared,
    measures: Sequence[Measure],
    groups: SortedRows,
    markers: Sequence[Sequence[Marker]],
    typical: Sequence[Sequence[str]],
) -> list[str]:
    """No two are the same. A cluster gets "" if there is nothing to tell it by."""
    k = len(groups.sizes)
    if k < 2 or not measures:
        return [""] * k
    if links := prepared.shaped.links:
        strengths = np.bincount(links.sources, links.weights, links.count)[groups.rows]
        hubs = np.array([groups.rows[part][strengths[part].argmax()] for part in groups.parts[:-1]])
        return [f"Around {_clipped(name)}" for name in row_names(prepared.table, hubs)]
    shares = [measure for measure in measures if measure.level is not None]
    features = [measure for measure in measures if measure.is_feature] or list(measures)
    variables = prepared.shaped.variables
    is_one_series = prepared.recipe.kind == "series" and len(set(variables.values())) <= 1
    traits = over_time(features, variables) if variables and not is_one_series else features
    effects, explained = np.array([each.effects for each in traits]), explained_variance(traits, groups)
    most_explained = np.argsort(-explained, kind="stable")[:_MOST_RANKED]
    by_example, names = _has_numbered_features(prepared), list[str]()
    is_by_position = prepared.recipe.kind == "places" and len(prepared.features) == 3
    bearings = _bearings(prepared, groups) if is_by_position else []
    for cluster in range(k):
        options = [_namesake(shares, groups, cluster)]
        if markers[cluster] and clusters_samples(prepared):
            options.append(_joined([("high", _clipped(m.name)) for m in markers[cluster][:_WORDS_A_NAME]]))
        elif bearings:
            options.append(bearings[cluster])
        elif is_one_series:
            options += _trends(features, cluster, variables)
        elif by_example and typical[cluster]:
            examples = (_IN_BRACKETS.sub("", name) for name in typical[cluster][:_WORDS_A_NAME])
            options.append("Like " + " and ".join(dict.fromkeys(map(_clipped, examples))))
        telling = _telling(traits, effects, explained, cluster)
        words = [_word(traits[line], effects[line, cluster] > 0) for line in telling]
        words = words or _by_rank([traits[line] for line in most_explained], groups, cluster)
        options = [*filter(None, [*options, _joined(words[:_WORDS_A_NAME]), _joined(words)])]
        options = options or ["Near the average"]
        taken = set(map(_gist, names))
        names.append(next((name for name in options if _gist(name) not in taken), options[0]))
    return _told_apart(names, traits)


def _gist(name: str) -> frozenset[str]:
    """The same for "Low age and pay" as for "Low pay and age"."""
    phrases = (phrase.split(" ") for phrase in name.casefold().split(", "))
    return frozenset(f"{words[0]} {word}" for words in phrases for word in words)


def _told_apart(names: Sequence[str], features: Sequence[Measure]) -> list[str]:
    """Clusters that words cannot tell apart go by their means, in the column where those differ most."""
    gists, told = [_gist(name) for name in names], list[str]()
    for cluster, name in enumerate(names):
        twins = [other for other, gist in enumerate(gists) if gist == gists[cluster]]
        if twins[1:]:
            measure = max(features, key=lambda each: np.diff(np.sort(each.effects[twins])).min().round(9))
            name = trait_words(measure, cluster, " about")[0]
        told.append(f"{name} ({cluster + 1})" if name in told else name)
    return told


def _has_numbered_features(prepared: Prepared) -> bool:
    """Whether the rows' names say more than the features' do, as with genes by patient_1, patient_2..."""
    label, features = prepared.table.label, prepared.features
    if label is None or label.numbers is not None or len(features) <= _MANY_FEATURES:
        return False
    return len({re.sub(r"\d+", "", feature.column) for feature in features}) == 1


def _bearings(prepared: Prepared, groups: SortedRows) -> list[str]:
    """Where each cluster lies from the middle of the places. Those that lie one way are numbered outwards."""
    columns = {column.name: np.asarray(column.numbers) for column in prepared.table.columns}
    offsets = np.array([columns[feature.column][groups.rows] for feature in prepared.features[:2]])
    east, north = np.transpose([offsets[:, part].mean(axis=1) for part in groups.parts[:-1]])
    distances, spread = np.hypot(east, north), np.sqrt(offsets.var(axis=1).sum())
    eighths = np.rint(np.arctan2(east, north) / (np.pi / 4)).astype(int)
    ways = np.where(distances < _CENTRAL * spread, "Central", np.take(_COMPASS, eighths))
    return [
        f"{way} {np.sum(distances[ways == way] <= distance)}" if np.sum(ways == way) > 1 else str(way)
        for way, distance in zip(ways, distances, strict=True)
    ]


def _trends(measures: Sequence[Measure], cluster: int, variables: Mapping[str, str]) -> list[str]:
    """Such as "High, rising", and then the same with more detail."""
    times = [m for m in measures if m.level is None and not np.isnan(m.means[cluster])]
    means = np.array([measure.means[cluster] for measure in times])
    if len(times) < 3 or not np.ptp(means) or not any(each.sd for each in times):
        return []
    level = float(np.average([each.effects[cluster] for each in times], weights=[each.sd for each in times]))
    slope = np.corrcoef(means, np.arange(len(means)))[0, 1]
    titles = [each.column.removeprefix(variables.get(each.column, "")).strip() for each in times]
    peak, trough = (_at(_clipped(titles[place])) for place in (means.argmax(), means.argmin()))
    height = (
        "" if times[0].by_row else "high" if level > NOTABLE else "low" if level < -NOTABLE else "middling"
    )
    trend = "rising" if slope > _STEADY else "falling" if slope < -_STEADY else f"peak {peak}"
    name = ", ".join(filter(None, [height, trend]))
    name = name[0].upper() + name[1:]
    return [name, f"{name}, trough {trough}"]


def _at(time: str) -> str:
    return time if time.startswith("at ") else f"{'at' if ':' in time else 'in'} {time}"


def _namesake(shares: Sequence[Measure], groups: SortedRows, cluster: int) -> str:
    def overlap(measure: Measure) -> float:
        share, overall = measure.means[cluster], measure.means[-1]
        if not measure.effects[cluster] >= NOTABLE:
            return 0
        return float(min(share, share * groups.sizes[cluster] / (overall * len(groups.rows))))

    best = max(shares, key=overlap, default=None)
    return _joined([_word(best, True)]) if best and overlap(best) >= _NAMESAKE else ""


def _telling(measures: Sequence[Measure], effects: Floats, explained: Floats, cluster: int) -> list[int]:
    """Greedily, traits that are large, matter to all the clusters, and set the nearest rival apart."""
    own = effects[:, cluster]
    leads = np.sign(own)[:, None] * (own[:, None] - np.delete(effects, cluster, axis=1))
    strengths = abs(own) * [_is_true_of_most(measure, cluster) for measure in measures]
    columns = np.array([measure.column for measure in measures], object)
    available, lead, chosen = strengths >= NOTABLE, np.zeros(leads.shape[1]), list[int]()
    while available.any() and len(chosen) <= _WORDS_A_NAME:
        merits = np.minimum(strengths, 1.5) + 3 * explained + 1.5 * np.maximum(leads, lead).min(axis=1)
        chosen.append(int(np.where(available, merits.round(9), -np.inf).argmax()))
        lead = np.maximum(lead, leads[chosen[-1]])
        available &= columns != columns[chosen[-1]]
    return chosen


def _by_rank(measures: Sequence[Measure], groups: SortedRows, cluster: int) -> list[Word]:
    """A long tail swells a column's mean and deviation, and so hides how a cluster differs from most rows."""
    found = []
    for measure in measures:
        if measure.numbers is not None and not measure.is_share and measure.counts[cluster]:
            values = measure.numbers[groups.rows]
            # The share of all rows that lie below the cluster's median, less the share that lie above.
            lead = float(np.nanmean(np.sign(np.nanmedian(values[groups.parts[cluster]]) - values)))
            if abs(lead) >= _NOTABLE_RANK:
                found.append((-abs(lead), _word(measure, lead > 0)))
    return [word for _, word in sorted(found)[: _WORDS_A_NAME + 1]]


def _is_true_of_most(measure: Measure, cluster: int) -> bool:
    """A cluster is not named for a level that it lacks, or for lacking what most rows lack."""
    if not measure.is_share:
        return True
    if measure.effects[cluster] > 0:
        return bool(measure.means[cluster] > 0.5)
    return measure.level is None and bool(measure.means[cluster] < 0.2 and measure.means[-1] > 0.4)


def _word(measure: Measure, is_above: bool) -> Word:
    column = _clipped(_as_words(_IN_BRACKETS.sub("", measure.column)))
    if measure.level is not None:
        level = _clipped(measure.level)
        if level.casefold() in ("no", "none", "false"):
            return "no", column
        is_word = sum(map(str.isalpha, level)) >= (3 if level.isupper() else 4)
        speaks_for_itself = is_word and level.casefold() not in _BARE_ANSWERS
        return "", level if speaks_for_itself else f"{_clipped(measure.column)}: {level}"
    if measure.is_share:
        return ("", _clipped(measure.column)) if is_above else ("no", column)
    if measure.column in TRAITS and isinstance(measure.source and measure.source.cells, Numerals):
        return TRAITS[measure.column][not is_above], ""
    return "high" if is_above else "low", column


def _joined(words: Sequence[Word]) -> str:
    """Such as "High Income and Wine", or "High Income, low Age"."""
    text, before = "", None
    # "No car, garden" would deny both.
    for qualifier, subject in sorted(dict.fromkeys(words), key=lambda word: word[0] == "no"):
        if qualifier in ("high", "low") and qualifier == before:
            text += f" and {subject}"
        else:
            phrase = f"{qualifier if text else qualifier.capitalize()} {subject}".strip()
            text += f", {phrase}" if text else phrase
        before = qualifier
    return text


def _as_words(column: str) -> str:
    """From NumStorePurchases or total_spend to "store purchases" or "total spend". A code stays as it is."""
    if not _RUN_TOGETHER.fullmatch(column):
        return column
    first, *rest = re.sub("_|(?<=[a-z])(?=[A-Z])", " ", column).lower().split()
    return " ".join(rest if first in _COUNTING_WORDS else [first, *rest])


def _clipped(text: str) -> str:
    """Long names, such as files' paths, tend to differ at the end."""
    opening = _LONGEST_WORD // 3
    return text if len(text) <= _LONGEST_WORD else f"{text[:opening]}…{text[opening + 1 - _LONGEST_WORD :]}"
