"""Describe, saved figures and the report's choices, in the workbench."""

import re
import struct
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from assess.made import analysed
from browser.helpers import axe_violations, wait_for_state
from browser.workbench import (
    as_csv,
    choose,
    download,
    open_from_menu,
    press,
    take_suggested_names,
    tick,
    upload,
    wait_for_verdict,
)

SAMPLES = [f"2024_liver_knockout_high_fat_diet_week_twelve_replicate_{n}" for n in range(1, 5)]


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("index.html#sample=penguins&k=3&figure=describe", has_touch=True)


def saved(page, button):
    with page.expect_download() as file:
        page.get_by_role("button", name=button).click()
    return Path(file.value.path()).read_bytes()


def test_describe_gives_the_librarys_profile_and_rules(page):
    result, row = analysed("penguins", k=3), page.get_by_role("row", name="Bill length")
    choose(page, "Statistic", "median")
    expect(page).to_have_url(re.compile("statistic=median"))
    medians = [float(text) for text in row.locator("td").all_inner_texts()[:3]]
    assert medians == pytest.approx(result.profile("median")["Bill length (mm)"], abs=0.051)
    assert axe_violations(page) == []
    assert "Species: Gentoo" in ElementTree.fromstring(download(page, "Drawing")).itertext()
    press(page, "Rules")
    expect(page.locator(".describe-rules")).to_contain_text(result.rules[0].premise)
    assert download(page, "Rules SQL").count(b"\n    -- Cluster ") == len(result.rules)
    press(page, "Profile")


def test_a_name_is_typed_or_taken_from_the_suggestion_by_keyboard_and_touch(page):
    page.get_by_label("Name of cluster 1").focus()
    page.keyboard.type("Small <b>")
    expect(page.get_by_label("Name of cluster 1")).to_have_value("Small <b>")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#rows-title")).to_have_text("132 rows selected")
    take_suggested_names(page)
    expect(page).to_have_url(re.compile("names=Small.*,Gentoo,Chinstrap"))


def test_a_report_holds_a_describing_column_only_once_it_is_ticked_or_shown(page):
    values = np.random.default_rng(0).normal(size=(32, 3)).round(2).tolist()
    rows = [[*row, ["Dream", "Torgersen"][n % 2]] for n, row in enumerate(values)]
    upload(page, "birds.csv", as_csv(["a", "b", "c", "Island"], rows))
    press(page, "Map")
    assert b"Torgersen" not in download(page, "Report")
    open_from_menu(page, "Choose what it holds…")
    page.get_by_text("1 column left out").click()
    tick(page, "Island")
    report = saved(page, "Save the report")
    assert b"Torgersen" in report and b'"figures":[{"kind":"map"' in report
    press(page, "Heatmap")
    expect(page.locator("[data-view=heatmap]")).to_contain_text("Torgersen")
    assert b"Torgersen" in download(page, "Report")


def test_a_saved_figure_has_its_size_title_whole_names_and_no_working_state(page):
    values = np.random.default_rng(0).normal(size=(150, 4)).round(2).tolist()
    upload(page, "liver.csv", as_csv(["id", *SAMPLES], [[f"g{n}x", *row] for n, row in enumerate(values)]))
    press(page, "Heatmap")
    wait_for_verdict(page)
    clean = ElementTree.fromstring(download(page, "Drawing"))
    assert {*SAMPLES, "g0x", "g149x"} <= set(clean.itertext())

    page.get_by_label("Find a row").fill("g77x")
    expect(page.locator(".search")).to_contain_text("1")
    wait_for_state(page)
    open_from_menu(page, "Size and title…")
    assert list(ElementTree.fromstring(saved(page, "Save as SVG")).itertext()) == list(clean.itertext())
    tick(page, "Keep the zoom and the selection")
    assert len(list(ElementTree.fromstring(saved(page, "Save as SVG")).itertext())) < 150

    page.get_by_label("Title").fill("Liver & <fat>")
    choose(page, "Size", "A slide, 16:9")
    choose(page, "Resolution of a PNG", "150")
    expect(page.get_by_alt_text("The figure as it will be saved")).to_be_visible()
    drawing = ElementTree.fromstring(saved(page, "Save as SVG"))
    assert (drawing.get("width"), drawing.get("height")) == ("320mm", "180mm")
    _, _, width, height = map(float, drawing.get("viewBox").split())
    assert width / height == pytest.approx(16 / 9, rel=0.01) and "Liver & <fat>" in drawing.itertext()
    image, chunk = saved(page, "Save as PNG"), b"pHYs" + struct.pack(">IIB", 5906, 5906, 1)  # Dots a metre.
    assert struct.unpack(">II", image[16:24]) == (1890, 1063)
    assert chunk + struct.pack(">I", zlib.crc32(chunk)) in image[:100]
    page.keyboard.press("Escape")
