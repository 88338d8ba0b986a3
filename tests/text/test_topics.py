"""Text from the table to its topics, and on to new rows, projects, links and reports."""

import io
import sys
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.registry import ALGORITHMS
from covey.cli.main import main
from covey.engine.operations import assess, results, rows, sharing
from covey.prepare.text.model import load_model
from covey.work import finish
from export.helpers import data
from text.test_embedding import save_model
from text.tickets import MESSAGES, OWN_WORDS, TOPICS, TRUTH, as_csv, tickets

ON_TEXT = {"columns": ["message"], "k": 3}
NAMED = {"columns": [], "row_names": True}


def measurements(*names):
    rng = np.random.default_rng(0)
    return {name: rng.normal(50, 10, len(MESSAGES)).round(2).tolist() for name in names}


@pytest.fixture(scope="module")
def result():
    return covey.cluster(tickets(), **ON_TEXT)


@pytest.fixture
def no_model(monkeypatch):
    def remove():
        load_model.cache_clear()
        monkeypatch.setitem(sys.modules, "covey_text_model", None)

    return remove


def test_each_topic_is_named_for_its_words_and_has_three_of_its_own_texts(result):
    assert adjusted_rand_score(TRUTH, result.clusters) == 1
    for number, topic in enumerate(result.topics, 1):
        truth = TRUTH[result.clusters.index(number)]
        assert truth in topic.name.lower()
        assert len(set(topic.texts)) == 3
        assert {TRUTH[MESSAGES.index(text)] for text in topic.texts} == {truth}
        assert not {"the", "my", *OWN_WORDS} & set(topic.words)


def categories(count, answers):
    return {f"q{each}": np.random.default_rng(each).choice(answers, len(MESSAGES)) for each in range(count)}


@pytest.mark.parametrize(
    ("others", "is_text"),
    [
        ({}, True),
        (measurements("minutes") | categories(3, ["web", "phone", "shop"]), True),
        (measurements("age", "spend"), False),
        (categories(8, ["Agree", "Neutral", "Disagree"]), False),
    ],
)
def test_text_is_clustered_when_there_is_little_else_and_otherwise_offered(others, is_text):
    given = data(as_csv(tickets(**others)))
    found = finish(results.analyse(given, {"k": 3}))
    assert bool(found.topics) == is_text
    if not is_text:
        (offer,) = (offer for offer in found.read_as.offers if offer.title == "Read as text")
        found = finish(results.analyse(given, {"k": 3} | offer.change))
    assert [line.name for line in found.receipt.features] == ["message"]


@pytest.mark.parametrize(
    "texts",
    [
        [*MESSAGES[:90], "Warning: my parcel is lost", "", *MESSAGES[90:], "Note: the refund never came"],
        [*MESSAGES, *["Great service"] * 400],
        [" ".join(text.split()[1:3] + text.split()[-1:]).title() for text in MESSAGES],
    ],
    ids=["like footnotes", "mostly repeats", "titles"],
)
def test_a_file_of_nothing_but_texts_keeps_every_row_and_gets_topics(texts, tmp_path):
    (tmp_path / "t.csv").write_bytes(as_csv({"what happened": texts}))
    found = covey.cluster(tmp_path / "t.csv", k=3)
    assert [cluster is not None for cluster in found.clusters] == list(map(bool, texts))
    assert len(found.topics) == 3


def test_auto_finds_the_topics_and_its_recipe_repeats_that():
    found = covey.cluster(tickets())
    assert len(set(zip(found.clusters, TRUTH, strict=True))) == len(found.sizes) >= 3
    assert covey.analyse(tickets(), found.recipe).clusters == found.clusters


def test_the_order_of_the_rows_changes_no_bit_of_the_matrix(result):
    turned = covey.cluster({"message": MESSAGES[::-1]}, **ON_TEXT)
    assert np.array_equal(turned.prepared.matrix[::-1], result.prepared.matrix)


def test_a_row_with_no_words_is_left_out_and_all_others_get_a_cluster():
    empty = ["", "n/a", "???", "https://example.org/a", "12345"]
    odd = ["😡😡", "Где моя посылка?", "我的包裹在哪里", "refund " * 50_000, *["PASSWORD!!"] * 20]
    found = covey.cluster({"message": empty + odd + MESSAGES}, **ON_TEXT)
    assert [cluster is None for cluster in found.clusters] == [True] * 5 + [False] * (
        len(odd) + len(MESSAGES)
    )
    assert (
        adjusted_rand_score(["refund", "password", *TRUTH], [*found.clusters[8:10], *found.clusters[29:]])
        == 1
    )


@pytest.mark.parametrize(("weight", "share"), [(1, 1 / 3), (2, 4 / 6)])
def test_beside_numbers_a_text_counts_as_one_column_times_its_weight(weight, share):
    table = tickets(**measurements("age", "spend"))
    found = covey.cluster(table, columns=["message", "age", "spend"], weights={"message": weight}, k=3)
    shares = {line.name: line.share for line in found.prepared.receipt.features}
    assert shares["message"] == pytest.approx(share, abs=0.01)


def test_new_tickets_join_their_topics_and_those_on_another_are_marked(result):
    new = [MESSAGES[0], "Our password is rejected at sign in", "What is a good recipe for lentil soup?", ""]
    assigned = covey.assign(result, {"ticket": list("abcd"), "message": new})
    assert assigned.clusters[:2] == [result.clusters[TRUTH.index(topic)] for topic in ("parcel", "password")]
    assert (assigned.clusters[3], assigned.unfamiliar) == (None, [False, False, True, False])


