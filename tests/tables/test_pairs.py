"""Distances and similarities between items, however they are laid out."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import covey
from tables.reading import features, read, said

DISTANCES = [[0, 3, 10], [3, 0, 8], [10, 8, 0]]


def matrix(table):
    assert table.is_distances
    return np.array([column.numbers for column in table.columns if column.role == "feature"])


@pytest.mark.parametrize(
    "content",
    [
        ",A,B,C\nA,0,3,10\nB,3,0,8\nC,10,8,0\n",
        ",C,A,B\nA,10,0,3\nB,8,3,0\nC,0,10,8\n",
        '"New.York" "B" "C"\n"New York" 0 3 10\n"B" 3 0 8\n"C" 10 8 0\n',
        ",0,1,2\n0,0.0,3.0,10.0\n1,3.0,0.0,8.0\n2,10.0,8.0,0.0\n",
        ",A,B,C\nA,0\nB,3,0\nC,10,8,0\n",
        ",A,B,C\nA,,3,10\nB,,,8\nC,,,\n",
        ",A,B,C\nA,0,3,10\nB,0,0,8\nC,0,0,0\n",
        ",A,B,C\nA,x,3,10\nB,3,x,8\nC,10,8,x\n",
        ",A,B\nB,3,\nC,10,8\n",
        ",B,C\nA,3,10\nB,,8\n",
        "A,B,C\n0,3,10\n3,0,8\n10,8,0\n",
        "0,3,10\n3,0,8\n10,8,0\n",
        "3\nA 0 3 10\nB 3 0 8\nC 10 8 0\n",
        "3\nA\nB\t3\nC\t10\t8\n",
        "A\nB,3\nC,10,8\n",
        "A 0\nB 3 0\nC 10 8 0\n",
        "a,b,distance\nA,B,3\nA,C,10\nB,C,8\n",
        "from;to;km\n1;2;3,0\n1;3;10,0\n3;2;8,0\n2;1;3,0\n",
        "A\tB\t3\nA\tC\t10\nB\tC\t8\n",
        ",Var1,Var2,value\n0,A,A,0\n1,A,B,3\n2,A,C,10\n3,B,B,0\n4,B,C,8\n5,C,C,0\n",
        ",A,B,C\nA,100,97,90\nB,97,100,92\nC,90,92,100\n",
        ",A,B,C\nA,100,97.5,90\nB,96.5,100,92\nC,90,92,100\n",
        "q,r,p,identity\nA,A,0,100\nA,B,0,97\nA,C,0,90\nB,C,0,92\n",
    ],
)
def test_every_layout_gets_a_tree_of_the_same_unscaled_distances(content):
    table = read(content)
    assert matrix(table).tolist() == DISTANCES
    assert covey.analyse(table).linkage[:, 2].tolist() == [3, 9]
    assert (
        matrix(
            covey.edited(table, [{"kind": "set", "row": 0, "column": 1, "text": table.columns[1].texts()[0]}])
        ).tolist()
        == DISTANCES
    )


@pytest.mark.parametrize("width", [3, 100])
@pytest.mark.parametrize("columns", [slice(None), "lower", "lower with zeros", "upper", "upper with zeros"])
def test_phylip_in_any_shape_and_wrapped_at_any_width(columns, width):
    names = ["Squir Monk", "Crab-E.Mac", "17", "a_rather_long_name", "Chimp", "Human", "Gibbon"]
    expected, lines = squareform(pdist(np.random.default_rng(0).random((7, 3)))).round(4), ["    7"]
    for row, name in enumerate(names):
        shapes = {"lower": slice(row), "lower with zeros": slice(row + 1), "upper": slice(row + 1, None)}
        part = columns if isinstance(columns, slice) else shapes.get(columns, slice(row, None))
        cells = [
            f"  {value:.4f}" + "\n" * (place % width == 0)
            for place, value in enumerate(expected[row, part], 1)
        ]
        lines.append(f"{name:10}{''.join(cells)}")
    table = read("\n".join(lines))
    assert (table.label.texts(), matrix(table).tolist()) == (names, expected.tolist())


def test_correlations_are_one_minus_their_value_and_stay_so_in_a_project(tmp_path):
    correlations = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 4)), columns=[*"abcd"]).corr()
    table = covey.read_table(correlations)
    assert "a distance is 1 minus the value" in said(table)
    covey.save(covey.analyse(table), tmp_path / "t.covey")
    for each in (table, covey.open_project(tmp_path / "t.covey").table):
        assert matrix(each) == pytest.approx(1 - correlations.to_numpy())


def test_the_pairs_that_a_list_of_similarities_leaves_out_are_unlike():
    table = read("a,b,similarity\nA,B,.75\nC,D,.5\nA,C,.25\n")
    assert matrix(table)[0].tolist() == [0, 0.25, 0.75, 1]
    assert "leaves out 3 pairs" in said(table)


def listed(header, value, pairs):
    return header + "\n" + "".join(f"{a},{b},{value(a, b)}\n" for a, b in pairs)


@pytest.mark.parametrize(
    "content",
    [
        listed("x,y,z", lambda a, b: abs(a - b), itertools.product(range(4), repeat=2)),
        listed("from,to,tonnes", lambda a, b: 2 * ord(a) - ord(b), itertools.permutations("ABCD", 2)),
        listed("from,to,distance", lambda a, b: ord(a), ["AB", "BC", "CD", "DE"]),
        listed("home,away,goals", lambda a, b: ord(a) % 3, itertools.combinations("ABCD", 2)),
        listed(
            "from,to,people,km", lambda a, b: f"{ord(a)},{ord(a) + ord(b)}", itertools.permutations("ABC", 2)
        ),
        "3\n1.5\n2\n7\n",
    ],
)
def test_tables_that_only_resemble_pairs_keep_their_rows(content):
    table = read(content)
    assert not table.is_distances
    assert table.row_count >= content.count("\n") - 1


def test_the_user_can_choose_each_reading():
    unsure = "a,b,weight\nA,B,3\nA,C,10\nB,C,8\n"
    assert "choose whether it holds distances or similarities" in said(read(unsure))
    assert "pairs" in read(unsure).findings.choices
    assert matrix(read(unsure, pairs="distances")).tolist() == DISTANCES
    assert matrix(read(unsure, pairs="similarities"))[0].tolist() == [0, 7, 0]
    assert features(read(unsure.replace("weight", "distance"), pairs="no")) == {"distance": [3, 10, 8]}
    assert not read(",A,B,C\nA,0,3,10\nB,3,0,8\nC,10,8,0\n", pairs="no").is_distances


def test_a_table_that_is_nearly_a_distance_matrix_says_why_it_is_not():
    table = read(",A,B,C\nA,0,3,10\nB,4,0,8\nC,10,8,0\n")
    assert not table.is_distances
    assert "Distances must be the same both ways" in said(table)


@pytest.mark.parametrize("given", [DISTANCES, pd.DataFrame(DISTANCES), 1 - np.corrcoef(DISTANCES)])
def test_linkage_refuses_a_distance_matrix_given_as_rows(given):
    with pytest.raises(covey.CoveyError, match='metric="precomputed"'):
        covey.linkage(given)
    assert len(covey.linkage(covey.distances(given), metric="precomputed")) == 2


@pytest.mark.parametrize(
    "names", [["Chimpanzee", "HIV 1 2003", "Orang utan"], ["Sample 1", "Sample 2", "Sample 3"]]
)
@pytest.mark.parametrize("is_square", [True, False])
def test_a_strict_phylip_name_is_the_first_ten_characters(names, is_square):
    values = [[0, 0.1, 0.4], [0.1, 0, 0.3], [0.4, 0.3, 0]]
    rows = (" ".join(f"{v:.4f}" for v in row[: 3 if is_square else i]) for i, row in enumerate(values))
    table = read("    3\n" + "".join(f"{name:10}{row}\n" for name, row in zip(names, rows, strict=True)))
    assert (table.label.texts(), [c.numbers.tolist() for c in table.columns[1:]]) == (names, values)
