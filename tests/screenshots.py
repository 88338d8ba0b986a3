"""Remakes the pictures in docs/images/: `.venv/bin/python tests/screenshots.py`, after a build."""

from playwright.sync_api import sync_playwright

from browser.helpers import ROOT, launch_chromium, wait_for_state
from browser.hosting import Host
from browser.workbench import wait_for_verdict

WHOLE, FIGURE = "body", ".stage [data-view]"
PICTURES = {
    "workbench": ("sample=penguins", WHOLE),
    "dragons": ("sample=dragons", FIGURE),
    "heatmap": ("sample=countries&figure=heatmap", FIGURE),
}

with Host(ROOT / "py/covey/static") as site, sync_playwright() as playwright:
    browser = launch_chromium(playwright)
    page = browser.new_page(viewport={"width": 1360, "height": 880})
    for name, (fragment, part) in PICTURES.items():
        page.goto(f"{site.url}index.html#{fragment}")
        wait_for_state(page)
        wait_for_verdict(page)
        page.get_by_text("Works offline").wait_for()
        page.get_by_text("Trying other values").wait_for(state="detached")
        page.wait_for_load_state("networkidle")
        subject = page if part == WHOLE else page.locator(part)
        subject.screenshot(path=ROOT / f"docs/images/{name}.png", animations="disabled")
