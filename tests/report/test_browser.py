"""The pages in a real Chromium."""

from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe

from pipeline.report.render import index_page, with_failure
from pipeline.results.runs import Failure, IndexEntry
from tests.report.helpers import EXAMPLES, HOSTILE, NOW, Reader, files_of, summary_pages

pytestmark = pytest.mark.slow
PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1440, "height": 900}
FAILURE = Failure(NOW + timedelta(days=1), "cannot read " + "folder/" * 30, NOW)
OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
LINES_OF_RANGES = """[...document.querySelectorAll('section > .table td.range')].map(cell => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    return text.getClientRects().length;
})"""


def html_of(name):
    if name == "failure":
        return with_failure(files_of("flu")["page.html"], ".html", "", FAILURE)
    if name == "index":
        entries = [
            IndexEntry("a", HOSTILE, "a/a.html", "A goes with B.", "sound", "unsound", NOW, None),
            IndexEntry("b", "W" * 90, None, "", None, None, None, FAILURE),
        ]
        return index_page(entries, NOW)
    return files_of(name)["page.html"]


@pytest.fixture
def visit(browser, tmp_path):
    pages = []

    def open_page(name, **settings):
        (path := tmp_path / "page.html").write_bytes(html_of(name))
        pages.append(page := browser.new_page(**settings))
        page.requests, page.complaints = [], []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("console", lambda message: page.complaints.append(message.text))
        page.on("pageerror", lambda error: page.complaints.append(error))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()


@pytest.mark.parametrize(
    "name", [*EXAMPLES, "hostile", "forty", "tiny", "huge", "failure", "index"]
)
def test_a_page_is_self_contained_and_fits_the_screen(visit, name):
    page = visit(name)
    page.evaluate(OPEN_ALL)
    for size in (PHONE, {"width": 768, "height": 1024}, DESKTOP):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert [url for url in page.requests if not url.startswith("data:")] == [page.url]
    assert page.complaints == []


def test_the_answer_its_verdict_and_the_reasons_are_on_a_phones_first_screen(browser):
    page, ends = browser.new_page(viewport=PHONE), {}
    for name in (*EXAMPLES, "tiny", "huge"):
        page.set_content(html_of(name).decode())
        boxes = [each.bounding_box() for each in page.locator(".headline, .trust").all()]
        assert len(boxes) == 2
        ends[name] = max(box["y"] + box["height"] for box in boxes)
    page.close()
    assert {name: end for name, end in ends.items() if end > PHONE["height"]} == {}


@pytest.mark.parametrize("name", ["tiny", "huge", "houses", "flu"])
def test_on_a_phone_the_summarys_ranges_take_one_line_and_need_no_scrolling(visit, name):
    page = visit(name, viewport=PHONE)
    lines = page.evaluate(LINES_OF_RANGES)
    assert set(lines) == {1}
    tables = page.locator("section > .table").all()
    assert {table.evaluate("each => each.scrollWidth - each.clientWidth") for table in tables} == {
        0
    }


def test_the_evidence_is_folded_until_a_link_leads_into_it(visit):
    page = visit("flu")
    assert page.locator("figure:visible").count() == 1
    page.locator(".checks a").first.click()
    assert page.locator(".card:target figure:visible").count() > 0


@pytest.mark.parametrize("name", ["flu", "houses", "chevron", "forty"])
def test_the_summary_prints_on_two_pages(visit, name):
    assert 1 <= summary_pages(visit(name).pdf(prefer_css_page_size=True)) <= 2


def test_everything_can_be_read_without_javascript(visit):
    page = visit("flu", java_script_enabled=False)
    for summary in page.locator("summary").all():
        summary.click()
    shown = " ".join(page.locator("body").inner_text().split())
    written = Reader(html_of("flu"))
    assert [piece for piece in written.pieces if piece not in shown] == []
    assert "script" not in [tag for tag, _ in written.tags]


def test_print_is_dark_on_white_with_everything_unfolded(visit):
    page = visit("flu", color_scheme="dark")
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) != "rgb(255, 255, 255)"
    assert "Least squares" not in page.locator("body").inner_text()
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    assert "Least squares" in page.locator("body").inner_text()


@pytest.mark.parametrize(
    ("name", "viewport", "scheme"),
    [
        ("flu", PHONE, "light"),
        ("houses", DESKTOP, "dark"),
        ("anscombe", DESKTOP, "light"),
        ("failure", PHONE, "dark"),
        ("index", PHONE, "light"),
    ],
)
def test_axe_finds_nothing_serious(visit, name, viewport, scheme):
    page = visit(name, viewport=viewport, color_scheme=scheme)
    page.evaluate(OPEN_ALL)
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
