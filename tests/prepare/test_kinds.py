import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances

import covey
from covey import CoveyError
from covey.analysis.read_as import read_as
from covey.export.methods import methods_text
from covey.work import finish

HALF, THIRD = np.arange(120) % 2, np.arange(120) % 3
AGREEMENT = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])


def random(seed=0):
    return np.random.default_rng(seed)


def frame(values, prefix, first="name", **others):
    table = pd.DataFrame(values, columns=[f"{prefix}{j + 1}" for j in range(np.shape(values)[1])])
    table.insert(0, first, [f"r{i}" for i in range(len(table))])
    return table.assign(**others)


def read(table):
    return covey.read_table(table.to_csv(index=False).encode())


def analysed(table, **choices):
    return covey.analyse(read(table), covey.Recipe(**{"algorithm": "kmeans", "k": 2} | choices))


def features(result):
    return [line.name for line in result.prepared.receipt.features]


def amounts():
    spend = np.exp(random().normal(0, 0.6, (120, 3)) + np.array([[2, 2, 7], [7, 2, 2]])[HALF]).round(2)
    table = pd.DataFrame(spend, columns=["food", "wine", "travel"])
    return table.assign(height=[*random(1).normal(170, 5, 119).round(), 1700], member=THIRD // 2)


def counts():
    level, depth = np.exp(random().uniform(3, 10, (120, 1))), np.array([1, 4, 0.5, 3, 1, 0.4])
    fold = np.where(HALF[:, None] == (np.arange(6) < 3), 6, 1)
    return frame(random(1).poisson(level * fold * depth), "s", "gene")


def survey():
    answers = AGREEMENT[3 * HALF[:, None] + random().integers(0, 2, (120, 5))].astype(object)
    answers[5, 0], answers[7, 2] = "Don't know", "Agre"
    ticks = {"owns": np.where(HALF, "x", ""), "rare": np.where(np.arange(120) < 2, "TRUE", "FALSE")}
    return frame(answers, "q", age=random(1).integers(20, 70, 120), **ticks)


def wide_series():
    values = 50 + np.arange(-4, 4) * (4 * HALF[:, None] - 2) + random().normal(0, 1, (120, 8))
    values[3, 4] = values[6, 0] = np.nan
    return frame(values.round(1), "sales 200")


def long_series():
    rows = [
        (f"Land {i}", 2000 + t, "AB"[i % 3 > 0], 50 + (t - 2.5) * (8 * (i % 2) - 4), 3.0 * t * (i % 2))
        for i in range(20)
        for t in range(6)
    ]
    table = pd.DataFrame(rows, columns=["country", "year", "bloc", "output", "rate"])
    table[["output", "rate"]] += random().normal(0, 0.5, (120, 2)).round(2)
    return table


def places():
    longitude = (random().normal(180 - 25 * HALF, 2) + 180) % 360 - 180
    latitude = random(1).normal(-20 + 14 * HALF, 1)
    return pd.DataFrame({"lat": latitude, "lon": longitude, "depth": random(2).uniform(0, 600, 120)}).round(3)


def places_alone():
    return places()[["lat", "lon"]]


TABLES = [
    (amounts, "mixed", HALF),
    (counts, "counts", HALF),
    (survey, "mixed", HALF),
    (wide_series, "series", HALF),
    (long_series, "series", np.arange(120) // 6 % 2),
    (places, "mixed", HALF),
    (places_alone, "places", HALF),
]


@pytest.mark.parametrize("make, kind, groups", TABLES)
@pytest.mark.parametrize("algorithm", ["kmeans", "tree"])
def test_a_kind_is_recognised_and_its_recipe_project_and_assignment_agree(
    make, kind, groups, algorithm, tmp_path
):
    table = read(make())
    result = covey.analyse(table, covey.Recipe(algorithm=algorithm, k=2))
    assert result.recipe.kind == kind and adjusted_rand_score(groups, result.clusters) == 1
    again = covey.analyse(table, covey.Recipe.from_values(result.recipe.to_values()))
    assert again.recipe == result.recipe and np.array_equal(again.prepared.matrix, result.prepared.matrix)

    covey.save(result, tmp_path / "saved.covey")
    opened = covey.open_project(tmp_path / "saved.covey").result
    assert opened.clusters == result.clusters and methods_text(opened) == methods_text(result)
    assert np.array_equal(opened.prepared.matrix, result.prepared.matrix)
    assigned = covey.assign(opened, read(make()[:18]))
    assert assigned.clusters == result.clusters[:18]
    assert_allclose(assigned.points.matrix, result.prepared.matrix[: len(assigned.labels)])

    covey.save(result, tmp_path / "rows.csv")
    written = pd.read_csv(tmp_path / "rows.csv")
    assert written.cluster.tolist() == result.clusters
    pd.testing.assert_frame_equal(
        written[make().columns], pd.read_csv(io.StringIO(make().to_csv(index=False)))
    )
    for offer in finish(read_as(result)).offers:
        assert covey.analyse(table, result.asked.changed(offer.change)).recipe != result.recipe


def test_the_users_choices_stand_and_plain_takes_the_columns_as_they_are():
    values = amounts().to_numpy(float)
    assert_allclose(analysed(amounts(), kind="plain").prepared.matrix, stats.zscore(values))
    by_hand = analysed(
        amounts(), weights={"wine": 1, "height": 1}, log=False, wild="keep", roles={"member": "feature"}
    )
    assert_allclose(by_hand.prepared.matrix, stats.zscore(values))
    assert np.array_equal(analysed(amounts(), scale="none").prepared.matrix, values[:, :4])


def test_a_wild_value_is_named_and_winsorised_but_a_small_far_group_stays():
    result = analysed(amounts(), kind="measurements")
    assert "1700.0 in “height” (Row 120)" in " ".join(result.notes)
    heights = amounts().height.to_numpy()
    assert_allclose(result.prepared.matrix[:, 3], stats.zscore(heights.clip(max=heights[:-1].max())))
    cloud = random().normal(10, 1, (600, 2))
    cloud[:5] += 200
    grouped = analysed(frame(cloud, "v"))
    assert grouped.sizes == [595, 5] and not grouped.recipe.log
    assert_allclose(grouped.prepared.matrix, stats.zscore(cloud))


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
def test_ordinary_measurements_are_just_z_scored(load):
    assert_allclose(analysed(frame(load().data, "v")).prepared.matrix, stats.zscore(load().data), atol=1e-12)


def test_pixels_are_not_scaled_apart():
    pixels = datasets.load_digits().data[:300]
    assert np.array_equal(analysed(frame(pixels, "v")).prepared.matrix, pixels)


def test_one_zero_does_not_flatten_the_logs_of_small_values():
    traces = 10.0 ** (random().normal(0, 0.1, (120, 2)) - 6 + 2 * THIRD[:, None])
    traces[0, 0] = 0
    assert adjusted_rand_score(THIRD, analysed(frame(traces, "v"), k=3, log=True).clusters) == 1


def test_ranks_equal_scipys_and_new_rows_fall_among_them():
    values = random().integers(0, 30, (40, 2)).astype(float)
    result = analysed(frame(values, "v"), scale="rank")
    assert_allclose(result.prepared.matrix, stats.zscore(stats.rankdata(values, axis=0)), atol=1e-12)
    assert_allclose(
        covey.assign(result, read(frame(values[:3], "v"))).points.matrix, result.prepared.matrix[:3]
    )


def test_depth_is_found_though_a_few_abundant_genes_change():
    depth = np.array([1, 4, 0.5, 3, 1, 0.4])
    means = np.exp(random().uniform(5, 9, (120, 1))) * depth
    means[:5, :3] *= 100
    table = frame(random(1).poisson(means), "s", "gene")
    evened = np.array([c.numbers for c in analysed(table).prepared.table.columns[1:]])
    factors = table.iloc[-1, 1:].to_numpy(float) / evened[:, -1] / depth
    assert_allclose(factors, factors.mean(), rtol=0.03)


def test_samples_are_one_click_away_and_top_and_row_z_still_mean_genes():
    offer = finish(read_as(analysed(counts()))).offers[0]
    assert analysed(counts(), **offer.change).clusters in ([1, 1, 1, 2, 2, 2], [2, 2, 2, 1, 1, 1])
    matrix = analysed(counts(), transpose=True, top=4, row_z=True).prepared.matrix
    assert matrix.shape == (6, 4)
    assert_allclose(matrix, stats.zscore(matrix, axis=0))


def test_answers_keep_their_order_and_a_rare_one_takes_no_cluster():
    result = analysed(survey(), k=3, kind="survey")
    assert "age" not in features(result) and min(result.sizes) > 10
    steps = survey().q2.map(list(AGREEMENT).index)
    assert_allclose(result.prepared.matrix[:, 1], steps / 4)
    assert np.flatnonzero(result.prepared.filled).tolist() == [5, 7]
    assert np.array_equal(result.prepared.matrix[:, 5], HALF)
    assert analysed(survey(), transpose=True).clusters == [1, 1, 1, 1, 1, 2, 2]


def test_a_set_of_one_hot_columns_counts_as_one():
    dummies = frame(np.eye(6, dtype=int)[np.arange(120) // 3 % 6], "region_")
    assert features(analysed(dummies.assign(x=amounts().food, y=amounts().wine))) == ["x", "y"]
    ready = analysed(dummies.assign(a=HALF, b=np.arange(120) // 60)).prepared
    assert pdist(ready.matrix[[0, 6]]) == pytest.approx(pdist(ready.matrix[[0, 1]]), abs=1e-4)


def test_blanks_are_zeros_only_where_they_plainly_mean_absent():
    present = random().random((120, 8)) < 0.5
    found, ratings = (np.where(present, random(1).integers(1, top, (120, 8)), np.nan) for top in (30, 6))
    assert analysed(frame(found, "species")).recipe.blanks == "zero"
    assert analysed(frame(ratings, "film")).recipe.blanks == "fill"
    assert analysed(frame(found, "species").astype(object).fillna("NA")).recipe.blanks == "fill"


def test_a_series_is_interpolated_as_in_pandas():
    result, values = analysed(wide_series()), wide_series().iloc[:, 1:]
    assert_allclose(result.prepared.matrix, values.interpolate(axis=1, limit_direction="both"))
    assert result.prepared.filled_by_row.sum() == 2


def test_a_long_table_is_pivoted_whatever_the_order_of_its_rows():
    table = long_series().sample(frac=1, random_state=0)
    result = analysed(table, truth="bloc")
    wide = table.pivot(index="country", columns="year").loc[table.country.unique()]
    expected = np.hstack([stats.zscore(wide[name].to_numpy(float), axis=None) for name in ("output", "rate")])
    assert_allclose(result.prepared.matrix, expected)
    assert result.sizes == [10, 10] and result.names == table.country.tolist()


def test_a_respelt_subject_is_the_same_and_one_with_a_single_time_is_left_out():
    table = long_series()
    table.loc[[1, 8], "country"] = "land\xa00", "Elsewhere"
    result = analysed(table)
    assert result.clusters[1] == result.clusters[0] and result.sizes == [10, 10]
    assert result.reasons[8] == "has only one time"


def test_repeated_subjects_and_times_are_no_series():
    assert analysed(pd.concat([long_series()] * 2)).recipe.kind == "mixed"


def test_a_list_of_pairs_survives_another_order_of_columns_and_a_respelt_name():
    text = b"km,from,to\n3,Ash,Elm\n10,Ash,Fir\n11,ash,Oak\n8,Elm,Fir\n9,Elm,Oak\n2,Fir,Oak\n"
    result = covey.analyse(covey.read_table(text), covey.Recipe(linkage="average", k=2))
    assert result.recipe.kind == "pairs" and result.linkage[:, 2].tolist() == [2, 3, 9.5]
    assert "lacks 1 pair" in " ".join(covey.read_table(text.removesuffix(b"2,Fir,Oak\n")).notes)


def test_places_are_as_far_apart_as_on_the_sphere():
    angles = haversine_distances(np.radians(places()[["lat", "lon"]]))[np.triu_indices(120, 1)]
    assert_allclose(
        pdist(analysed(places(), kind="places").prepared.matrix),
        2 * 6371.0088 * np.sin(angles / 2),
        atol=1e-6,
    )


@pytest.mark.parametrize(
    "choices, words",
    [
        ({"kind": "places"}, "called latitude"),
        ({"kind": "pairs"}, "not read as pairs"),
        ({"kind": "counts", "blanks": "interpolate"}, "Only series"),
        ({"subject": "member", "kind": "series"}, "says when"),
    ],
)
def test_a_kind_that_cannot_be_is_refused_with_the_reason(choices, words):
    with pytest.raises(CoveyError, match=words):
        analysed(amounts(), **choices)
