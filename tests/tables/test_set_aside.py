"""Rows and columns that have the table's shape, but are not what is to be clustered."""

import io

import numpy as np
import pandas as pd
import pytest

import covey
from tables.reading import features, lines, read

WORDS = [
    "the",
    "parcel",
    "came",
    "late",
    "and",
    "nobody",
    "at",
    "your",
    "shop",
    "would",
    "say",
    "why",
    "it",
    "was",
    "so",
]


def frame_of(rows=60, **columns):
    values = np.random.default_rng(0).normal(size=(rows, 2)) + 9 * (np.arange(rows) % 2)[:, None]
    return pd.DataFrame({**columns, "wait": values[:, 0].round(2), "spend": values[:, 1].round(2)})


def sentences(count, words):
    draw = np.random.default_rng(0)
    return [" ".join(draw.choice(WORDS, words)) for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("comments", sentences(60, 12)),
        ("poznámka", sentences(60, 6)),
        ("Feedback", sentences(60, 3)),
        ("q7", sentences(20, 12) * 3),
        ("q8", [f"荷物が届くのが遅くて店の誰も理由を教えてくれなかった{i}" for i in range(60)]),
    ],
)
def test_free_text_neither_names_the_rows_nor_describes_them(name, texts):
    table = read(frame_of(**{name: texts}).to_csv(index=False))
    assert (table.label, table.columns[0].role, table.columns[0].is_free_text) == (None, "ignore", True)


@pytest.mark.parametrize(
    ("texts", "role"),
    [
        ([f"Cumings, Mrs. John Bradley (Florence {i})" for i in range(60)], "label"),
        (["ACGT" * 60 + "A" * i for i in range(60)], "label"),
        (sentences(4, 10) * 15, "describe"),
    ],
)
def test_long_names_and_wordy_answers_are_no_free_text(texts, role):
    assert read(frame_of(q=texts).to_csv(index=False)).columns[0].role == role


def test_comments_stay_out_of_a_report_unless_they_are_chosen():
    frame = frame_of(comments=sentences(60, 12))
    names = [
        covey.analyse(covey.read_table(frame), covey.Recipe(k=2, label=n)).names for n in (None, "comments")
    ]
    assert (names[0][0] in frame["comments"].tolist(), names[1]) == (False, frame["comments"].tolist())


@pytest.mark.parametrize("algorithm", ["mixture", "medoids"])
def test_nothing_that_an_export_adds_is_clustered_again(algorithm, tmp_path):
    path, recipe = tmp_path / "t.csv", covey.Recipe(algorithm=algorithm, k=2, check=True)
    frame_of().to_csv(path, index=False)
    for _ in range(2):
        covey.save(
            result := covey.analyse(covey.read_table(path), recipe), path := path.with_stem(path.stem + "x")
        )
    assigned = pd.read_csv(path).assign(unfamiliar=["no", "yes"] * 30).to_csv(index=False)
    roles = {column.name: column.role for column in read(assigned).columns if column.role != "ignore"}
    assert roles == {"wait": "feature", "spend": "feature", "cluster": "describe", "cluster_2": "describe"}
    assert {feature.column for feature in result.prepared.features} == {"wait", "spend"}


def test_a_users_own_membership_column_is_a_feature():
    assert "membership_1" in features(covey.read_table(frame_of(membership_1=np.arange(60) * 7 % 5)))


def taxonomy():
    species = np.random.default_rng(0).uniform(0, 9, (2, 3, 4, 5)).round(3)
    rows = [("k__Bacteria", species.sum(axis=(0, 1, 2)))]
    for p, phylum in enumerate(species):
        rows.append((outer := f"k__Bacteria|p__{'Firmicutes' * 9}{p}", phylum.sum(axis=(0, 1))))
        for g, genus in enumerate(phylum):
            rows.append((f"{outer}|g__{g}", genus.sum(axis=0)))
            rows += [(f"{outer}|g__{g}|s__{s}", values) for s, values in enumerate(genus)]
    return "clade_name,u,v,w,x,y\n" + "".join(f"{n},{','.join(map(str, v.round(3)))}\n" for n, v in rows)


def test_one_rank_of_a_taxonomy_is_clustered_and_the_others_are_kept():
    table = read(taxonomy())
    others = {row for row, name in enumerate(table.label.texts()) if "s__" not in name}
    assert (table.row_count, len(others), table.left_out) == (33, 9, others)
    assert table.set_aside == {"of another rank than species": others}
    assert read(taxonomy(), lines={"2": "row"}).left_out == others - {0}


@pytest.mark.parametrize("mark", ["Reverse", "Decoy", "Potential contaminant"])
def test_decoys_are_left_out_of_a_file_and_a_frame_alike(mark):
    text = f"Majority protein IDs,Intensity A,Intensity B,{mark}\nREV_1,5,6,+\n" + lines("{n},{a},{b},")
    for table in (read(text), covey.read_table(pd.read_csv(io.StringIO(text)))):
        assert table.set_aside == {"marked as a decoy or a contaminant": {0}}
        assert covey.analyse(table, covey.Recipe(k=2)).clusters[0] is None


def test_an_older_qualtrics_export_is_known_by_its_cells():
    heading = ",".join(f"V{i}" for i in range(1, 11)) + ",Q1,Q2\n"
    titles = "ResponseID,ResponseSet,Name,Reference,Email,IP,Status,StartDate,EndDate,Finished,Tea,Coffee\n"
    rows = lines("R_{n},Default,Anonymous,,,,{b},2014-03-01,2014-03-02,1,{a},{b}")
    for table in (read(heading + titles + rows), read(heading + rows)):
        assert (table.row_count, list(features(table))) == (12, ["Q1", "Q2"])
    assert len(features(read(heading + lines("{a},{b}," * 5 + "{a},{b}")))) == 12


@pytest.mark.parametrize("seed", range(3))
def test_ids_and_counters_are_known_by_their_values(seed):
    draw = np.random.default_rng(seed)
    serial = draw.integers(10**5, 10**9, 300)
    ids = {"tunnus": serial, "kopio": serial, "rivi": np.arange(300) % 50 + 1, "nro": draw.permutation(300)}
    frame = frame_of(300, **ids, väestö=np.exp(draw.normal(15, 2, 300)).astype(int))
    assert list(features(covey.read_table(frame))) == ["väestö", "wait", "spend"]


def counts(names, seed=0):
    draw = np.random.default_rng(seed)
    level = np.exp(draw.normal(4, 2.2, (500, 1)))
    return pd.DataFrame(draw.poisson(level * draw.uniform(0.5, 2, (500, len(names)))), columns=names)


@pytest.mark.parametrize(
    "samples", [["wt_1", "wt_2", "ko_1", "ko_2"], ["liver", "brain", "lung", "gut", "skin"]]
)
def test_beside_a_matrix_an_unlike_column_describes(samples):
    frame = counts(samples).assign(Länge=np.random.default_rng(1).integers(300, 9000, 500))
    table = covey.read_table(frame)
    assert (list(features(table)), table.columns[-1].role) == (samples, "describe")


def test_a_failed_sample_stays_in_its_family():
    frame = counts([f"s{i}" for i in range(6)]).assign(s6=np.random.default_rng(1).poisson(1, 500))
    assert len(features(covey.read_table(frame))) == 7


def test_of_several_quantities_the_most_processed_is_clustered():
    names = [f"{quantity} F{i}" for quantity in ("Abundance", "Abundances (Normalized):") for i in range(4)]
    assert list(features(covey.read_table(counts(names).assign(MW=np.arange(500) % 7 + 0.5)))) == names[4:]
