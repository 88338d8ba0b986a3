"""What one point is. The references are pandas, NumPy's interpolation and igraph."""

import io
import sqlite3

import igraph
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

import covey
from covey import CoveyError
from covey.analysis.cache import Cache
from covey.analysis.read_as import read_as
from covey.engine.operations import sharing
from covey.work import finish
from export.helpers import data

START = pd.Timestamp("2024-01-01")


def dates(days):
    return (START + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d")


def log(days=360):
    """Invoices of two lines, from frequent small buyers and rare large ones, with refunds and guests."""
    random = np.random.default_rng(0)
    who = random.permutation(np.repeat(np.arange(60), np.where(np.arange(60) % 2, 14, 3)))
    invoices = pd.DataFrame(
        {"invoice": [f"N{n}" for n in range(len(who))], "customer": [f"C{n}" for n in who]}
    )
    invoices["date"], invoices["size"] = dates(random.integers(0, days, len(who))), np.where(who % 2, 10, 90)
    invoices["channel"] = random.choice(["web", "shop"], len(who))
    invoices.loc[::97, "customer"] = None
    invoices.loc[5::40, "size"] = -4
    lines = invoices.loc[invoices.index.repeat(2)].reset_index(drop=True)
    return lines.assign(amount=(lines.pop("size") * random.uniform(0.8, 1.2, len(lines))).round(2))


def baskets(items=12):
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(40), 25)
    aisles = np.where(
        random.random(1000) < 0.8, who % 2 * 4 + random.integers(0, 4, 1000), random.integers(0, items, 1000)
    )
    return pd.DataFrame(
        {
            "dom": [f"H{n}" for n in who],
            "dzial": [f"aisle{n}" for n in aisles],
            "ile": random.integers(1, 9, 1000),
        }
    )


def rides():
    random = np.random.default_rng(0)
    rows = [
        (f"R{ride}", round(at * length, 1), round(100 + 80 * (at if ride % 2 else 1 - at), 1))
        for ride, length in enumerate(random.integers(200, 600, 14))
        for at in np.linspace(0, 1, 9 + ride) ** 1.2
    ]
    return pd.DataFrame(rows, columns=["Fahrt", "Sekunde", "Leistung"])


def meter():
    times = pd.date_range(START, periods=48 * 42, freq="30min")
    busy = (times.hour >= 8) & (times.hour < 18) & (times.day_of_week < 5)
    return pd.DataFrame(
        {
            "when": times.astype(str),
            "kw": (20 + 30 * busy + np.random.default_rng(0).normal(0, 2, len(times))).round(1),
        }
    )


def links():
    return pd.DataFrame(igraph.Graph.Famous("Zachary").get_edgelist(), columns=["von", "nach"])


TABLES = {"events": log, "items": baskets, "stretched": rides, "network": links}


def points_of(result):
    table = result.prepared.table
    numbers = {column.name: column.numbers for column in table.columns if column.numbers is not None}
    return pd.DataFrame(numbers, table.label.texts())


def test_events_are_rolled_up_as_in_pandas():
    lines = log()
    result = covey.cluster(lines, k=2)
    found, by = points_of(result), lines.assign(date=pd.to_datetime(lines.date)).groupby("customer")
    orders = lines[lines.amount > 0].groupby("customer").invoice.nunique()
    expected = {
        "Orders": orders,
        "Days since last": (pd.Timestamp(lines.date.max()) - by.date.max()).dt.days,
        "Days from first to last": (by.date.max() - by.date.min()).dt.days,
        "Total amount": by.amount.sum(),
        "Mean amount": by.amount.sum() / orders,
        "channel: web (%)": 100 * by.channel.agg(lambda channel: (channel == "web").mean()),
    }
    assert_allclose(found[list(expected)], pd.DataFrame(expected).loc[found.index], atol=0.006)
    assert sum(result.sizes) == 60 and len(result.clusters) == len(lines)
    assert [reason == "has no subject" for reason in result.reasons] == lines.customer.isna().tolist()
    assert lines.assign(cluster=result.clusters).groupby("customer").cluster.nunique().max() == 1


def test_the_customer_is_told_from_the_product_and_the_invoice_in_any_language():
    lines = log().drop(columns="channel")
    lines.insert(1, "product", [f"P{n * 7 % 90}" for n in range(len(lines))])
    lines.columns = ["faktura", "towar", "klient", "dzien", "kwota"]
    assert covey.cluster(lines, k=2).recipe.subject == "klient"


