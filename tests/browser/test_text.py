"""Text in the real worker: its model comes only when needed, gives the library's clusters, and stays."""

import io

import pandas as pd
from playwright.sync_api import expect

import covey
from browser.helpers import SUB_PATH, axe_violations, wait_for_state
from browser.hosting import Host
from browser.workbench import download, downloaded_clusters, press, upload
from text.tickets import MESSAGES, as_csv, tickets


def test_tickets_get_named_topics_and_work_offline_afterwards(open_page, site_folder):
    table = as_csv(tickets())
    expected = covey.cluster(pd.read_csv(io.BytesIO(table)))
    with Host(site_folder, prefix=SUB_PATH, headers={"Cache-Control": "no-store"}) as host:
        page = open_page(host.url + "#sample=iris", worker=True, service_workers="allow")
        page.wait_for_selector("[data-offline=ready]")
        assert not [path for path in host.requests if "text_model" in path]
        upload(page, "tickets.csv", table)
        assert downloaded_clusters(page) == expected.clusters
        expect(page.locator("[data-view=map]")).to_contain_text(expected.topics[0].name[:15])

        page.get_by_label("Find in the texts").fill("password")
        expect(page.locator(".search")).to_contain_text("1 of 60")
        press(page, "Describe")
        expect(page.locator(".describe-topics blockquote").first).to_have_text(expected.topics[0].texts[0])
        assert axe_violations(page) == []
        assert expected.topics[0].words[0].encode() in download(page, "Drawing SVG")

    page.reload()
    wait_for_state(page)
    upload(page, "later.csv", as_csv({"message": MESSAGES[:120]}))
    expect(page.locator("[data-view=map]")).to_contain_text("assword")
