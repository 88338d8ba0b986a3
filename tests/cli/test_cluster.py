"""`covey kmeans`, `covey tree` and `covey assign`: flags, JSON, files and exit statuses."""

import errno
import json
import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.cluster import hierarchy

import covey
from covey.cli import terminal
from covey.cli.main import main
from export.helpers import as_csv, column, csv_rows, distances, first_sheet, hostile_table, shoppers

IRIS = Path(__file__).parents[2] / "site/samples/iris.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(as_csv(shoppers()))
    Path("iris.csv").write_bytes(IRIS.read_bytes())


def run(line, status=0, **options):
    outcome = CliRunner().invoke(main, line, catch_exceptions=False, **options)
    assert outcome.exit_code == status, outcome.output
    return outcome


def as_json(line):
    return json.loads(run(f"{line} --json").stdout, parse_constant=pytest.fail)


def test_kmeans_gives_iris_its_known_objective_and_centroids_in_the_tables_units():
    assert as_json("kmeans iris.csv --k 3 --scale none")["inertia"] == pytest.approx(78.851441)
    answer = as_json("kmeans iris.csv")
    means = pd.read_csv("iris.csv").groupby(np.array(answer["clusters"]))[answer["features"]].mean()
    assert np.allclose(answer["centroids"], means)


def test_a_tree_is_scipys_over_the_clustered_rows_and_left_out_rows_are_null():
    answer, frame = as_json("tree t.csv --blanks drop --scale none --linkage average"), pd.read_csv("t.csv")
    numbers = frame[["age", "spend", "visits"]]
    assert np.allclose(answer["linkage"], hierarchy.linkage(numbers.dropna(), "average"))
    assert answer["names"] == frame["shopper"].tolist()
    assert [cluster is None for cluster in answer["clusters"]] == numbers.isna().any(axis=1).tolist()
    assert set(answer["clusters"]) == {None, 1, 2, 3} and answer["left_out"][4] == "no values"
    assert "left out" in " ".join(answer["notes"])


def test_every_field_of_the_recipe_is_a_flag():
    flags = {option.name for option in main.commands["cluster"].params}
    assert {field.name for field in fields(covey.Recipe)} <= flags


@pytest.mark.parametrize(
    "line, choices",
    [
        ("kmeans --k 4 --seed 7 --scale range", {"k": 4, "seed": 7, "scale": "range"}),
        ("kmeans --columns age,plan --columns spend", {"columns": ["age", "plan", "spend"]}),
        (
            "kmeans --weights age=2 --weights spend=0.5,visits=0",
            {"weights": {"age": 2, "spend": 0.5, "visits": 0}},
        ),
        ("kmeans --log --top 9 --row-z", {"log": True, "top": 9, "row_z": True}),
        ("kmeans --transpose --k 2", {"transpose": True, "k": 2}),
        ("kmeans --label plan --roles age=ignore", {"label": "plan", "roles": {"age": "ignore"}}),
        ("tree --height 2 --linkage Single", {"height": 2, "linkage": "single"}),
        ("tree --metric cityblock --blanks pairwise", {"metric": "manhattan", "blanks": "pairwise"}),
    ],
)
def test_flags_give_what_the_library_gives(line, choices):
    expected = covey.analyse(covey.read_table("t.csv"), covey.Recipe(algorithm=line.split()[0], **choices))
    answer = as_json(f"{line} t.csv")
    assert (answer["clusters"], answer["recipe"]) == (expected.clusters, expected.recipe.to_values())


def test_a_sheet_is_chosen_by_name_and_a_distance_matrix_is_recognised():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.read_csv("t.csv").to_excel(book, sheet_name="One", index=False)
        pd.DataFrame(distances()).to_excel(book, sheet_name="Two", index=False, header=False)
    assert [merge[2] for merge in as_json("tree book.xlsx --sheet Two")["linkage"]] == [2, 3, 8.5]