@pytest.mark.parametrize("is_habit", [False, True])
def test_shares_are_features_only_where_subjects_differ_in_them(is_habit):
    lines = log()
    if is_habit:
        lines.loc[lines.customer < "C3", "channel"] = "web"
    assert (
        "channel: web (%)" in [each.name for each in covey.cluster(lines, k=2).prepared.features]
    ) == is_habit


def test_a_refund_of_an_earlier_purchase_leaves_a_total_of_nothing():
    lines = log()
    lines.loc[len(lines)] = ["N999", "C999", "2024-01-02", "web", -50.0]
    found = points_of(covey.cluster(lines, k=2)).loc["C999"]
    assert found[["Orders", "Total amount", "Mean amount", "Refunds"]].tolist() == [0, 0, 0, 1]


def test_customers_who_nearly_all_bought_once_still_get_segments():
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(1000), np.where(np.arange(1000) % 16, 1, 3))
    days, amounts = dates(random.integers(0, 600, len(who))), random.lognormal(4, 0.8, len(who)).round(2)
    sizes = covey.cluster(pd.DataFrame({"customer": who, "date": days, "amount": amounts})).sizes
    assert sum(sizes) == 1000 and len(sizes) > 2 and max(sizes) < 700


def test_a_log_of_only_ids_and_dates_is_rolled_up():
    lines = pd.DataFrame({"date": dates(np.arange(300) * 37 % 200), "id": np.arange(300) ** 2 % 211})
    assert covey.cluster(lines, k=2).recipe.subject == "id"


def test_a_quantity_and_a_price_make_what_was_spent():
    lines = log().rename(columns={"amount": "UnitPrice"})
    lines["Quantity"] = np.arange(len(lines)) % 5 + 1
    found = points_of(covey.cluster(lines, k=2))["Total spend"]
    assert_allclose(
        found, (lines.UnitPrice * lines.Quantity).groupby(lines.customer).sum()[found.index], atol=0.006
    )


def test_a_derived_column_can_be_dropped_and_weighted():
    plain = covey.cluster(log(), k=2)
    chosen = covey.cluster(log(), k=2, roles={"Days since last": "ignore"}, weights={"Orders": 3})
    before, after = ([feature.name for feature in each.prepared.features] for each in (plain, chosen))
    assert after == [name for name in before if name != "Days since last"]
    assert chosen.prepared.matrix[:, 0].std() == pytest.approx(3)


def test_next_months_log_joins_its_subjects_earlier_lines():
    lines = log(390)
    old, new = lines[lines.date < "2024-12-26"], lines[lines.date >= "2024-12-26"]
    result = covey.cluster(old, k=2)
    assigned = covey.assign(result, new)
    before = dict(zip(result.names, result.clusters, strict=True))
    known = [
        (before[n], c) for n, c in zip(assigned.names, assigned.clusters, strict=True) if c and n in before
    ]
    assert len(known) > 20 and np.mean(np.equal(*zip(*known, strict=True))) > 0.9


def test_a_mix_of_items_equals_pandas_crosstab():
    lines = baskets()
    found = points_of(covey.cluster(lines, k=2))
    expected = 100 * pd.crosstab(lines.dom, lines.dzial, lines.ile, aggfunc="sum", normalize="index")
    assert_allclose(found[expected.columns + " (%)"], expected.loc[found.index], atol=0.006)
    counted = points_of(covey.cluster(lines, k=2, amount="count"))["aisle0 (%)"]
    assert_allclose(counted, 100 * (lines.dzial == "aisle0").groupby(lines.dom).mean()[counted.index])


def test_only_the_commonest_of_many_items_are_compared(monkeypatch):
    monkeypatch.setattr("covey.prepare.steps.points.items._MOST_ITEMS", 30)
    result = covey.cluster(baskets(5000), k=2)
    assert len(result.prepared.features) == 30 and result.sizes == [20, 20]


def test_dated_ratings_go_across_the_items_and_dated_purchases_do_not():
    random = np.random.default_rng(0)
    lines = pd.DataFrame({"user": np.repeat(np.arange(50), 12), "stars": random.integers(1, 6, 600)})
    lines["date"] = dates(random.integers(0, 300, 600))
    for repeats, points in ((False, "items"), (True, "events")):
        lines["film"] = [f"Film {n}" for _ in range(50) for n in random.choice(30, 12, replace=repeats)]
        assert covey.cluster(lines, k=2).recipe.points == points


def test_a_time_that_comes_again_is_averaged():
    lines = pd.DataFrame(
        {"who": np.repeat(list("abcdef"), 8), "day": np.arange(48) % 4, "x": np.arange(48) / 2}
    )
    result = covey.cluster(lines, subject="who", k=2)
    assert_allclose(points_of(result), lines.pivot_table("x", "who", "day"))
    assert "In 24 rows a subject and a time came again" in " ".join(result.notes)


