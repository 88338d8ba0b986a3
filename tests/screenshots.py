"""Remakes the pictures in docs/images/: `.venv/bin/python tests/screenshots.py`, after a build."""

from playwright.sync_api import sync_playwright

from browser.helpers import ROOT, launch_chromium, wait_for_state
from browser.hosting import Host
from browser.workbench import wait_for_verdict

WHOLE, FIGURE = "body", ".stage [data-view]"
PICTURES = {
    "workbench": ("sample=penguins&algorithm=auto", WHOLE),
    "dragons": ("sample=dragons", FIGURE),
    "heatmap": ("sample=countries&figure=heatmap", FIGURE),
}
# The README's picture: one table under two methods.
PAIR = {"k-means, told that k is 5": "sample=shapes&k=5", "Auto, told nothing": "sample=shapes"}
PAIR_STYLE = """
    body { display: flex; gap: 8px; margin: 0; padding-top: 12px; background: #fdfcf9; color: #22252a }
    section { flex: 1 }
    h1 { margin: 0 12px; font: bold 22px Georgia, serif }
    iframe { display: block; width: 100%; height: 480px; border: 0; margin-bottom: -34px }
"""

with Host(ROOT / "py/covey/static") as site, sync_playwright() as playwright:
    browser = launch_chromium(playwright)
    page = browser.new_page(viewport={"width": 1500, "height": 970})
    for name, (fragment, part) in PICTURES.items():
        page.goto(f"{site.url}index.html#{fragment}")
        wait_for_state(page)
        wait_for_verdict(page)
        page.get_by_text("Works offline").wait_for()
        page.get_by_text("Trying other values").wait_for(state="detached")
        page.wait_for_load_state("networkidle")
        subject = page if part == WHOLE else page.locator(part)
        subject.screenshot(path=ROOT / f"docs/images/{name}.png", animations="disabled")

    site.pages["pair.html"] = f"<!doctype html><style>{PAIR_STYLE}</style>" + "".join(
        f'<section><h1>{title}</h1><iframe src="embed.html#{fragment}"></iframe></section>'
        for title, fragment in PAIR.items()
    )
    page.goto(f"{site.url}pair.html")
    for frame in page.frames[1:]:
        wait_for_state(frame)
    page.locator(WHOLE).screenshot(path=ROOT / "docs/images/auto.png", animations="disabled")
