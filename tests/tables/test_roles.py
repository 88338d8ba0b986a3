import pytest

from tables.reading import column_of, read, said

SCATTERED = [row * 37 % 41 for row in range(40)]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *(
            (name, [1000 + 13 * v for v in SCATTERED])
            for name in ["id", "CustomerID", "CUST_NO", "Kundennummer"]
        ),
        ("customer_id", [f"{1000 + v}.0" for v in SCATTERED]),
        ("Subject", [1 + v % 8 for v in SCATTERED]),
        ("Rank", range(1, 41)),
        ("zip", [90210 + v for v in SCATTERED]),
        ("Mobile", [447700900000 + v for v in SCATTERED]),
        ("branch", [f"{v:05}" for v in SCATTERED]),
        ("card", [4111111111111111 + v for v in SCATTERED]),
        ("when", [f"2024-03-{1 + v % 28:02}" for v in SCATTERED]),
        ("when", [20240301 + v % 28 for v in SCATTERED]),
        ("when", [f"{1 + v % 12:02}.2024" for v in SCATTERED]),
        ("Joined", [44000 + 9 * v for v in SCATTERED]),
        ("created_at", [1_700_000_000 + 999 * v for v in SCATTERED]),
        ("Year", [1990 + v for v in SCATTERED]),
        ("time", [round(1965 + row / 12, 3) for row in range(40)]),
        ("t", range(1, 41)),
        *(
            (name, [v % 3 for v in SCATTERED])
            for name in ["class", "Label", "target", "cluster", "label_encoded"]
        ),
        *(
            (name, [1 + v % 30 for v in SCATTERED])
            for name in ["filled_cells", "cluster_confidence_2", "cluster_2"]
        ),
        ("sparse", [v if v < 15 else "" for v in SCATTERED]),
    ],
)
def test_ids_counters_postcodes_dates_and_classes_are_not_features(name, cells):
    assert column_of(*cells, name=name).role != "feature"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *(
            (name, SCATTERED)
            for name in ["Lipid", "paid", "Humid", "covid", "Number of orders", "Class size"]
        ),
        ("time", sorted(v * v for v in SCATTERED)),
        ("iPhone", [1000 + 99 * v for v in SCATTERED]),
        ("Age", range(18, 58)),
        ("Income", [44000 + 9 * v for v in SCATTERED]),
        ("Population", [19_500_000 + 999 * v for v in SCATTERED]),
        ("Year built", [1950 + v for v in SCATTERED]),
        ("Middle class", [v / 7 for v in SCATTERED]),
        ("Time on site", [100 + v for v in SCATTERED]),
        ("Length", [1000 + v for v in SCATTERED]),
    ],
)
def test_a_measurement_stays_a_feature_whatever_its_name_resembles(name, cells):
    assert column_of(*cells, name=name).role == "feature"


def roles(content):
    return {column.name: column.role for column in read(content).columns}


def test_a_number_that_is_set_aside_gets_a_note():
    assert said(read("id,v\n101,1\n202,9\n303,1\n")) == "“id” is not a feature: it looks like an ID."


def test_a_counter_with_gaps_is_not_a_feature():
    rows = "".join(f"{500 + row * 2 + row % 2},{value}\n" for row, value in enumerate(SCATTERED))
    assert roles("q,v\n" + rows) == {"q": "label", "v": "feature"}


def test_what_is_set_aside_is_used_if_nothing_else_is_left():
    assert roles("name,class\na,1\nb,2\nc,1\n") == {"name": "label", "class": "feature"}


def test_categories_describe_unless_there_are_no_numbers():
    assert roles("n,c,v\na,x,1\nb,x,5\nc,y,2\nd,y,7\n") == {"n": "label", "c": "describe", "v": "feature"}
    assert roles("n,c\na,x\nb,x\nc,y\nd,y\n") == {"n": "label", "c": "feature"}


def test_one_very_long_name_does_not_cost_a_column_its_place_as_the_label():
    assert roles(f"name,v\na,1\nb,5\n{'c' * 10_000},2\n")["name"] == "label"


def test_a_column_of_image_addresses_holds_the_pictures():
    assert roles("n,p,v\na,a.png,1\nb,https://x.example/b.jpg?s=1,5\n")["p"] == "picture"


def test_texts_stay_as_they_are_in_the_file():
    table = read("id,country,note,v\n00123,NA,=1+1,1\n00124,DE,<b>x</b>,5\n00125,FR,NA,2\n")
    assert [column.texts()[0] for column in table.columns] == ["00123", "NA", "=1+1", "1"]
    assert [column.missing for column in table.columns] == [0, 0, 1, 0]


def test_a_first_column_that_numbers_blocks_of_rows_is_an_id_unless_it_is_a_short_scale():
    for size, is_feature in ((3, False), (8, True)):
        lines = [f"{1 + row // size},{value}.5" for row, value in enumerate(SCATTERED)]
        assert (read("\n".join(["family,height", *lines])).columns[0].role == "feature") == is_feature
