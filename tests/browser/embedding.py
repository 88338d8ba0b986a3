"""Pages of someone else's, made from the examples in docs/embedding.md."""

import re

from browser.helpers import ROOT


def example(heading, site):
    """The HTML blocks under a heading of the docs, pointed at `site`."""
    docs = (ROOT / "docs/embedding.md").read_text("utf-8")
    section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#|\Z)", docs, re.MULTILINE | re.DOTALL)[1]
    blocks = re.findall(r"^```(?:html|\{=html\})\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    return "".join(blocks).replace("https://example.org/covey/", site.url)


def document(body, head=""):
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Notes</title>{head}<body>{body}'


def script_tag(site):
    return f'<script type="module" src="{site.url}covey.js"></script>'


def hold_python_back(page):
    """Leaves every request for Python's files unanswered."""
    page.route("**/runtime/**", lambda route: None)
