"""What one point is, chosen in the page."""

from playwright.sync_api import expect

from browser.workbench import choose, downloaded_clusters, go, listed_sizes, press, tick, unfold


def test_a_log_opens_as_customers_and_its_lines_are_a_click_away(open_page):
    page = open_page()
    expect(page.get_by_label("One point for each")).to_have_count(0)
    go(page, "sample=orders")
    expect(page.locator(".read-as")).to_contain_text("one point for each “Customer”")
    assert sum(listed_sizes(page)) == 300 and len(downloaded_clusters(page)) == 2380
    unfold(page, "Columns")
    tick(page, "Days since last", False)
    expect(page.locator(".data-panel")).to_contain_text("4 features")
    press(page, "One point for each row")
    assert sum(listed_sizes(page)) == 2380
    choose(page, "One point for each", "Customer")
    assert sum(listed_sizes(page)) == 300