def test_votes_make_an_item_of_each_answer():
    rows = [
        (f"M{m}", f"Bill {b}", "yes" if (m + b) % 2 else "no")
        for m in range(24)
        for b in range(10)
        if (m + 3 * b) % 7
    ]
    result = covey.cluster(pd.DataFrame(rows, columns=["member", "bill", "vote"]), k=2)
    assert result.sizes == [12, 12] and points_of(result).loc["M1", "Bill 0: yes"] == 1


@pytest.mark.parametrize("points", ["stretched", "resampled"])
def test_uneven_series_are_interpolated_as_in_numpy(points):
    lines = rides()
    found = points_of(covey.cluster(lines, k=2, points=points)).filter(like="Leistung")
    for name, ride in lines.groupby("Fahrt"):
        grid = np.linspace(0, (ride if points == "stretched" else lines).Sekunde.max(), found.shape[1])
        near = ride.Leistung.groupby(np.rint(ride.Sekunde / grid[1]).astype(int))
        expected = near.mean()[near.size() > 2].combine_first(
            pd.Series(np.interp(grid, ride.Sekunde, ride.Leistung))
        )
        assert_allclose(found.loc[name], expected, atol=0.006)


def test_folding_is_offered_but_not_done_unasked():
    unasked = covey.cluster(meter(), k=2)
    offer = finish(read_as(unasked)).offers[0]
    assert sum(unasked.sizes) == 48 * 42 and offer.title == "One point for each day"
    result = covey.analyse(meter(), unasked.asked.changed(offer.change))
    assert result.sizes == [30, 12]
    assert_allclose(points_of(result), meter().kw.to_numpy().reshape(42, 48))


def test_weeks_start_on_monday_and_a_leap_year_keeps_its_months():
    weeks = points_of(covey.cluster(meter()[48:], fold="week", k=2))
    assert weeks.index[:2].tolist() == ["2024-01-01", "2024-01-08"] and weeks.columns[0] == "kw Mon 00:00"
    months = pd.date_range("2019-01-01", periods=72, freq="ME")
    years = covey.cluster({"month": months.astype(str), "sales": np.arange(72) ** 2 / 4}, fold="year", k=2)
    assert_allclose(points_of(years), (np.arange(72) ** 2 / 4).reshape(6, 12))


def test_a_network_gets_the_communities_of_greatest_modularity():
    result, graph = covey.cluster(links()), igraph.Graph.Famous("Zachary")
    labels = pd.Series(result.labels, points_of(result).index.astype(int)).sort_index()
    best = graph.community_optimal_modularity()
    assert adjusted_rand_score(best.membership, labels) == 1
    assert result.model.fit.modularity == pytest.approx(best.modularity)


