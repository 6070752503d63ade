"""Search, the glossary and the 404 page, in Chromium."""

import json
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from site_tools.publish.search import words
from tests.book.browsing import PHONE, SERIOUS
from tests.book.contents import url

pytestmark = pytest.mark.xdist_group("search")

ROWS = Path(__file__).with_name("queries.tsv").read_text(encoding="utf-8").splitlines()[1:]
QUERIES = [row.split("\t") for row in ROWS]


def search(page, query):
    """The results' links. `fill` presses no key, like a word picked from an input method."""
    if not page.get_by_role("searchbox").is_visible():
        page.keyboard.press("/")
    page.get_by_role("searchbox").fill(query)
    page.wait_for_selector("dialog ol[aria-busy=false]", state="attached")
    return page.locator("dialog a").evaluate_all("(links) => links.map((link) => link.href)")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nine_in_ten_queries_have_a_right_page_among_the_first_three(language, visit, address):
    page = visit(url("labs/matching", language))
    asked = {query: names.split() for edition, query, names in QUERIES if edition == language}
    missed = [
        query
        for query, names in asked.items()
        if not {link.partition("#")[0] for link in search(page, query)[:3]}
        & {address + url(name, language) for name in names}
    ]
    assert len(missed) <= len(asked) / 10, missed


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_quick_answer_is_found_by_its_question(language, visit):
    page = visit(url("answers", language))
    questions = page.locator("article h2").evaluate_all(
        "(all) => all.map((h) => [h.id, h.innerText])"
    )
    assert questions
    for anchor, question in questions:
        assert f"{page.url}#{anchor}" in search(page, question)[:3], question


@pytest.mark.parametrize("language", ["en", "zh"])
def test_queries_are_cut_into_the_words_that_the_index_holds(language, visit, site):
    folder = url("search", language)
    sections = json.loads((site / folder / "sections.json").read_bytes())["sections"].values()
    paragraphs = [text for section in sections for text in section["paragraphs"] if words(text)]
    unfound = visit(url("install", language)).evaluate(
        """async (texts) => {
            const { openIndex } = await import("../assets/finder.js");
            const find = await openIndex(new URL("../search/", location).href, 0);
            const hits = await Promise.all(texts.map((text) => find(text, 1)));
            return texts.filter((_, at) => !hits[at].length);
        }""",
        random.Random(0).sample(paragraphs, 25),
    )
    assert unfound == []


def test_nothing_is_fetched_until_search_opens_and_the_keyboard_reaches_a_section(visit, address):
    page = visit("install/")
    fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert not [name for name in fetched if re.search("search/|finder|pagefind", name)]
    page.get_by_role("button", name="Search").click()
    search(page, "Hungarian")
    page.keyboard.press("ArrowDown")
    expect(page.locator("dialog a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Search")).to_be_focused()
    page.keyboard.type("/why +1\n")
    expect(page).to_have_url(re.compile("#plus-one$"))


def test_a_slash_typed_into_code_is_a_slash(visit):
    page = visit("install/")
    page.locator(".edit").first.click()
    page.keyboard.press("/")
    assert "/" in page.locator("textarea").first.input_value()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_previews_are_short_keep_math_right_and_take_any_query_as_text(visit):
    page = visit("install/")
    search(page, "small square pixels maxDets")
    text = page.locator("dialog ol").inner_text()
    assert "32²" in text and "322" not in text
    assert search(page, "Jaccard")[0].endswith("iou/#overlap")
    assert len(page.locator("dialog a").first.inner_text()) < 250
    assert search(page, "<img src=x> iou (*[\\") and page.locator("dialog img").count() == 0
    for query in ("apricot", "(((", "the"):
        assert search(page, query) == []
        expect(page.locator("dialog [role=status]")).to_contain_text("Nothing found")


def test_enter_belongs_to_the_input_method_while_it_composes(visit, axe):
    page = visit("zh/install/", viewport=PHONE, color_scheme="dark")
    search(page, "漏检")
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "bu", "selectionStart": 2, "selectionEnd": 2, "replacementStart": 0, "replacementEnd": 2})  # fmt: skip
    page.get_by_role("searchbox").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    method.send("Input.insertText", {"text": "步长"})
    expect(page.locator("dialog a").first).to_have_attribute("href", re.compile("zh/stride/"))
    assert page.url.endswith("zh/install/")
    page.evaluate(axe)
    assert page.evaluate(SERIOUS, "dialog") == []


@pytest.mark.parametrize("lost", ["finder.js*", "sections.json", "*.pf_meta", "*.pf_index"])
def test_a_failed_download_is_reported_and_can_be_tried_again(lost, browser, address):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}install/")
        context.route(f"**/{lost}", lambda route: route.abort())
        assert search(page, "stride") == []
        expect(page.locator("dialog [role=status]")).to_contain_text(
            "could not be loaded", timeout=5000
        )
        context.unroute_all()
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("stride"), timeout=5000)


def test_the_chinese_glossary_is_in_pinyin_order(visit):
    page = visit("zh/glossary/")
    # The browser reads 重 as zhòng and 校 as xiào, and here they are chóng and jiào.
    terms = [
        t.replace("重复", "虫复").replace("校准", "较准")
        for t in page.locator("td:first-child a").all_inner_texts()
    ]
    assert terms == page.evaluate("(all) => all.sort(new Intl.Collator('zh').compare)", terms) != []


@pytest.mark.parametrize(("path", "heading", "home"), [("no/such/", "Page not found", ""), ("zh/no/such/", "找不到这个页面", "zh/")])  # fmt: skip
def test_a_missing_page_is_reported_in_its_editions_language(
    path, heading, home, browser, site, address
):
    """Built with no SITE_URL, the 404 page takes the book to be at its server's root."""
    root = re.match("http://[^/]+/", address)[0]

    def host(route):
        file = site / route.request.url.removeprefix(root)
        route.fulfill(path=file if file.is_file() else site / "404.html")

    with browser.new_context() as context:
        context.route(f"{root}**", host)
        page = context.new_page()
        page.goto(root + path)
        expect(page.locator("h1")).to_have_text(heading)
        assert page.locator("article a").evaluate("(link) => link.href") == root + home
        assert page.locator("a.language").evaluate("(link) => link.href") == root + "zh/" * (
            not home
        )
