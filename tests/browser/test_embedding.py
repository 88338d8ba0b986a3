"""Covey in a page on another origin: frames, <covey-view> and slides."""

import re
from html import unescape
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import covey
from browser.embedding import document, example, hold_python_back, script_tag
from browser.helpers import ROOT, axe_violations, launch_chromium, wait_for_state
from browser.hosting import Host
from browser.lessons import button, sentence
from covey.engine.operations.lessons import FIGURES

IRIS = ROOT / "site/samples/iris.csv"
MARKUP = '"><img src=x onerror=window.ran=1></covey-view><script>window.ran=1</script>'
LOUD = """<style>
    html { font-size: 40px } body { font: italic 30px cursive; letter-spacing: 5px; --ink: red }
    button, svg, div, span { display: none !important }
</style>"""
SPIES = """
    window.opened = [];
    const open = IDBFactory.prototype.open;
    IDBFactory.prototype.open = function (...asked) {
        opened.push(asked[0]);
        return open.apply(this, asked);
    };
"""
ADD = """([html, name]) => new Promise((resolve) => {
    document.querySelector("#added")?.remove();
    document.body.insertAdjacentHTML("afterbegin", `<section id="added">${html}</section>`);
    scrollTo(0, 0);
    document.querySelector("#added").addEventListener(name, ({ detail }) => resolve(detail));
})"""

# A figure follows its new size in the next frame.
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
CUT_OFF = """[...document.querySelectorAll("button, a, input, select, table, .sentence, .stage, .stage text")]
    .map((each) => [each, each.getBoundingClientRect()])
    .filter(([, box]) => box.left < 0 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1)
    .map(([each]) => each.textContent)"""


@pytest.fixture(scope="module")
def notes(cors_site):
    """A second origin, on which a frame of Covey may use storage. Its files are reveal.js's."""
    with Host(ROOT / "site/node_modules/reveal.js/dist", name="localhost") as host:
        host.pages["empty.html"] = document("")
        host.pages["plain.html"] = document(
            example("Plain HTML", cors_site) + example("The engine alone", cors_site)
        )
        yield host


def open_plain(opener, folder, cors_site, **options):
    size = {"width": 900, "height": 1600}
    page = opener(folder + "plain.html", ready=False, allow_origins=[cors_site.url], viewport=size, **options)
    for view in page.locator("covey-view").all():
        expect(view).to_have_attribute("data-state", "ready", timeout=90_000)
    wait_for_state(page.frames[1])
    return page


@pytest.fixture(scope="module")
def page(open_shared_page, notes, cors_site):
    return open_plain(open_shared_page, notes.url, cors_site, script=SPIES, color_scheme="dark")


@pytest.fixture
def open_notes(open_page, notes, cors_site, site):
    """Opens a page of the other site, on which Python never arrives."""

    def open_notes(html, **options):
        page = open_page(
            notes.url + "empty.html", ready=False, allow_origins=[cors_site.url, site.url], **options
        )
        hold_python_back(page)
        notes.pages["notes.html"] = html
        page.goto(notes.url + "notes.html")
        return page

    return open_notes


@pytest.fixture(scope="module")
def lesson_frame(open_shared_page, notes, cors_site):
    page = open_shared_page(notes.url + "empty.html", ready=False, allow_origins=[cors_site.url])
    hold_python_back(page)
    notes.pages["lesson.html"] = document(f'<iframe src="{cors_site.url}embed.html#lesson=trees"></iframe>')
    page.goto(notes.url + "lesson.html")
    return page.frames[1]


def add(page, html, event="covey-result"):
    return page.evaluate(ADD, [html, event])


def library_clusters(path=IRIS, **recipe):
    return list(covey.analyse(covey.read_table(path), covey.Recipe(**recipe)).clusters)


def assert_the_plain_page_works(page):
    flowers = library_clusters(k=3)
    assert page.evaluate("flowers.result.clusters") == flowers
    assert page.evaluate("birds.result.clusters") == [1, 1, 2, 2]
    expect(page.locator("#sizes")).to_have_text(f"Cluster 1 has {flowers.count(1)} flowers.")
    expect(page.locator("#answer")).to_have_text("E = 1; first merge at 1")
    largest = library_clusters(algorithm="tree", k=3).count(1)
    expect(page.frames[1].locator("[data-view=dendrogram]")).to_contain_text(f"({largest})")


def test_a_frame_two_elements_and_the_engine_work_on_another_origin(page):
    assert_the_plain_page_works(page)
    assert axe_violations(page.frames[1]) == []


def test_the_elements_and_the_engine_share_one_worker_and_the_frame_has_another(page, notes, cors_site):
    origins = sorted(worker.evaluate("origin") for worker in page.workers)
    assert origins == sorted([notes.origin, cors_site.origin])


