"""Samples and lessons are drawn from the build's answers, while Python is held back."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from browser.embedding import document, hold_python_back, script_tag
from browser.helpers import ROOT
from browser.hosting import Host
from browser.workbench import records
from covey.engine.operations.lessons import FIGURES

SAMPLES = [sample["id"] for sample in json.loads((ROOT / "site/samples/catalogue.json").read_bytes())]
MOST_BYTES = 300_000
RESULT = "[data-view] svg[role=img]"


@pytest.fixture(scope="module")
def first_picture(open_shared_page, site_folder):
    """Opens a page, waits for `count` of `picture`, and gives the gzipped size of all that it asked for."""
    with Host(site_folder) as host:
        host.pages["blank.html"] = document("")
        page = open_shared_page(host.url + "blank.html", ready=False)
        hold_python_back(page)

        def first_picture(address, picture, count=1):
            if address.startswith("<"):
                host.pages["notes.html"], address = document(address, script_tag(host)), "notes.html"
            page.goto("about:blank")
            host.requests.clear()
            page.goto(host.url + address)
            expect(page.locator(picture).nth(count - 1)).to_be_visible()
            assert page.locator("[data-state=ready]").count() == 0
            files = [site_folder / path[1:] for path in set(host.requests)]
            return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())

        first_picture.page = page
        yield first_picture


# The workbench has the most code, and the dragons the most data.
@pytest.mark.parametrize(
    "address",
    [
        "index.html",
        *(f"index.html#sample={name}" for name in SAMPLES),
        "embed.html#sample=dragons",
        "<covey-view sample=dragons>",
    ],
)
def test_a_sample_is_drawn_within_300_kb(first_picture, address):
    assert 0 < first_picture(address, RESULT) < MOST_BYTES


def test_the_first_picture_of_the_dragons_has_their_portraits(first_picture, site_folder):
    first_picture("index.html#sample=dragons", "[data-view] image[href]", 60)
    drawn = first_picture.page.locator("[data-view] image").evaluate_all(
        "all => all.map((each) => each.href.baseVal)"
    )
    assert set(drawn) == {
        row["Portrait"] for row in records((site_folder / "samples/dragons.csv").read_bytes())
    }


@pytest.mark.parametrize(("lesson", "count"), [("kmeans", 4), ("trees", 6), ("density", 2)])
def test_every_figure_of_a_lesson_is_drawn_within_300_kb(first_picture, lesson, count):
    assert 0 < first_picture(f"learn.html#lesson={lesson}", ".lesson-figure .sentence", count) < MOST_BYTES


def test_all_figures_as_elements_are_drawn_within_300_kb(first_picture):
    views = "".join(
        f'<covey-view lesson="{name}" style="min-height: 0; height: 60px"></covey-view>' for name in FIGURES
    )
    assert 0 < first_picture(views, ".lesson-figure .sentence", len(FIGURES)) < MOST_BYTES
