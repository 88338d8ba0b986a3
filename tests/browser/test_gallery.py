"""gallery.html: every example runs, and is what its source says."""

from playwright.sync_api import expect

from browser.helpers import axe_violations


def test_every_example_draws_from_the_source_under_it(open_page):
    page = open_page("gallery.html", permissions=["clipboard-read", "clipboard-write"])
    views = page.locator(".example covey-view").all()
    assert len(views) + 1 == page.get_by_role("heading", level=2).count() > 5
    for view in views:
        view.scroll_into_view_if_needed()
        expect(view).to_have_attribute("data-state", "ready")
        expect(view.locator(":is(.figure-plot, .board) svg").first).to_be_visible()
    page.locator("iframe").scroll_into_view_if_needed()
    expect(page.frame_locator("iframe").locator("[data-view=dendrogram]")).to_be_visible()
    assert axe_violations(page) == []

    page.get_by_role("button", name="Copy: Source").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == '<covey-view sample="shapes"></covey-view>'
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("() => document.documentElement.scrollWidth === 390")