def test_they_work_with_third_party_storage_blocked(playwright, open_page, notes, cors_site):
    flags = ["--test-third-party-cookie-phaseout", "--disable-features=ThirdPartyStoragePartitioning"]
    with launch_chromium(playwright, *flags) as strict:
        # PyScript's own try at IndexedDB fails aloud, and harms nothing.
        errors = ["IDBOpenDBRequest", "uncaught Event"]
        other_site = notes.url.replace("localhost", "127.0.0.1")
        page = open_plain(open_page, other_site, cors_site, browser=strict, allow_errors=errors)
        with pytest.raises(Exception, match="denied"):
            page.frames[1].evaluate("localStorage.length")
        assert_the_plain_page_works(page)


def test_an_element_starts_only_when_it_is_scrolled_to(page):
    page.evaluate("""document.body.insertAdjacentHTML("beforeend",
        '<covey-view id="far" sample="wine" style="margin-top: 4000px"></covey-view>')""")
    add(page, '<covey-view sample="iris"></covey-view>')
    assert page.evaluate("[far.dataset.state, far.shadowRoot.childElementCount]") == ["loading", 0]
    page.locator("#far").scroll_into_view_if_needed()
    expect(page.locator("#far")).to_have_attribute("data-state", "ready")
    page.evaluate("far.remove()")


def test_the_event_gives_the_librarys_result_again_when_an_attribute_changes(page, notes):
    notes.pages["tables/iris.csv"] = IRIS.read_text("utf-8")
    result = add(page, '<covey-view src="tables/iris.csv" algorithm="tree" metric="pearson" row-z k="4">')
    recipe = {"algorithm": "tree", "metric": "pearson", "row_z": True}
    assert result["clusters"] == library_clusters(k=4, **recipe)
    view = page.locator("#added covey-view")
    again = view.evaluate("""(view) => new Promise((resolve) => {
        view.addEventListener("covey-result", ({ detail }) => resolve(detail));
        view.setAttribute("k", 2);
    })""")
    assert again["clusters"] == library_clusters(k=2, **recipe)
    link = view.get_by_role("link", name="Open in Covey").get_attribute("href")
    assert f"data={notes.url}tables/iris.csv" in link


def test_a_table_with_no_choices_gets_auto_and_its_sentence(page):
    shapes = IRIS.with_stem("shapes")
    expected = covey.analyse(covey.read_table(shapes), covey.Recipe())
    result = add(page, f"<covey-view>{shapes.read_text('utf-8')}</covey-view>")
    assert (result["clusters"], result["notes"][0]) == (expected.clusters, expected.auto.sentence)


def test_a_sample_with_a_k_of_its_own_can_be_cut_at_a_height(page):
    expected = library_clusters(IRIS.with_stem("countries"), algorithm="tree", height=10, log=False)
    assert add(page, '<covey-view sample="countries" height="10">')["clusters"] == expected


def test_the_pages_styles_stay_out_and_the_elements_stay_in(page):
    outside = "getComputedStyle(document.querySelector('#sizes')).boxSizing"
    add(page, '<covey-view sample="iris" style="width: 320px; height: 300px"></covey-view>')
    view = page.locator("#added covey-view")
    quiet = view.screenshot()
    page.evaluate(
        "(css) => added.insertAdjacentHTML('beforeend', css)", LOUD + "<style>body{margin:8px}</style>"
    )
    assert view.screenshot() == quiet
    assert page.evaluate(outside) == "content-box"
    assert view.evaluate("(view) => [view.scrollWidth, view.scrollHeight]") == [320, 300]
    page.evaluate("added.remove()")


def test_an_element_is_light_or_dark_with_its_page_whatever_the_system_prefers(page):
    add(page, '<covey-view sample="iris"></covey-view>')
    view = page.locator("#added covey-view")
    expect(view).to_have_css("color-scheme", "light")
    page.evaluate("added.style.color = 'oklch(0.9 0.02 90)'")
    expect(view).to_have_css("color-scheme", "dark")


def test_embeds_never_open_stored_work(page):
    assert "never opens" in add(page, '<covey-view work="1"></covey-view>', "covey-error")["message"]
    for frame in page.frames:
        assert "covey" not in frame.evaluate("opened")
        assert frame.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "There is no table to show"),
        ({"sample": MARKUP}, "There is no sample called"),
        ({"lesson": MARKUP}, "There is no lesson called"),
        ({"lesson": "trees", "linkage": MARKUP}, "linkage must be one of"),
        ({"sample": "iris", "columns": MARKUP}, "column"),
        ({"data": "javascript:window.ran=1"}, "not a web address"),
        ({"table": "UEsDBBQAAAAI", "name": "cut.covey"}, "damaged"),
    ],
)
def test_a_bad_fragment_or_attribute_is_named_and_stays_text(page, fields, message):
    frame = page.frames[1]
    frame.evaluate("(hash) => { location.hash = hash }", urlencode(fields))
    expect(frame.get_by_role("alert")).to_contain_text(message)
    wait_for_state(frame, "error")
    attributes = " ".join(f"{name}='{value}'" for name, value in fields.items())
    assert message in add(page, f"<covey-view {attributes}></covey-view>", "covey-error")["message"]
    for each in (page, frame):
        assert (each.evaluate("window.ran"), each.locator("[onerror]").count()) == (None, 0)