def test_a_project_opens_without_the_model_and_needs_it_only_for_new_rows(result, tmp_path, no_model):
    covey.save(result, tmp_path / "t.covey")
    no_model()
    opened = covey.open_project(tmp_path / "t.covey").result
    assert (opened.clusters, opened.topics) == (result.clusters, result.topics)
    assert np.array_equal(opened.prepared.matrix, result.prepared.matrix)
    with pytest.raises(covey.CoveyError, match="text model is missing"):
        covey.assign(opened, {"message": MESSAGES[:2]})


def test_another_model_is_used_from_its_folder_and_a_changed_one_is_refused(tmp_path):
    save_model(tmp_path, embeddings=np.eye(4))
    table = {"text": [f"{'Hund' if row % 3 else 'Katzen'} {word}" for row, word in enumerate(OWN_WORDS)]}
    found = covey.cluster(table, columns=["text"], text_model=tmp_path, k=2)
    assert (found.prepared.matrix.shape[1], found.clusters[:3]) == (4, [2, 1, 1])
    assert covey.assign(found, {"text": ["katze"]}).clusters == [2]
    save_model(tmp_path, embeddings=np.eye(4)[::-1].copy())
    load_model.cache_clear()
    with pytest.raises(covey.CoveyError, match="not the one that found"):
        covey.assign(found, {"text": ["katze"]})


def test_nothing_is_offered_that_would_show_a_dimension(result, tmp_path):
    given = data(as_csv(tickets(**measurements("age", "spend"))))
    assert finish(results.analyse(given, ON_TEXT)).figures == ["map", "describe"]
    mixed = finish(results.analyse(given, {"columns": ["message", "age", "spend"], "k": 3}))
    assert set(mixed.figures) == {"map", "describe", "scatter", "heatmap"}
    assert (result.centroids, list(result.rules)) == (None, [])
    with pytest.raises(covey.CoveyError, match="no rules"):
        covey.save(result, tmp_path / "rules.sql")
    with pytest.raises(covey.CoveyError, match="cannot compare free text"):
        covey.cluster(tickets(), **ON_TEXT, algorithm="tree", metric="gower")


def test_the_command_prints_the_words(tmp_path):
    (tmp_path / "t.csv").write_bytes(as_csv(tickets()))
    command = ["kmeans", str(tmp_path / "t.csv"), "--columns", "message", "--k", "3"]
    for flags in ([], ["--json"]):
        printed = CliRunner().invoke(main, command + flags).output
        assert all(topic in printed for topic in TOPICS)
        assert "message: 1" not in printed


def test_find_searches_the_texts():
    found = finish(rows.find(data(as_csv(tickets())), ON_TEXT, OWN_WORDS[70].upper()))
    assert found.points.tolist() == [70]


def own_words_in(content):
    return {word for word in OWN_WORDS if word.encode() in content}


def shown_words(topics):
    return own_words_in(" ".join(text for topic in topics for text in topic.texts).encode())


@pytest.mark.parametrize("others", [[], ["age", "spend"]])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_link_shows_the_same_map_and_topics_and_holds_no_other_text(algorithm, others, no_model):
    given = data(as_csv(tickets(**measurements("age", "spend"))))
    recipe = {"columns": ["message", *others], "weights": {"message": 4}, "algorithm": algorithm, "k": 3}
    content = finish(sharing.project(given, recipe, NAMED, [], [], {})).content
    before = finish(results.figure(given, recipe, "describe")), finish(results.figure(given, recipe, "map"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        held = b"".join(map(archive.read, archive.namelist()))
    assert own_words_in(held) == shown_words(each.topic for each in before[0].clusters)
    assert b"directions" not in held

    no_model()
    link = data(content, "link.covey")
    assert (
        finish(results.analyse(link, {})).labels.tolist()
        == finish(results.analyse(given, recipe)).labels.tolist()
    )
    assert finish(results.figure(link, {}, "describe")).clusters == before[0].clusters
    assert np.corrcoef(finish(results.figure(link, {}, "map")).x, before[1].x)[0, 1] > 0.9999
    for work in (assess.verdict(link, {}), results.analyse(link, {"k": 2})):
        with pytest.raises(covey.CoveyError, match="not the texts"):
            finish(work)


@pytest.mark.parametrize("others", [[], ["age"]])
def test_a_report_holds_the_typical_texts_and_no_other(others):
    table, recipe = tickets(**measurements("age")), {"columns": ["message", *others], "k": 3}
    display = {"colour": "message", "strips": ["message"], "classes": "message"}
    report = finish(sharing.report(data(as_csv(table)), recipe, NAMED, [], [], display, "", ""))
    assert own_words_in(report) == shown_words(covey.cluster(table, **recipe).topics)
    assert b"message: 1" not in report


def test_a_topic_keeps_the_capitals_of_names_but_not_of_sentences():
    texts = [f"Tariffs hit the UK economy {word}" for word in ("again", "hard", "today", "badly")]
    texts += [f"Recipes for baking bread {word}" for word in ("again", "at home", "today", "well")]
    topics = covey.cluster({"text": texts}, columns=["text"], k=2).topics
    words = {word for topic in topics for term in topic.words for word in term.split()}
    assert {"UK", "recipes", "tariffs"} <= words