@pytest.mark.parametrize("command", ["kmeans", "tree"])
def test_check_and_auto_find_planted_groups(command):
    random = np.random.default_rng(0)
    points = random.normal(size=(160, 2)) + np.repeat([[0, 0], [12, 0], [0, 12], [12, 12]], 40, axis=0)
    rows = [[*point, "wxyz"[place // 40]] for place, point in enumerate(points.round(2))]
    Path("four.csv").write_text(as_csv([["a", "b", "corner"], *rows, ["", "", "w"]]))
    answer = as_json(f"{command} four.csv --k auto --check --truth corner -o out.csv")
    assert (answer["sizes"], answer["verdict"]["structure"]) == ([40] * 4, "groups")
    assert min(answer["verdict"]["stability"]) > 0.95 and answer["truth"]["adjusted_rand"] == 1
    assert answer["verdict"]["suggested_k"] == 4
    assert answer["verdict"]["confidence"][-2:] == [1, None]
    assert "cluster_confidence" in csv_rows(Path("out.csv").read_bytes())[0]


def test_check_finds_no_gap_in_noise_and_says_so():
    Path("noise.csv").write_text(as_csv([["a", "b"], *np.random.default_rng(0).random((300, 2)).round(3)]))
    printed = run("kmeans noise.csv --check").stdout
    for words in ("blend into one another", "Does it survive other choices?", "No natural groups"):
        assert words in printed


def test_the_summary_has_the_clusters_the_notes_and_the_next_step():
    outcome = run("kmeans t.csv --names Young,,Old --truth plan")
    for words in (
        "35 of 36 rows in 3 clusters",
        "Young: 13 rows",
        "Cluster 2: ",
        "adjusted Rand",
        "S004",
        "--check",
    ):
        assert words in outcome.stdout
    assert outcome.stderr == ""
    assert "And 15 more clusters" in run("tree t.csv --k 35").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no control character in a name")
def test_the_users_text_never_steers_the_terminal():
    table = [["[bold]name", "\x1b[2Ja", "b"], *hostile_table()[1:]]
    Path("\x07.csv").write_text(as_csv(table), "utf-8")
    shown = run(["tree", "\x07.csv", "--k", "18", "--label", "[bold]name"], color=True).output
    shown += run(["tree", "\x07.csv", "--label", "\x1b[2J"], 1, color=True).output
    assert "<b>x</b>" in shown and "\x1b" not in shown and "\x07" not in shown


def test_each_suffix_picks_its_format_and_all_agree():
    suffixes = "csv TSV xlsx nwk linkage.csv covey txt py"
    answer = as_json("tree t.csv " + " ".join(f"-o out.{suffix}" for suffix in suffixes.split()))
    clusters = answer["clusters"]
    assert column(csv_rows(Path("out.csv").read_bytes()), "cluster") == [str(c or "") for c in clusters]
    assert csv_rows(Path("out.TSV").read_bytes(), delimiter="\t") == csv_rows(Path("out.csv").read_bytes())
    assert column(list(first_sheet(Path("out.xlsx").read_bytes()).values), "cluster") == clusters
    assert np.loadtxt("out.linkage.csv", delimiter=",", skiprows=1).tolist() == answer["linkage"]
    assert Path("out.nwk").read_text().endswith(");\n") and "Ward" in Path("out.txt").read_text("utf-8")
    assert as_json("tree out.covey") == answer
    exec(Path("out.py").read_bytes(), found := {})
    assert found["result"].clusters == clusters


def test_a_report_is_one_file_with_the_verdict_and_the_methods(built_site):
    run("kmeans t.csv --names Young -o report.html")
    page = Path("report.html").read_text("utf-8")
    assert "Young" in page and "bootstrap resamples" in page


def test_a_projects_choices_stand_until_a_flag_changes_them_and_names_only_with_its_clusters():
    first = as_json("kmeans t.csv --log --seed 4 --names A,B,C -o p.covey")
    assert as_json("kmeans p.covey") == first
    changed = as_json("tree p.covey --height 0.5 -o tree.covey")
    assert changed["recipe"]["log"] and changed["cluster_names"][0] == "Cluster 1"
    assert as_json("kmeans tree.covey")["clusters"] == first["clusters"]
    assert as_json("inspect p.covey") == as_json("inspect t.csv")


def test_assign_gives_the_training_file_its_own_rows_back():
    trained = as_json("kmeans t.csv --names A,B,C -o p.covey -o trained.csv")
    assigned = as_json("assign p.covey t.csv -o assigned.csv")
    assert (assigned["clusters"], assigned["names"]) == (trained["clusters"], trained["names"])
    lines = [line.rpartition(",") for line in Path("assigned.csv").read_text().splitlines()]
    assert [line[0] for line in lines] == Path("trained.csv").read_text().splitlines()
    assert lines[0][2] == "unfamiliar" and not any(assigned["unfamiliar"])
    assert "35 of 36 rows assigned" in run("assign p.covey t.csv").stdout


@pytest.mark.parametrize(
    "line, words",
    [
        ("kmeans absent.csv", "absent.csv cannot be opened"),
        ("kmeans .", "cannot be opened"),
        ("kmeans t.csv --k 99", "distinct rows"),
        ("kmeans t.csv --columns agee", "Did you mean “age”"),
        ("kmeans t.csv --truth nothing", "no column “nothing”"),
        ("kmeans t.csv --names a,b,c,d", "more names (4) than clusters (3)"),
        ("kmeans t.csv -o nowhere/out.csv", "no folder nowhere"),
        ("tree t.csv --linkage ward --metric manhattan", "Euclidean"),
        ("tree p.covey --header 2", "already read"),
        ("assign t.csv t.csv", "not a project"),
        ("assign p.covey iris.csv", "lacks “age”"),
        ("assign p.covey p.covey", "is a project"),
    ],
)
def test_bad_input_is_one_message_and_status_1(line, words):
    run("kmeans t.csv -o p.covey")
    outcome = run(f"{line} --json -o out.csv", 1)
    assert words in outcome.stderr and outcome.stderr.count("\n") == 1
    assert outcome.stdout == "" and not Path("out.csv").exists()


@pytest.mark.parametrize(
    "line",
    [
        *(
            "kmeans",
            "assign p.covey",
            "kmeans t.csv --k three",
            "kmeans t.csv --k 0",
            "kmeans t.csv --height 2",
        ),
        *("tree t.csv --k 2 --height 2", "tree t.csv --height nan", "tree t.csv --linkage best"),
        *("kmeans t.csv --weights age", "kmeans t.csv -o out.pdf", "kmeans t.csv -o out.nwk"),
        "kmeans t.csv -o out.linkage.csv",
    ],
)
def test_bad_usage_is_status_2(line):
    assert "Usage:" in run(line, 2).stderr


def test_no_spelling_of_an_input_is_overwritten():
    run("kmeans t.csv -o p.covey")
    Path("soft.csv").symlink_to("t.csv")
    Path("hard.csv").hardlink_to("t.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    lines = [f"kmeans t.csv -o {name}" for name in ("t.csv", "./t.csv", "soft.csv", "hard.csv")]
    lines += [
        "tree p.covey -o p.covey",
        "assign p.covey t.csv -o t.csv",
        "tree t.csv --annotations iris.csv -o iris.csv",
    ]
    for line in lines:
        assert "would be overwritten" in run(line, 1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_output_whole_and_no_litter(failure, monkeypatch):
    def fail(_):
        raise failure

    Path("out.csv").write_text("old")
    before = set(Path().iterdir())
    monkeypatch.setattr(os, "fsync", fail)
    run("kmeans t.csv -o out.csv", 1 if isinstance(failure, OSError) else 130)
    assert Path("out.csv").read_text() == "old" and set(Path().iterdir()) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_an_output_is_replaced_through_its_link_and_stays_private():
    Path("real.csv").touch(0o600)
    Path("out.csv").symlink_to("real.csv")
    run("kmeans t.csv -o out.csv")
    assert Path("out.csv").is_symlink() and Path("real.csv").read_text().startswith("shopper,")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


def test_long_work_shows_a_bar_only_on_a_terminal_and_never_in_the_answer(monkeypatch):
    monkeypatch.setattr(terminal, "_SECONDS_BEFORE_A_BAR", 0)
    assert run("tree t.csv --json").stderr == ""
    watched = run("tree t.csv --json", env={"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", "TERM": "xterm"})
    assert "Reading the table" in watched.stderr and "%" in watched.stderr
    assert len(json.loads(watched.stdout)["clusters"]) == 36


def test_the_real_command_survives_a_terminal_that_lacks_its_characters():
    environment = os.environ | {
        "PYTHONPATH": str(Path(covey.__file__).parents[1]),
        "PYTHONIOENCODING": "ascii",
    }
    command = [sys.executable, "-m", "covey", "kmeans", "t.csv", "--truth", "plan"]
    assert b"3 clusters" in subprocess.run(command, env=environment, capture_output=True, check=True).stdout


def test_a_projects_switch_can_be_turned_off():
    run("kmeans t.csv --log --row-z -o p.covey")
    assert as_json("kmeans p.covey --no-log --no-row-z")["centroids"] == as_json("kmeans t.csv")["centroids"]


def test_an_output_that_cannot_be_replaced_is_refused_before_any_is_written():
    Path("folder.csv").mkdir()
    assert "is not a file" in run("kmeans t.csv -o first.csv -o folder.csv", 1).stderr
    assert not Path("first.csv").exists()


def test_a_full_disk_under_the_standard_output_is_one_message(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(terminal.Console, "print", fail)
    assert (
        run("kmeans t.csv", 1).stderr
        == "Error: The standard output cannot be used (No space left on device).\n"
    )


def test_export_given_a_table_points_to_the_flag_that_saves_clusters():
    assert "covey kmeans FILE -o OUT" in run("export t.csv", 1).stderr


def test_a_seed_that_is_too_large_is_told_the_limit():
    assert "below 9,007,199,254,740,992" in run(f"kmeans t.csv --seed {2**53}", 2).stderr


def test_the_summary_gives_members_by_name_but_not_by_number():
    pd.read_csv("iris.csv").to_csv("numbered.csv")
    assert "includes" in run("kmeans t.csv").stdout
    assert "includes" not in run("kmeans numbered.csv").stdout
