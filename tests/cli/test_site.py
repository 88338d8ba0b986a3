"""`covey export`, and what the built site holds."""

import re
import zipfile
from importlib.metadata import PathDistribution

import pytest
from click.testing import CliRunner

from covey import __version__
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


@pytest.fixture(scope="module")
def notices(built_site):
    sections = re.split(r"={78}\n(.*)\n={78}\n", (built_site / "NOTICES.txt").read_text("utf-8-sig"))
    return {title.split()[0]: text for title, text in zip(sections[1::2], sections[2::2], strict=True)}


def test_the_site_carries_the_licence_of_what_it_bundles(built_site, notices):
    wheels = {path.stem for path in built_site.glob("runtime/packages-*/*")} - {"arro3"}
    scripts = ["@pyscript/core", "polyscript", "preact", "d3-delaunay", "workbox-core", "fflate", "codedent"]
    assert "numpy" in wheels
    bundled = [
        "Covey",
        "Pyodide",
        "Python",
        "musl",
        "WordLlama,",
        "arro3_core",
        "arro3_io",
        *wheels,
        *scripts,
    ]
    assert [name for name in bundled if len(notices[name]) < 500] == []
    assert re.search(r"Andrea Giammarchi\s+Permission to use, copy", notices["codedent"])
    assert re.search(r"quick-xml \S+ \(MIT\)\s+Copyright .* Johann Tuffe", notices["python_calamine"])


def test_each_library_and_crate_has_the_full_terms_of_its_licence(notices):
    listed = "".join(notices[name] for name in ("Pyodide", "python_calamine", "arro3_core", "arro3_io"))
    licences = set(re.findall(r"^\S.*? \((.+)\)\n    \S", listed, re.MULTILINE)) - {"public domain"}
    assert {"MPL-2.0", "bzip2-1.0.6", "Zlib", "(Apache-2.0 OR MIT) AND BSD-3-Clause"} <= licences
    for choices in (part for each in licences for part in each.split(" AND ")):
        assert any(len(notices.get(f"{name}:", "")) > 600 for name in re.findall(r"[\w.-]+", choices)), (
            choices
        )


def test_the_wheels_metadata_holds_the_notices_and_names_their_licences(built_site, notices):
    (wheel,) = built_site.glob("wheels/*.whl")
    about = PathDistribution(zipfile.Path(wheel, f"covey-{__version__}.dist-info/"))
    held = [about.read_text(f"licenses/{name}") for name in about.metadata.get_all("License-File")]
    assert held[1:] == [(built_site / "NOTICES.txt").read_text("utf-8")]
    terms = {name.removesuffix(":") for name in notices if name.endswith(":")}
    assert terms <= set(about.metadata["License-Expression"].split())


def test_a_saved_report_carries_the_licences_of_its_script(built_site, tmp_path):
    covey("kmeans", built_site.parents[2] / "site/samples/iris.csv", "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    for package in ("preact", "d3-scale", "delaunator"):
        licence = built_site.parents[2] / "site/node_modules" / package / "LICENSE"
        assert licence.read_text("utf-8").strip() in report


def test_no_file_of_the_site_needs_a_type_that_hosts_get_wrong(built_site):
    suffixes = {path.suffix for path in built_site.rglob("*")}
    assert not suffixes & {".mjs", ".wasm", ".gz", ".webmanifest", ".py"}
    assert not [*built_site.rglob("[_.]*")], "GitHub Pages hides these"
