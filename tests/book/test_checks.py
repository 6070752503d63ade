"""The "Show the checks" switch: its marks, what they say, and that it changes nothing when off."""

import json
import re

import markdown
import pytest
from bs4 import BeautifulSoup
from mkdocs.config import load_config
from playwright.sync_api import expect

from course_code import shifted_iou
from site_tools import ROOT
from site_tools.check.book import check_book
from site_tools.check.claims import quoted
from site_tools.check.page import scan
from site_tools.publish.marks import marks_as_html
from site_tools.publish.sections import sections
from site_tools.publish.stage import _typeset, _Writer
from tests.book.browsing import PHONE, SERIOUS, UNFOLD
from tests.book.contents import NAMES, source, url

pytestmark = pytest.mark.xdist_group("pages")

MARKS = """(all) => all.map((mark) => [
    Number(mark.dataset.check), mark.querySelector("math") ? "" : mark.textContent])"""
TEXTS = """() => {
    const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode.data);
    return texts.filter((text) => text.trim());
}"""


def records(site, name, language="en"):
    return json.loads((site / url(name, language) / "checks.json").read_bytes())["records"]


def turn_on(page):
    page.get_by_role("switch").click()
    expect(page.locator(".checks-bar [role=status]")).not_to_be_empty()
    return page


def mark(page, site, name, code, language="en"):
    index = [record["code"] for record in records(site, name, language)].index(code)
    return page.locator(f'[data-check="{index}"]')


def test_marks_change_nothing_else_in_a_page_its_contents_or_search(site):
    checked, config = check_book(), load_config(str(ROOT / "mkdocs.yml"))
    settings = config.mdx_configs | {"pymdownx.highlight": {"use_pygments": False}}

    def rendered(page):
        text = _Writer(checked, page, {}, has_python=False).rewrite(page.text)
        renderer = markdown.Markdown(
            extensions=config.markdown_extensions, extension_configs=settings
        )
        return renderer.convert(marks_as_html(_typeset(text))), renderer.toc

    for page in checked.made:
        marked, contents = rendered(page)
        checked.evidence[page] = {p.start: [] for p in page.pieces}
        unmarked = re.sub(r'(?s)<span data-check="\d+">(.*?)</span>', r"\1", marked)
        assert (unmarked, contents) == rendered(page), page.path
        assert sections({"": marked}) == sections({"": unmarked})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_tag_of_every_page_has_one_mark_and_its_record(language, site):
    for name in set(NAMES) - {"reference"}:
        kinds = ("number", "math", "word", "code", "statement")
        tags = [p.tag for p in scan(source(name, language).text) if p.kind in kinds and p.tag]
        built = (site / url(name, language) / "index.html").read_text(encoding="utf-8")
        marks = [int(index) for index in re.findall(r'data-check="(\d+)"', built)]
        found = records(site, name, language) if marks else []
        assert marks == list(range(len(found)))
        assert [record["code"] for record in found if record["code"]] == tags


@pytest.mark.parametrize(("name", "language"), [("errors", "en"), ("loose-boxes", "zh")])
def test_the_marks_are_the_pages_tags_and_leave_no_trace(name, language, visit, site, axe):
    page = visit(url(name, language), color_scheme="dark" if language == "zh" else "light")
    page.evaluate(UNFOLD)
    expect(page.get_by_role("switch")).not_to_be_checked()
    expect(page.locator("[data-check]")).to_have_count(0)
    before, found = page.evaluate(TEXTS), records(site, name, language)
    tagged = [
        (piece.tag, "" if piece.kind == "math" else "".join(piece.seen.strip("`*").split()))
        for piece in scan(source(name, language).text)
        if piece.tag and piece.kind not in ("figure", "live")
    ]
    for _ in range(2):
        marks = turn_on(page).locator("[data-check]").evaluate_all(MARKS)
        shown = [(found[index]["code"], "".join(text.split())) for index, text in marks]
        assert [pair for pair in shown if pair[0]] == tagged
        expect(page.locator("article [aria-haspopup=dialog]")).to_have_count(len(found))
        page.get_by_role("switch").click()
        expect(page.locator("[data-check], .tick")).to_have_count(0)
        assert page.evaluate(TEXTS) == before
    turn_on(page).locator("[data-check][role]").first.click()
    page.evaluate(axe)
    assert page.evaluate(SERIOUS, "html") == []


def test_with_the_switch_off_sentences_are_whole_and_nothing_is_fetched(visit):
    page = visit("iou/")
    assert [text for text in page.evaluate(TEXTS) if "Each box has area 4. The part" in text]
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert not [name for name in loaded if "evidence" in name or "checks.json" in name]


def test_the_keyboard_opens_a_number_and_goes_on_from_it(visit, site, address):
    page = turn_on(visit("iou/"))
    number, panel = mark(page, site, "iou", "shifted_iou(w, d, d)"), page.locator(".evidence")
    number.press("Enter")
    expect(panel).to_be_focused()
    expect(panel.locator("code")).to_have_text(
        ["shifted_iou(w, d, d)", "d=1, w=10", repr(shifted_iou(10, 1, 1))]
    )
    link = panel.get_by_role("link").evaluate("(link) => link.href")
    assert link == f"{address}checking/#limits"
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    expect(number).to_be_focused()
    for key in ("Space", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(panel).to_be_hidden()
    expect(page.locator("p", has=number).get_by_role("button").last).to_be_focused()


def test_a_touch_opens_a_formula_within_a_phones_screen(visit, site):
    page = turn_on(visit("zh/iou/", has_touch=True, viewport=PHONE))
    code = "shifted_iou(w, d) for w in range(1, 12) for d in range(w)"
    mark(page, site, "iou", code, "zh").locator("math").tap()
    expect(page.locator(".evidence")).to_contain_text(f"共试了 {sum(range(1, 12))} 组取值")
    expect(page.locator(".evidence")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.locator("h1").tap()
    expect(page.locator(".evidence")).to_be_hidden()


def test_a_quoted_figure_shows_its_source_and_claims_no_computation(visit, site):
    page = turn_on(visit("answers/"))
    mark(page, site, "answers", "quoted.pycocotools.undefined").click()
    expect(page.get_by_role("dialog", name="Quoted figure").locator("dd")).to_have_text(
        ["-1", quoted().pycocotools.source]
    )


def test_the_reference_marks_the_numbers_of_docstrings(site):
    built = BeautifulSoup((site / "reference/index.html").read_bytes(), "html.parser")
    found = records(site, "reference")
    shown = {found[int(m["data-check"])]["code"]: m.text for m in built.select("[data-check]")}
    assert (shown["WIDTH"], shown["HEIGHT"]) == ("640", "480")


def test_the_records_of_another_build_are_refused(visit):
    page = visit("iou/")
    page.route("**/checks.json*", lambda route: route.fulfill(json={"version": "", "records": []}))
    expect(turn_on(page).locator(".checks-bar")).to_contain_text("reload the page")
    expect(page.get_by_role("switch")).not_to_be_checked()
    page.unroute("**/checks.json*")
    page.get_by_role("switch").click()
    expect(page.locator("[data-check]").first).to_be_attached()