def test_markup_in_inline_csv_stays_text_and_its_pictures_wait_for_a_click(page, site):
    rows = "".join(f"<b>{row}</b>,{row**2},{site.url}{row}.png\n" for row in range(4))
    before = len(site.requests)
    result = add(
        page, f'<covey-view k="2"><script type="text/csv">name,x,picture\n{rows}</script></covey-view>'
    )
    assert result["names"][0] == "<b>0</b>"
    expect(page.locator("#added").get_by_role("button", name="Load pictures from")).to_be_visible()
    assert page.locator("#added b", has_text="0").count() == len(site.requests) - before == 0


@pytest.mark.parametrize(("width", "height"), [(340, 520), (340, 600), (600, 520), (900, 600)])
def test_every_lesson_fits_its_frame(lesson_frame, width, height):
    frame = lesson_frame
    frame.frame_element().evaluate(
        "(frame, size) => Object.assign(frame, size)", {"width": width, "height": height}
    )
    for name in FIGURES:
        frame.evaluate("(hash) => { location.hash = hash }", f"lesson={name}&step=4")
        expect(frame.locator(f"[data-view=lesson-{name}] .sentence")).to_be_visible()
        frame.evaluate(TWO_FRAMES)
        assert frame.evaluate(CUT_OFF) == [], name


def test_slides_step_through_lessons_and_still_turn(open_notes, cors_site):
    slides = f"{example('reveal.js', cors_site)}<section>The end</section>"
    page = open_notes(
        document(
            f'<div class="reveal"><div class="slides">{slides}</div></div>'
            "<script src='reveal.js'></script><script>Reveal.initialize({ transition: 'none' })</script>",
            f'<link rel="stylesheet" href="reveal.css">{script_tag(cors_site)}',
        )
    )

    def expect_slide(number):
        page.wait_for_function(f"Reveal.getIndices().h === {number}")

    frame = page.frame_locator("iframe")
    button(frame, "Initialize").click()
    button(frame, "Assign").press("Space")
    expect(sentence(frame)).to_contain_text("Each point joined")
    expect_slide(0)
    page.keyboard.press("ArrowRight")
    expect_slide(1)

    view = page.locator("covey-view")
    button(view, "Merge").click()
    view.get_by_role("slider").press("ArrowRight")
    expect(view.locator(".branches path")).to_have_count(2)
    expect_slide(1)
    page.keyboard.press("PageDown")
    expect_slide(2)


@pytest.mark.parametrize("sandbox", ["", "allow-scripts"])
def test_a_sandboxed_frame_that_cannot_start_says_why(open_notes, site, sandbox):
    html = document(f'<iframe sandbox="{sandbox}" src="{site.url}embed.html#sample=iris"></iframe>')
    page = open_notes(html, allow_errors=["sandboxed", "CORS", "Failed to load resource"])
    why = page.frame_locator("iframe").locator("#unstarted")
    expect(why).to_be_visible()
    expect(why).to_contain_text('sandbox="allow-scripts allow-same-origin"')


def test_under_a_policy_that_forbids_the_worker_the_element_offers_a_frame(page, open_page, notes, cors_site):
    policy = f"default-src {cors_site.origin}; worker-src 'none'; style-src 'unsafe-inline'"
    notes.pages["strict.html"] = document(
        "<covey-view algorithm='tree' k='2'>name,x\nwren,0\nrobin,1\nswan,9</covey-view>",
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">{script_tag(cors_site)}',
    )
    allowed = {"allow_origins": [cors_site.url], "allow_errors": ["Content Security Policy", "script-src"]}
    strict = open_page(notes.url + "strict.html", ready=False, **allowed)
    expect(strict.get_by_role("alert")).to_contain_text("security policy does not let Covey start")
    expect(strict.locator("covey-view")).to_have_attribute("data-state", "error")
    address = unescape(re.match('<iframe src="(.*?)"', strict.get_by_label("Iframe").input_value())[1])
    page.locator("iframe").evaluate("(frame, address) => { frame.src = address }", address)
    expect(page.frame_locator("iframe").locator("[data-view=dendrogram]")).to_contain_text("robin")


def test_describe_has_its_styles_in_the_element(page):
    add(page, '<covey-view sample="iris" k="3" figure="describe"></covey-view>')
    heading = page.locator("#added .describe-table thead")
    expect(heading).to_have_css("position", "sticky", timeout=60_000)
