"""Chromium without what the oldest browsers of docs/platforms.md lack, in the page and in the worker."""

import re

from playwright.sync_api import expect

from browser.hosting import Host
from browser.own_table import OWN_TABLE, library_clusters
from browser.workbench import downloaded_clusters, open_from_menu

NEWER = """
URL.canParse URL.parse Promise.withResolvers Promise.try Object.groupBy Map.groupBy Array.fromAsync
AbortSignal.any Math.sumPrecise RegExp.escape Uint8Array.fromBase64 Uint8Array.prototype.toBase64
Blob.prototype.bytes Response.prototype.bytes ArrayBuffer.prototype.transfer Set.prototype.union
Set.prototype.intersection Set.prototype.difference Set.prototype.isSubsetOf Iterator.prototype.map
Iterator.prototype.filter Iterator.prototype.toArray Iterator.prototype.find Iterator.prototype.some
Iterator.prototype.every Map.prototype.getOrInsert ReadableStream.from WebAssembly.Suspending
WebAssembly.promising self.requestIdleCallback self.scheduler self.Element?.prototype.checkVisibility
self.HTMLElement?.prototype.showPopover
"""
REMOVE = "".join(f"delete {name};" for name in NEWER.split())


def test_a_table_from_an_address_is_clustered_and_embedded(open_page, site_folder):
    with Host(site_folder) as host:
        (boot,) = site_folder.glob("runtime/boot-*/boot.js")
        script = REMOVE.encode() + boot.read_bytes()
        host.intercept = lambda asked: (
            asked.path.endswith("/boot.js") and asked.answer(script, "text/javascript")
        )
        host.pages["mine.csv"] = OWN_TABLE
        page = open_page(f"{host.url}index.html#data=mine.csv", script=REMOVE)
        assert page.evaluate("typeof URL.canParse") == "undefined"
        assert page.workers[0].evaluate("typeof Promise.withResolvers") == "undefined"
        assert downloaded_clusters(page) == library_clusters()
        open_from_menu(page, "Link or embed…")
        expect(page.get_by_label("Link", exact=True)).to_have_value(re.compile(r"http.*mine\.csv"))
