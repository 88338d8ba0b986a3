"""`covey export`, and what the built site holds."""

import re

import pytest
from click.testing import CliRunner

from covey.cli.main import main


def covey(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_export_updates_an_earlier_export_and_leaves_other_files_alone(built_site, tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    assert covey("export", tmp_path).exit_code == 0
    (tmp_path / "index.html").write_text("older")
    assert covey("export", tmp_path).exit_code == 0
    assert (tmp_path / "index.html").read_bytes() == (built_site / "index.html").read_bytes()
    assert (tmp_path / "CNAME").read_text() == "mine"


def test_export_never_overwrites_someones_own_page(built_site, tmp_path):
    (tmp_path / "index.html").write_text("my course")
    result = covey("export", tmp_path)
    assert (result.exit_code, "index.html is not Covey's" in result.stderr) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my course"]


@pytest.mark.parametrize(
    "arguments", [["export", "file/site"], ["export", "--single-file", "."], ["serve", "x"]]
)
def test_a_path_that_cannot_be_used_gets_one_message(built_site, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    result = covey(*arguments)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)


def test_the_site_carries_the_licence_of_what_it_bundles(built_site):
    sections = re.split(r"={78}\n(.*)\n={78}\n", (built_site / "NOTICES.txt").read_text("utf-8-sig"))
    notices = {title.split()[0]: text for title, text in zip(sections[1::2], sections[2::2], strict=True)}
    wheels = [path.stem for path in built_site.glob("runtime/packages-*/*")]
    scripts = [
        "@pyscript/core",
        "polyscript",
        "preact",
        "d3-delaunay",
        "delaunator",
        "workbox-core",
        "fflate",
    ]
    assert "numpy" in wheels
    wheels = {*wheels, "arro3_core", "arro3_io"} - {"arro3"}
    assert [name for name in ["Covey", "Pyodide,", *wheels, *scripts] if len(notices[name]) < 500] == []
    assert "quick-xml" in notices["python_calamine"]


def test_no_file_of_the_site_needs_a_type_that_hosts_get_wrong(built_site):
    suffixes = {path.suffix for path in built_site.rglob("*")}
    assert not suffixes & {".mjs", ".wasm", ".gz", ".webmanifest", ".py"}
    assert not [*built_site.rglob("[_.]*")], "GitHub Pages hides these"
