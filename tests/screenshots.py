"""Remakes docs/images/: `.venv/bin/python tests/screenshots.py`, after a build and `pip install pillow`.

On the way it takes the steps of docs/walkthroughs.md, and fails where the page no longer does as they say.
"""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from browser.helpers import ROOT, launch_chromium, wait_for_state
from browser.hosting import Host
from browser.workbench import (
    download,
    go,
    press,
    select_cluster,
    tick,
    unfold,
    upload,
    wait_for_verdict,
)

FIGURE = ".stage [data-view]"
# The README's picture: one table under two methods.
PAIR = {"k-means, told that k is 5": "sample=shapes&k=5", "Auto, told nothing": "sample=shapes"}
PAIR_STYLE = """
    body { display: flex; gap: 8px; margin: 0; padding-top: 12px; background: #fdfcf9; color: #22252a }
    section { flex: 1 }
    h1 { margin: 0 12px; font: bold 22px Georgia, serif }
    iframe { display: block; width: 100%; height: 480px; border: 0; margin-bottom: -34px }
"""


def save(subject, name):
    """A palette of 256 colours makes the file about a third of the size."""
    picture = Image.open(BytesIO(subject.screenshot(animations="disabled"))).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.MEDIANCUT, kmeans=2)
    picture.save(ROOT / f"docs/images/{name}.png", optimize=True)


def settle(page):
    wait_for_verdict(page)
    page.get_by_text("Works offline").wait_for()
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    page.wait_for_timeout(2000)  # A map moves into place.


def drop(page, path, clusters):
    upload(page, (ROOT / path).name, (ROOT / path).read_bytes())
    settle(page)
    expect(page.get_by_role("heading", name=f"{clusters} distinct groups")).to_be_visible()


def customers(page):
    drop(page, "site/samples/orders.csv", 4)
    expect(page.locator(".clusters")).to_contain_text("Days since last 231")
    save(page, "orders")
    for item in ("Workbook", "Report", "Project"):
        download(page, item)


def survey(page):
    drop(page, "site/samples/survey.csv", 3)
    press(page, "Describe")
    settle(page)
    save(page, "survey")
    unfold(page, "Columns")
    tick(page, "Age", False)
    press(page, "Rules")
    expect(page.locator(".clusters .size")).to_have_count(3)


def genes(page):
    drop(page, "site/samples/genes.csv", 4)
    save(page, "genes")
    download(page, "Methods paragraph")
    press(page, "Cluster the samples")
    expect(page.locator(".clusters .size")).to_have_count(3)


def text(page):
    drop(page, "docs/examples/tickets.csv", 4)
    save(page, "tickets")
    select_cluster(page, 3)
    select_cluster(page, 4, modifiers=["Shift"])
    page.get_by_role("button", name="Merge").click()
    expect(page.locator(".clusters .size")).to_have_count(3)


def teaching(page, site):
    page.goto(f"{site.url}embed.html#lesson=kmeans&shape=five&k=5")
    wait_for_state(page)
    for step in ("Initialize", "Assign", "Update", "Assign"):
        press(page, step)
    page.wait_for_timeout(1500)
    save(page, "lesson")


def samples(page):
    settle(page)
    save(page, "workbench")
    go(page, "sample=dragons")
    settle(page)
    save(page.locator(FIGURE), "dragons")


def pair(page, site):
    site.pages["pair.html"] = f"<!doctype html><style>{PAIR_STYLE}</style>" + "".join(
        f'<section><h1>{title}</h1><iframe src="embed.html#{fragment}"></iframe></section>'
        for title, fragment in PAIR.items()
    )
    page.goto(f"{site.url}pair.html")
    for frame in page.frames[1:]:
        wait_for_state(frame)
    save(page.locator("body"), "auto")


with Host(ROOT / "py/covey/static") as site, sync_playwright() as playwright:
    page = launch_chromium(playwright).new_page(viewport={"width": 1360, "height": 880})
    page.set_default_timeout(90_000)
    page.goto(f"{site.url}index.html")
    wait_for_state(page)
    for steps in (samples, customers, genes, text, survey):
        steps(page)
    pair(page, site)
    page.set_viewport_size({"width": 960, "height": 600})
    teaching(page, site)