def ordinary_tables():
    random, count = np.random.default_rng(0), 400
    days, (a, b, c) = dates(random.integers(0, 900, count)), random.normal(50, 9, (3, count)).round(1)
    stores = [f"S{n}" for n in random.integers(0, 30, count)]
    words = [
        "why",
        "was",
        "my",
        "order",
        "so",
        "late",
        "again",
        "and",
        "when",
        "will",
        "you",
        "send",
        "the",
        "parcel",
        "or",
        "a",
        "refund",
    ]
    calendar = pd.date_range("1973-05-01", "1973-09-30")
    yield {"Ozon": a[:153], "Wind": b[:153], "Monat": calendar.month, "Tag": calendar.day}
    yield {"hr": np.arange(8760) % 24, "day": np.arange(8760) // 24 + 1, "rides": random.poisson(9, 8760)}
    yield {"customer": [f"C{n}" for n in range(count)], "store": stores, "joined": days, "spend": a}
    yield {
        "town": random.choice([f"Town {n}x" for n in "abcdefghijklmnopqrstuvwxy"], count),
        "sold": days,
        "price": a,
    }
    yield {"Alter": random.integers(18, 90, count), "Eintritt": days, "Lohn": a}
    yield {"school": stores, "tested": days, "maths": a, "reading": b, "writing": c}
    yield {
        "customer": stores,
        "sent": days,
        "message": [" ".join(random.choice(words, 9)) for _ in range(count)],
        "minutes": a,
    }
    yield {f"q{n}": random.choice(list("abcdefg"), count) for n in range(60)}
    yield {"x": random.integers(0, 30, 40), "y": random.integers(0, 30, 40)}
    yield {
        "father": random.choice(list("abcdefghijkl"), count),
        "son": random.choice(list("abcdefghijkl"), count),
        "pay": a,
    }


@pytest.mark.parametrize("table", [*ordinary_tables()], ids=lambda table: next(iter(table)))
def test_a_category_or_a_date_does_not_make_a_log(table):
    result = covey.cluster(pd.DataFrame(table), k=2)
    assert result.recipe.points is None and sum(result.sizes) == len(result.clusters)


@pytest.mark.parametrize("points", TABLES)
def test_a_reading_is_recognised_kept_and_undone_in_a_click(points, tmp_path):
    table = TABLES[points]()
    result = covey.cluster(table, k=2)
    assert result.recipe.points == points
    assert covey.analyse(table, result.recipe).clusters == result.clusters
    covey.save(result, tmp_path / "saved.covey")
    opened = covey.open_project(tmp_path / "saved.covey").result
    assert opened.clusters == result.clusters
    if points != "network":
        assert covey.assign(opened, table).clusters == result.clusters
    for offer in finish(read_as(result)).points:
        other = covey.analyse(table, result.asked.changed(offer.change))
        assert (sum(other.sizes) == len(table)) == (offer.title == "row")


def test_the_workbook_has_the_subjects_and_the_sql_is_for_those(tmp_path):
    result = covey.cluster(log(), k=2)
    for name in ("out.xlsx", "out.points.csv", "out.sql"):
        covey.save(result, tmp_path / name)
    sheets, query = (
        pd.read_excel(tmp_path / "out.xlsx", None, engine="openpyxl"),
        (tmp_path / "out.sql").read_text("utf-8"),
    )
    subjects = pd.read_csv(io.BytesIO((tmp_path / "out.points.csv").read_bytes()))
    assert len(sheets["Clusters"]) == len(log()) and "one row for each customer" in query
    pd.testing.assert_frame_equal(sheets["Customers"], subjects, check_dtype=False)
    database = sqlite3.connect(":memory:")
    subjects.drop(columns="cluster").to_sql("data", database)
    assert (pd.read_sql(query, database).cluster == subjects.cluster).mean() > 0.95
    database.close()


@pytest.mark.parametrize(
    "table, choices, words",
    [
        (log, {"subject": "custmer"}, "Did you mean “customer”"),
        (log, {"subject": "customer", "transpose": True}, "Drop either"),
        (log, {"subject": "customer", "across": "customer"}, "a column of their own"),
        (log, {"fold": "day", "across": "channel"}, "take no across"),
        (baskets, {"fold": "day"}, "says when"),
        (rides, {"fold": "day", "time": ["Sekunde"]}, "must hold dates"),
        (meter, {"points": "events"}, "whose each line is"),
    ],
)
def test_a_reading_that_cannot_be_is_refused_with_the_reason(table, choices, words):
    with pytest.raises(CoveyError, match=words):
        covey.cluster(table(), k=2, **choices)


def test_columns_that_are_named_beside_a_subject_are_the_ones_that_count():
    lines, topics = log(), ["my card was declined at the till", "the parcel came late and broken"]
    is_odd = lines.customer.str[1:].astype(float) % 4 > 1
    lines["message"] = [f"{topics[odd]}, as I said {n} times" for n, odd in enumerate(is_odd)]
    result = covey.cluster(lines, subject="customer", columns=["message"], k=2)
    assert {feature.column for feature in result.prepared.features} == {"message"}
    known = lines.customer.notna()
    assert adjusted_rand_score(is_odd[known], pd.Series(result.clusters)[known]) == 1
    assert covey.assign(result, lines).clusters == result.clusters
    for name, features in (("amount", "Total amount,Mean amount"), ("channel", "channel: ")):
        found = covey.cluster(lines, subject="customer", columns=[name], k=2).prepared.features
        assert all(feature.name.startswith(tuple(features.split(","))) for feature in found)
    with pytest.raises(CoveyError, match="“message” cannot be summed up"):
        covey.cluster(lines, subject="customer", across="channel", columns=["message"], k=2)


def test_a_networks_link_keeps_its_communities_and_is_not_clustered_without_its_links(tmp_path):
    given, shown = data(links().to_csv(index=False).encode()), {"columns": [], "row_names": True}
    (tmp_path / "link.covey").write_bytes(finish(sharing.project(given, {}, shown, [], [], {})).content)
    link = covey.open_project(tmp_path / "link.covey")
    assert link.result.sizes == covey.cluster(links()).sizes
    with pytest.raises(CoveyError, match="not the links"):
        finish(link.analyse(link.table, link.recipe.changed({"k": 3}), Cache()))
