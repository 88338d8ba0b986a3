"""The profile table, against pandas; suggested names; markers; and the workbook's sheets."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import covey
from assess.made import SAMPLES, analysed
from covey.analysis.cache import Cache
from covey.analysis.figures.describe import description
from covey.assess.describe.profiles import describe
from covey.work import finish
from export import helpers


@pytest.fixture(scope="module")
def shop():
    random = np.random.default_rng(0)
    group = np.arange(300) % 3
    frame = pd.DataFrame(
        {
            "income": random.normal(np.array([20_000, 50_000, 90_000])[group], 4000).round(),
            "visits": random.poisson(np.array([30, 4, 12])[group]).astype(float),
            "balance": random.normal(0, 5, 300).round(1),
            "member": (random.random(300) < np.array([0.1, 0.5, 0.9])[group]) * 1,
            "region": random.choice(["north", "south", None], 300),
        }
    )
    frame.loc[::17, "visits"] = np.nan
    result = covey.analyse(covey.read_table(frame), covey.Recipe(k=3, columns=["income", "visits"]))
    return result, frame.assign(cluster=result.clusters)


@pytest.mark.parametrize("statistic", ["mean", "median"])
def test_the_profile_is_what_pandas_gives_for_every_column_clustered_or_not(shop, statistic):
    result, frame = shop
    profile, groups = pd.DataFrame(result.profile(statistic)).set_index("cluster"), frame.groupby("cluster")
    numeric = ["income", "visits", "balance"]
    assert np.allclose(profile[numeric], groups[numeric].agg(statistic))
    assert np.allclose(profile["member"], groups["member"].mean())
    assert np.allclose(profile["region: north"], groups["region"].value_counts(normalize=True)[:, "north"])
    assert profile["rows"].tolist() == result.sizes


def test_a_share_of_a_total_needs_a_column_with_no_negative_values(shop):
    result, frame = shop
    profile = result.profile("total")
    assert np.allclose(profile["visits"], frame.groupby("cluster")["visits"].sum() / frame["visits"].sum())
    assert sum(profile["region: south"]) == pytest.approx(1)
    assert np.isnan(profile["balance"]).all()
    with pytest.raises(covey.CoveyError, match="There are “mean”"):
        result.profile("mode")


def test_a_column_called_cluster_keeps_its_name():
    table = covey.read_table({"rows": [1, 2, 8, 9, 10.5]})
    assert covey.analyse(table, covey.Recipe(k=2)).profile()["rows"] == pytest.approx([27.5 / 3, 1.5])


def test_a_suggested_name_is_true_of_its_cluster_and_of_no_other(shop):
    result, frame = shop
    names = [each.suggested_name for each in finish(describe(result.prepared, result.labels)).clusters]
    incomes = frame.groupby("cluster")["income"].mean()
    assert len(set(names)) == 3
    assert "high income" in names[incomes.argmax()].lower()
    assert "low income" in names[incomes.argmin()].lower()


def test_a_cluster_that_is_one_known_class_is_named_after_it():
    result = analysed("penguins", k=3)
    names = [each.suggested_name for each in finish(describe(result.prepared, result.labels)).clusters]
    species = pd.read_csv(SAMPLES / "penguins.csv").groupby(result.clusters)["Species"]
    assert names == species.agg(lambda each: each.mode()[0]).tolist()


def test_the_view_ranks_the_columns_and_its_histograms_are_numpys(shop):
    result, frame = shop
    shown = finish(description(result, Cache(), {"statistic": "median"}))
    assert [(line.column, line.is_feature) for line in shown.lines[:3]] == [
        ("income", True),
        ("visits", True),
        ("member", False),
    ]
    income, richest = shown.lines[0], frame.groupby("cluster")["income"].mean().argmax()
    assert income.shades.argmax() == richest
    assert income.texts[-1] == f"{frame['income'].median().round(-2):,.0f}"
    balance = next(line for line in shown.lines if line.column == "balance")
    low, high = np.quantile(frame["balance"], [0.005, 0.995], method="nearest")
    counts = np.histogram(frame["balance"].clip(low, high) - 1e-9 * (frame["balance"] > low), 14)[0]
    assert balance.histograms.heights[-14:] == pytest.approx(counts / counts.max(), abs=1e-3)


def test_the_workbook_has_the_profile_and_the_rules_after_the_rows(shop):
    result, frame = shop
    given = helpers.data(frame.drop(columns="cluster").to_csv(index=False))
    recipe, names = {"k": 3, "columns": ["income", "visits"]}, ["=1+1", "<b>"]
    content = helpers.download(given, "xlsx", recipe, names=names).content
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert book.sheetnames == ["Clusters", "Profile", "Rules"]
    heading, *rows = book["Profile"].values
    assert heading[2:6] == (*names, "Cluster 3", "All rows")
    assert book["Profile"]["C1"].data_type == "s"
    lines = {row[:2]: row[2:5] for row in rows}
    assert lines["visits", "Median"] == pytest.approx(result.profile("median")["visits"])
    assert lines["region: north", "Share of cluster"] == pytest.approx(result.profile()["region: north"])
    first = list(book["Rules"].values)[1]
    assert first[:3] == ("=1+1", "\nand ".join(result.rules[0].conditions), result.rules[0].rows)
    assert helpers.analysed(helpers.data(content, "again.xlsx"), recipe).clusters == result.clusters


@pytest.mark.parametrize("transpose", [True, False])
def test_the_markers_of_counts_are_the_genes_that_were_planted(transpose):
    random, tissue = np.random.default_rng(0), np.arange(12) % 3
    means = np.exp(random.normal(4, 1, (200, 1))) * random.uniform(0.5, 2, 12)
    for gene in range(30):
        means[gene, tissue == gene % 3] *= 8
    frame = pd.DataFrame(random.poisson(means), [f"g{n}" for n in range(200)], [f"s{n}" for n in range(12)])
    recipe = covey.Recipe(k=3, kind="counts", transpose=transpose)
    result = covey.analyse(covey.read_table(frame.rename_axis("gene")), recipe)
    found = finish(describe(result.prepared, result.labels)).clusters
    assert {frozenset(marker.name for marker in each.markers) for each in found} == {
        frozenset(f"g{gene}" for gene in range(first, 30, 3)) for first in range(3)
    }


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%d/%m/%Y", "%m/%d/%Y"])
def test_a_column_of_dates_has_a_median_date(form):
    days = pd.date_range("2024-01-05", periods=30, freq="3D")
    frame = pd.DataFrame(
        {"x": np.arange(30) // 15 * 100 + np.arange(30) % 4 / 3, "joined": days.strftime(form)}
    )
    result = covey.analyse(covey.read_table(frame.rename("c{}".format)), covey.Recipe(k=2))
    assert list(result.profile("median")["joined"]) == [str(days[7].date()), str(days[22].date())]


def test_dates_that_could_be_read_two_ways_are_not_described():
    frame = pd.DataFrame(
        {"x": [1.5, 2, 8, 9], "joined": [f"0{n}/02/2024" for n in range(1, 5)]}, list("abcd")
    )
    result = covey.analyse(covey.read_table(frame), covey.Recipe(k=2))
    assert result.table.columns[-1].kind == "date" and list(result.profile()) == ["cluster", "rows", "x"]


def test_series_are_named_for_their_trends():
    shapes = np.array([[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [1, 3, 6, 5, 2, 1]]).repeat(
        [14, 12, 10], axis=0
    )
    frame = pd.DataFrame(shapes + np.random.default_rng(0).normal(0, 0.1, (36, 6)), columns=range(2015, 2021))
    table = covey.read_table(frame.rename("s{}".format))
    result = covey.analyse(table, covey.Recipe(k=3, kind="series", row_z=True))
    found = finish(describe(result.prepared, result.labels)).clusters
    assert [each.suggested_name for each in found] == ["Rising", "Falling", "Peak in 2017"]


def test_numbered_classes_are_described_as_levels():
    table = covey.read_table(
        {"x": np.arange(30) // 10 * 9 + np.arange(30) % 4 / 9, "kind": np.arange(30) // 10}
    )
    assert covey.analyse(table, covey.Recipe(k=3, truth="kind")).profile()["kind: 2"] == [0, 0, 1]


def test_places_are_named_by_the_compass_even_across_the_date_line():
    towns = {"Central": (0, 180), "North": (9, 180), "South-west": (-9, 168), "East 1": (0, -175)}
    towns |= {"East 2": (0, -170), "West": (0, 172)}
    spots = np.repeat([*towns.values()], 20, axis=0) - np.random.default_rng(0).random((120, 2)) / 4
    result = covey.cluster(pd.DataFrame(spots, columns=["lat", "lon"]), k=6)
    found = finish(describe(result.prepared, result.labels)).clusters
    assert [found[label].suggested_name for label in result.labels[::20]] == list(towns)


def test_clusters_with_the_same_words_are_named_by_their_means():
    result = covey.cluster({"pay": [step + row % 2 for step in (10, 20, 80, 90) for row in range(10)]}, k=4)
    names = {each.suggested_name for each in finish(describe(result.prepared, result.labels)).clusters}
    assert names == {f"pay about {step}.5" for step in (10, 20, 80, 90)}


def test_a_cluster_that_a_long_tail_hides_from_the_mean_is_named_by_rank():
    random = np.random.default_rng(0)
    spend = np.repeat([1, 30, 1000, 50_000], [300, 200, 95, 5]) * random.uniform(1, 1.2, 600)
    result = covey.cluster({"spend": spend}, k=2)
    names = [each.suggested_name for each in finish(describe(result.prepared, 1 * (spend > 10))).clusters]
    assert names == ["Low spend", "High spend"]


def test_a_long_tables_traits_are_each_variables_mean_over_time():
    long = pd.DataFrame([(f"s{shop}", year) for shop in range(20) for year in range(2000, 2010)])
    long.columns = ["shop", "year"]
    noise = np.random.default_rng(0).random((2, 200))
    long["sales"], long["staff"] = np.repeat([100, 300], [120, 80]) + noise[0], 5 + noise[1]
    result = covey.cluster(long, k=2)
    first, second = (each.traits[0].own for each in finish(describe(result.prepared, result.labels)).clusters)
    assert (first, second) == tuple(f"sales {long.sales[rows].mean():.0f}" for rows in np.s_[:120, 120:])


def test_a_level_that_starts_with_a_digit_is_not_written_after_its_share():
    result = covey.cluster({"size": [1, 2, 3, 50, 51, 52] * 5, "deck": (["1st"] * 3 + ["2nd"] * 3) * 5}, k=2)
    found = finish(describe(result.prepared, result.labels)).clusters
    assert {"deck 1st: 100%", "deck 2nd: 100%"} < {trait.own for each in found for trait in each.traits}
