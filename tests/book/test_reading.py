"""Reading the built site in Chromium: every page, the language switch and the steppers."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from site_tools.check.figures import PHONE_WIDTH
from tests.book.browsing import PHONE, SERIOUS, UNFOLD
from tests.book.contents import NAMES, source, url

FIRST_VIEW = 250_000  # bytes, compressed as a host would send them
CUT_OFF = """() => [...document.querySelectorAll(".highlight :is(pre, code)")]
    .filter((text) => text.scrollWidth > text.clientWidth + 1).map((text) => text.textContent)"""
CLASHES = """(svg) => {
    document.body.innerHTML = svg;
    const view = document.querySelector("svg").getBoundingClientRect();
    const labels = [...document.querySelectorAll("text")].map((text) => {
        const { left, right, top, bottom, width, height } = text.getBoundingClientRect();
        const air = 0.15 * Math.min(width, height); // a line's box is taller than its ink
        return { text: text.textContent, l: left + 1, r: right - 1, t: top + air, b: bottom - air };
    }).filter((label) => label.text.trim());
    return labels.flatMap((a, k) => [
        ...(a.l < view.left || a.r > view.right || a.t < view.top || a.b > view.bottom ? [a.text] : []),
        ...labels.slice(0, k).filter((b) => a.l < b.r && b.l < a.r && a.t < b.b && b.t < a.b)
            .map((b) => `${a.text} / ${b.text}`),
    ]);
}"""


@pytest.mark.parametrize("name", NAMES)
def test_a_page_is_sound_in_both_editions(name, visit, axe):
    """The editions share their markup, so one is scanned light and wide, one dark and on a phone."""
    anchors = []
    for language, settings, scheme in [
        ("en", {}, "default"),
        ("zh", {"color_scheme": "dark", "viewport": PHONE}, "slate"),
    ]:
        page = visit(url(name, language), **settings)
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", scheme)
        assert page.locator("html").get_attribute("lang") == language
        page.evaluate(UNFOLD)
        page.evaluate(axe)
        # What surrounds the text is the same on every page.
        scope = "html" if name in ("index", "iou") else ".md-content"
        assert page.evaluate(SERIOUS, scope) == []
        anchors.append(
            set(
                page.locator(".md-content :is(h2, h3)").evaluate_all(
                    "(all) => all.map((h) => h.id)"
                )
            )
        )

        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert page.evaluate(CUT_OFF) == []
        widths = page.locator(".figure img:visible").evaluate_all(
            "(all) => all.map((image) => image.width)"
        )
        assert min(widths, default=PHONE_WIDTH) >= PHONE_WIDTH
    assert anchors[0] == anchors[1]  # the language switch relies on it


def test_no_label_overlaps_another_or_is_cut_off(browser, site):
    page, clashes = browser.new_page(), {}
    figures = [path for path in site.rglob("*.svg") if "assets" not in path.parts]
    for path in figures:
        if found := page.evaluate(CLASHES, path.read_text(encoding="utf-8")):
            clashes[path] = found
    assert page.evaluate(CLASHES, '<svg><text y="20">ab</text><text y="22">cd</text></svg>')
    assert figures and not clashes


@pytest.mark.parametrize(
    "name", [n for n in NAMES if any(p.kind == "figure" for p in source(n).pieces)]
)
def test_a_chapters_first_view_is_light_and_loads_no_python(name, visit, site, address):
    page = visit(url(name, "zh"))
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    files = {site / each.removeprefix(address).split("?")[0] for each in loaded} | {
        site / url(name, "zh") / "index.html"
    }
    assert not [file for file in files if file.parent.name in ("python", "downloads")]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= FIRST_VIEW


def test_the_copy_button_is_clear_of_the_code(visit):
    page = visit("install/", viewport=PHONE)
    blocks = page.locator(".highlight:visible").all()
    assert blocks
    for block in blocks:
        code, copy = (
            block.locator("code").bounding_box(),
            block.locator(".run-bar [data-md-type=copy]").bounding_box(),
        )
        assert copy["y"] >= code["y"] + code["height"]


@pytest.mark.parametrize(
    ("name", "anchor"), [("index", ""), ("iou", "#shift"), ("labs/matching", "")]
)
def test_the_language_switch_keeps_the_page_and_its_anchor(name, anchor, visit, address):
    page = visit(url(name) + anchor)
    for label, language in [("中文", "zh"), ("English", "en")]:
        page.get_by_role("link", name=label).click()
        expect(page).to_have_url(address + url(name, language) + anchor)
        page.wait_for_load_state()


def test_the_language_switch_keeps_the_section_being_read_and_dark_mode(visit):
    page = visit("iou/#overlap", viewport=PHONE)
    page.locator("[data-md-component=palette] label:visible").click()
    page.locator("#shift").evaluate(
        "(heading) => scrollBy(0, heading.getBoundingClientRect().top + 200)"
    )
    page.get_by_role("link", name="中文").click()
    page.wait_for_url("**/zh/iou/#shift")
    expect(page.locator("#shift")).to_be_in_viewport()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_a_stepper_works_offline_by_keyboard_and_by_touch(visit):
    page = visit("zh/errors/", has_touch=True, viewport=PHONE)
    page.evaluate("scrollBy(0, 100)")
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
    page.context.set_offline(True)
    stepper = page.locator("[data-steps]").first
    image, slider = stepper.locator("> img"), stepper.get_by_role("slider")
    steps = json.loads(stepper.get_attribute("data-steps"))
    stepper.scroll_into_view_if_needed()
    for file, caption in steps:
        assert (image.get_attribute("src"), slider.get_attribute("aria-valuetext")) == (
            file,
            caption,
        )
        expect(image).not_to_have_js_property("naturalWidth", 0)
        slider.press("ArrowRight")
    stepper.get_by_role("button", name="上一步").tap()
    assert image.get_attribute("src") == steps[-2][0]


@pytest.mark.parametrize("viewport", [PHONE, {"width": 740, "height": 360}])
def test_focusing_a_slider_shows_a_ring_and_the_whole_frame(viewport, visit):
    page = visit("average-precision/", viewport=viewport)
    stepper = page.locator("[data-steps]").first
    stepper.get_by_role("button", name="Previous step").evaluate(
        "(button) => button.focus({ preventScroll: true })"
    )
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.keyboard.press("Tab")
    expect(stepper.get_by_role("slider")).to_be_focused()
    expect(stepper.get_by_role("slider")).to_have_css("outline-style", "solid")
    frame, header = stepper.bounding_box(), page.locator(".md-header").bounding_box()
    assert header["height"] <= frame["y"] <= viewport["height"] - frame["height"]


def test_print_shows_every_frame(visit):
    page = visit("iou/")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
    stepper = page.locator("[data-steps]").first
    printed = [image.get_attribute("src") for image in stepper.locator("img:visible").all()]
    assert printed == [file for file, _ in json.loads(stepper.get_attribute("data-steps"))]


def test_without_javascript_a_stepper_is_a_still(visit):
    page = visit("iou/", java_script_enabled=False)
    expect(page.locator("[data-steps] img")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)
