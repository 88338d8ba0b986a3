"""learn.html by mouse, keyboard and touch, against the library in CPython."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score

import covey
from browser.helpers import axe_violations, wait_for_state
from browser.lessons import board, button, pixel, press, sentence, settled
from covey.lessons.density import density
from covey.lessons.points import FigureSettings, draw_points
from covey.work import finish

# The page draws to a hundredth of a pixel, and a phone has about 24 pixels to one unit of the board.
DRAWN = {"atol": 5e-4}


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page("learn.html", reduced_motion="reduce")


@pytest.fixture(scope="module")
def phone(open_shared_page):
    size = {"width": 390, "height": 844}
    options = {"has_touch": True, "is_mobile": True, "color_scheme": "dark", "reduced_motion": "reduce"}
    return open_shared_page("learn.html", viewport=size, **options)


def show(page, name, settings=""):
    """Follows a link within the page, which keeps Python running, and returns the figure."""
    script = """(hash) => new Promise((resolve) => {
        history.replaceState(null, "", "#elsewhere");
        onhashchange = () => requestAnimationFrame(() => setTimeout(resolve));
        location.hash = hash;
    })"""
    page.evaluate(script, f"lesson={name}&{settings}")
    return settled(page.locator(f"[data-view=lesson-{name}]"))


def objective(figure):
    return float(figure.locator(".objective b").inner_text())


def link_to(page, ending):
    expect(page).to_have_url(re.compile(ending))
    return page.evaluate("location.hash.slice(1)")


def test_it_opens_on_fifty_points_and_a_slider_from_one_to_fifty(page):
    figure = show(page, "kmeans")
    drawn = board(figure)
    np.testing.assert_allclose(drawn["points"], draw_points("uniform", 0)[0], **DRAWN)
    assert (len(drawn["points"]), len(drawn["centroids"])) == (50, 0)
    slider = figure.get_by_role("slider")
    assert [slider.get_attribute("min"), slider.input_value(), slider.get_attribute("max")] == [
        "1",
        "3",
        "50",
    ]


@pytest.mark.parametrize(("start", "k"), [("Random", 3), ("k-means++", 7)])
def test_each_step_is_the_librarys_and_e_never_rises(page, start, k):
    figure = show(page, "kmeans")
    figure.get_by_role("slider").fill(str(k))
    press(figure, start)
    points, first = (board(figure)[part].round(2) for part in ("points", "centroids"))
    press(figure, "Assign")
    objectives, labels = [objective(figure)], board(figure)["labels"]
    for steps in range(1, 50):
        press(figure, "Update")
        objectives.append(objective(figure))
        press(figure, "Assign")
        objectives.append(objective(figure))
        drawn, fit = board(figure), covey.kmeans(points, k, init=first, max_steps=steps)
        assert drawn["labels"].tolist() == fit.labels.tolist()
        np.testing.assert_allclose(drawn["centroids"], fit.centroids, **DRAWN)
        np.testing.assert_allclose(drawn["ringed"].reshape(-1, 2), points[labels != fit.labels], **DRAWN)
        assert objectives[-1] == round(fit.inertia, 1)
        if not len(drawn["ringed"]):
            break
        labels = fit.labels
    assert steps > 1
    assert objectives == sorted(objectives, reverse=True)
    expect(figure.locator(".objective .series circle")).to_have_count(len(objectives))
    expect(figure.get_by_role("status")).to_contain_text("Converged")
    expect(button(figure, "Update")).to_be_disabled()


@pytest.mark.parametrize(
    ("name", "buttons"), [("kmeans", ["Initialize", "Assign", "Update", "Assign"]), ("trees", ["Merge"] * 4)]
)
def test_back_restores_each_step_exactly(page, name, buttons):
    figure = show(page, name)

    def everything():
        return sentence(figure).inner_text(), [svg.inner_html() for svg in figure.locator("svg").all()]

    seen = []
    for forward in buttons:
        seen.append(everything())
        press(figure, forward)
        assert everything() not in seen
    while seen:
        press(figure, "Back")
        assert everything() == seen.pop()


def test_initialize_pressed_twice_leaves_one_new_set_of_centroids_and_cells(page):
    figure = show(page, "kmeans")
    press(figure, "Initialize")
    first = board(figure)
    press(figure, "Assign", "Initialize")
    second = board(figure)
    assert len(second["centroids"]) == len(second["cells"]) == 3
    assert not np.allclose(first["centroids"], second["centroids"])
    assert set(second["labels"]) == {-1}


def test_a_link_replays_painted_points_and_a_dragged_centroid_on_another_device(page, phone):
    figure = show(page, "kmeans", "seed=4")
    page.mouse.click(*pixel(figure, *board(figure)["points"][0]))
    assert len(board(settled(figure))["points"]) == 49
    press(figure, "Clear")
    expect(sentence(figure)).to_contain_text("The board is empty")
    for y in (2, 8):
        page.mouse.move(*pixel(figure, 2, y))
        page.mouse.down()
        page.mouse.move(*pixel(figure, 12, y), steps=10)
        page.mouse.up()
    press(figure, "By hand")
    page.mouse.move(*pixel(figure, *board(figure)["centroids"][1]))
    page.mouse.down()
    page.mouse.move(*pixel(figure, 9, 9), steps=3)
    page.mouse.up()
    np.testing.assert_allclose(board(settled(figure))["centroids"][1], [9, 9], atol=0.03)
    press(figure, "Assign", "Update")

    phone.goto(f"{phone.url.partition('#')[0]}#{link_to(page, 'step=3')}")
    replayed = phone.locator("[data-view=lesson-kmeans]")
    expect(sentence(replayed)).to_have_text(sentence(figure).inner_text())
    here, there = board(figure), board(replayed)
    assert len(here["points"]) == 22
    for part in ("points", "centroids", "labels"):
        np.testing.assert_allclose(here[part], there[part], **DRAWN)


def test_the_keyboard_adds_a_point_moves_a_centroid_and_runs_to_the_end(page):
    figure = show(page, "kmeans", "points=1,1 2,1 12,8&k=2")
    figure.get_by_role("application").focus()
    for key in ("Enter", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    np.testing.assert_allclose(board(settled(figure))["points"][3], [8, 5], **DRAWN)
    button(figure, "By hand").press("Enter")
    settled(figure).get_by_role("button", name="Centroid 1").press("ArrowUp")
    np.testing.assert_allclose(board(settled(figure))["centroids"][0], [5, 5.25], **DRAWN)
    button(figure, "Assign").focus()
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(sentence(figure)).to_contain_text("Converged")


def test_a_finger_adds_and_removes_points_drags_a_centroid_and_still_scrolls(phone):
    figure = show(phone, "kmeans", "points=1,1 2,1 12,8&k=2")
    phone.touchscreen.tap(*pixel(figure, 7, 3))
    assert len(board(settled(figure))["points"]) == 4
    x, y = pixel(figure, 12, 8)
    phone.touchscreen.tap(x + 8, y + 6)
    np.testing.assert_allclose(board(settled(figure))["points"], [[1, 1], [2, 1], [7, 3]], atol=0.05)
    button(figure, "Clusters, k: one more").tap()
    button(figure, "By hand").tap()
    touch = phone.context.new_cdp_session(phone)

    def swipe(start, end):
        for index, (x, y) in enumerate(np.linspace(pixel(figure, *start), pixel(figure, *end), 6)):
            kind = "touchMove" if index else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(board(settled(figure))["centroids"][2], (11, 9))
    np.testing.assert_allclose(board(settled(figure))["centroids"][2], [11, 9], atol=0.05)
    before = phone.evaluate("scrollY")
    swipe((14, 1), (14, 9))
    assert phone.evaluate("scrollY") > before
    assert len(board(settled(figure))["points"]) == 3


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_centroids_and_cells_glide_unless_motion_is_reduced(page, motion, glides):
    figure = show(page, "kmeans", "step=2")
    page.emulate_media(reduced_motion=motion)
    shapes = button(figure, "Update").evaluate("""async (update) => {
        const cell = update.closest(".stepper").querySelector(".cells path");
        const shapes = new Set([cell.getAttribute("d")]);
        update.click();
        for (let frame = 0; frame < 10; frame++) {
            await new Promise(requestAnimationFrame);
            shapes.add(cell.getAttribute("d"));
        }
        return shapes.size;
    }""")
    page.emulate_media(reduced_motion="reduce")
    assert shapes > 2 if glides else shapes == 2


def test_play_runs_to_convergence_and_stops(page):
    figure = show(page, "kmeans", "k=1&step=2")
    press(figure, "Play")
    expect(button(figure, "Pause")).to_be_visible()
    expect(sentence(figure)).to_contain_text("Converged")
    expect(button(figure, "Play")).to_be_visible()


def test_reset_stops_play(page):
    figure = show(page, "kmeans", "k=9&step=2")
    press(figure, "Play")
    expect(button(figure, "Pause")).to_be_visible()
    button(page, "Reset: k-means, step by step").click()
    expect(button(settled(figure), "Play")).to_be_visible()
    assert len(board(figure)["centroids"]) == 0


def test_when_an_empty_cluster_takes_a_point_the_picture_the_sentence_and_e_agree(page):
    figure = show(page, "kmeans", "points=1,5+3,5+11,5+13,5&centroids=2,5+12,5+7,0&step=1")
    press(figure, "Assign", "Update")
    drawn = board(figure)
    assert np.square(drawn["points"] - drawn["centroids"][drawn["labels"]]).sum() == pytest.approx(
        2, abs=1e-3
    )
    assert objective(figure) == 2
    expect(sentence(figure)).to_contain_text(
        "took over the worst-served point (ringed). E fell from 4.0 to 2.0"
    )
    np.testing.assert_allclose(drawn["ringed"], [[1, 5]], **DRAWN)


@pytest.mark.parametrize("name", ["kmeans", "trees", "density"])
def test_the_first_sentence_is_in_view_on_a_small_laptop(page, name):
    page.set_viewport_size({"width": 1280, "height": 800})
    box = sentence(show(page, name, "step=3")).bounding_box()
    scrolled = page.evaluate("scrollY")
    page.set_viewport_size({"width": 1440, "height": 900})
    assert scrolled + box["y"] + box["height"] <= 800


def test_the_reach_slider_shows_the_librarys_levels(page):
    figure = show(page, "density")
    press(figure, "Tight and loose")
    levels = finish(density(FigureSettings({"shape": "uneven"}))).levels
    for step in (2, 7, 19):
        figure.get_by_role("slider").fill(str(step))
        expect(sentence(figure)).to_have_text(levels[step].sentence)
        assert adjusted_rand_score(levels[step].colours, board(figure)["colours"]) == 1


@pytest.mark.parametrize("shape", ["rings", "stripes", "unequal"])
def test_auto_finds_the_shapes_that_kmeans_cuts_up(page, shape):
    panes = show(page, "shapes", f"shape={shape}").locator(".pane")
    _, groups = draw_points(shape, 0)
    by_kmeans, by_auto = (adjusted_rand_score(groups, board(panes.nth(each))["colours"]) for each in (1, 2))
    assert by_kmeans < 0.7 and by_auto > 0.95


def test_the_three_failures_show_their_numbers(page):
    def objectives(figure):
        return [int(text.split()[-1]) for text in figure.locator(".pane > p > span").all_inner_texts()]

    figure = show(page, "shapes")
    press(figure, "Stripes")
    seen, found = objectives(figure)
    assert seen > found == round(covey.kmeans(draw_points("stripes", 0)[0], 2).inertia)
    unlucky, lucky = objectives(show(page, "starts"))
    assert unlucky > 2 * lucky == 2 * round(covey.kmeans(draw_points("five", 0)[0], 5).inertia)
    figure = show(page, "elbow")
    figure.get_by_role("slider").press("ArrowRight")
    expect(sentence(figure)).to_contain_text(f"to {covey.kmeans(draw_points('four', 0)[0], 4).inertia:.0f},")


def test_merges_grow_scipys_tree_and_another_linkage_undoes_the_chain(page):
    figure = show(page, "trees")
    press(figure, "Average")
    for made, height in enumerate(linkage(draw_points("few", 0)[0], "average")[:, 2], 1):
        press(figure, "Merge")
        expect(figure.locator(".newest .height")).to_have_text(f"{height:.2f}")
        expect(figure.locator(".branches path")).to_have_count(made)
    expect(sentence(figure)).to_contain_text("the tree is complete")

    figure = show(page, "chaining")
    assert np.unique(board(figure)["colours"], return_counts=True)[1].min() == 1
    press(figure, "Ward")
    assert np.unique(board(figure)["colours"], return_counts=True)[1].min() > 15


def test_the_verdict_rejects_the_clusters_in_noise_and_accepts_real_groups(page):
    figure = show(page, "noise")
    assert set(board(figure)["labels"]) == {0, 1, 2}
    verdict = figure.locator(".lesson-verdict")
    press(figure, "Are they real?")
    expect(verdict).to_have_attribute("data-structure", "none")
    expect(verdict).to_contain_text("no gap between them")
    press(figure, "Real groups")
    expect(verdict).to_have_attribute("data-structure", "groups")


def test_a_link_wins_over_a_late_rewrite_of_the_address(page):
    figure = show(page, "kmeans", "k=2")
    # The page rewrites its address after a delay, which can end between a link and its event.
    page.evaluate("location.hash = 'lesson=kmeans&k=5'; history.replaceState(null, '', '#lesson=kmeans&k=2')")
    expect(figure.get_by_role("slider")).to_have_value("5")
    link_to(page, "lesson=kmeans&k=5$")


def test_a_bad_link_is_named_and_the_lesson_starts_afresh(page):
    figure = show(page, "kmeans")
    page.evaluate("location.hash = 'lesson=kmeans&points=<b>x</b>'")
    wait_for_state(page, "error")
    expect(figure.get_by_role("alert")).to_contain_text("“<b>x</b>” is not a place")
    press(figure, "Start afresh")
    assert len(board(figure)["points"]) == 50


def test_a_figure_fills_the_screen_and_still_takes_points_where_they_are_clicked(page):
    figure = show(page, "kmeans", "points=1,1")
    narrow = figure.bounding_box()["width"]
    button(page, "Full screen: k-means, step by step").click()
    expect(page.locator(":fullscreen")).to_have_count(1)
    assert figure.bounding_box()["width"] > 1.2 * narrow
    page.mouse.click(*pixel(figure, 10, 7))
    np.testing.assert_allclose(board(settled(figure))["points"][1], [10, 7], atol=0.03)
    button(page, "Leave full screen: k-means, step by step").click()
    expect(page.locator(":fullscreen")).to_have_count(0)


def test_the_embed_dialog_offers_the_step_on_show_and_follows_its_preview(page):
    show(page, "kmeans", "k=4&step=2")
    button(page, "Embed: k-means, step by step").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("enter its address").fill("example.org/covey/learn.html#x")
    link = dialog.get_by_label("Link", exact=True)
    expect(link).to_have_value("https://example.org/covey/learn.html#lesson=kmeans&k=4&step=2")
    press(settled(dialog.locator(".lesson-figure")), "Update")
    expect(link).to_have_value(re.compile("k=4&step=3$"))
    assert axe_violations(page) == []
    page.keyboard.press("Escape")
    expect(button(page, "Embed: k-means, step by step")).to_be_focused()


@pytest.mark.parametrize(("name", "settings"), [("kmeans", "step=4"), ("trees", "step=8"), ("density", "")])
def test_axe_finds_no_fault_and_nothing_overflows_a_phone(page, phone, name, settings):
    for each in (page, phone):
        show(each, name, settings)
        wait_for_state(each)
        assert axe_violations(each) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_the_third_lesson_states_its_rule_and_draws_its_lines_over_the_points(page):
    expect(show(page, "auto").locator(".points ~ .rulers")).to_have_count(3)
    expect(page.locator("[data-figure=density] figcaption")).to_contain_text("needs five dense points")
