"""The Run button, in Chromium. Starting Python is dear, so tests share a page where they can."""

import pytest
from playwright.sync_api import expect

from tests.book.browsing import PHONE, UNFOLD, serve
from tests.book.contents import NAMES, source, url

MARKUP = "<img src=x onerror=alert(1)>"
together = pytest.mark.xdist_group("running")


def edit(block, code):
    if block.get_attribute("data-state") == "still":
        block.locator(".edit").click()
    block.locator("textarea").fill(code)


def finished(block):
    expect(block).to_have_attribute("data-state", "done", timeout=120_000)
    return block.locator(".output").text_content()


def run(block, code=None):
    if code:
        edit(block, code)
    block.locator(".run").click()
    return finished(block)


@pytest.fixture(scope="module")
def page(stay):
    return stay("zh/iou/", viewport=PHONE)


@pytest.fixture
def blocks(page):
    """The shared page's first blocks. An edit in the first keeps one Python for all the tests."""
    first, second, third = page.locator(".runnable").all()[:3]
    edit(first, first.get_attribute("data-code") + "\n# edited")
    edit(second, second.get_attribute("data-code"))
    return first, second, third


@together
def test_what_the_reader_prints_or_raises_stays_text(blocks):
    block = blocks[1]
    assert run(block, "iou(truth, [0, 0, 2, 1])") == "0.5\n"
    assert run(block, f"print('{MARKUP}')") == f"{MARKUP}\n"
    assert f"ValueError: {MARKUP}" in run(block, f"raise ValueError('{MARKUP}')")
    assert "SyntaxError" in run(block, "1 +")
    assert "SystemExit" in run(block, "raise SystemExit")
    assert block.locator("img").count() == 0


@together
def test_pressing_twice_runs_once(page, blocks):
    block = blocks[1]
    edit(block, "import time; time.sleep(0.3); print('slept')")
    block.locator(".run").dblclick()
    assert finished(block) == "slept\n"
    block.locator(".run").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert finished(block) == "slept\n"
    blocks[2].locator(".run").dblclick(delay=50)  # its first click moves the buttons
    assert finished(blocks[2]).split() == ["1.0", "0.0004"]


@together
def test_a_setting_of_numpy_goes_with_the_line_that_made_it(blocks):
    third = "np.array([1 / 3])"
    assert (
        run(blocks[1], f"import numpy as np\nnp.set_printoptions(precision=1)\n{third}")
        == "array([0.3])\n"
    )
    assert run(blocks[1], f"import numpy as np\n{third}") == "array([0.33333333])\n"


@together
def test_a_failure_above_links_to_its_block(blocks):
    first, second, third = blocks
    edit(second, "1 / 0")
    assert "ZeroDivisionError" in run(third)
    third.get_by_role("link", name="跳到出错的代码块").click()
    expect(second.locator("textarea")).to_be_in_viewport()
    edit(first, "def broken(): return 1 / 0")
    run(second, "broken()")
    second.get_by_role("link", name="<代码块 1>").click()
    expect(first.locator("textarea")).to_be_in_viewport()


@together
def test_an_edit_marks_an_output_until_it_is_run_again(blocks):
    first, second, _ = blocks
    run(second)
    expect(second.locator(".stale")).to_be_hidden()
    edit(first, first.get_attribute("data-code") + "\ntruth = detection")
    expect(second.locator(".stale")).to_be_visible()
    assert run(second).split()[-1] == "1.0"
    expect(second.locator(".stale")).to_be_hidden()


@together
def test_endless_printing_leaves_stop_in_view(blocks):
    block = blocks[1]
    edit(block, "while True: print('again')")
    block.locator(".run").click()
    expect(block.locator(".output")).to_contain_text("…")
    expect(block.locator(".stop")).to_be_in_viewport(ratio=1)
    block.locator(".stop").click()
    expect(block.get_by_role("status")).to_have_text("已停止。")


def test_what_runs_is_what_is_shown_after_back_reload_and_reset(visit):
    page = visit("iou/")
    first, second, third = page.locator(".runnable").all()[:3]
    patch = "\nimport builtins\nbuiltins.round = lambda *_: 'changed'"
    code = first.get_attribute("data-code").replace("0, 0, 2, 2", "0, 0, 4, 4") + patch
    edit(first, code)
    page.locator(".md-footer__link--next").click()
    page.wait_for_url("**/errors/")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(first.locator("textarea")).to_be_visible()
        expect(first.locator("textarea")).to_have_value(code)
        expect(third.locator(".stale")).to_be_visible()
    assert run(second) == "(4.0, 16.0)\n'changed'\n"

    first.locator(".reset").click()
    expect(first.locator("code")).to_be_visible()
    expect(third.locator(".stale")).to_be_hidden()
    assert run(second) == "(2.0, 6.0)\n0.3333\n"
    page.reload()
    expect(first).to_have_attribute("data-state", "still")


def test_a_download_that_breaks_off_is_reported_and_can_be_tried_again(browser, site):
    files = ["worker.js", "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip",
             "pyodide-lock.json", "numpy.whl", "-any.whl", "blocks.py", "msgspec.whl"]  # fmt: skip
    with serve(site, cut="") as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(server.address + "zh/iou/")
        block = page.locator(".runnable").first
        edit(block, "import msgspec; msgspec.json.decode('[1]')")
        for server.cut in files:
            block.locator(".run" if server.cut == files[0] else ".again").click()
            assert finished(block) == "", server.cut
            assert (
                block.get_by_role("status").text_content() == "Python 没能下载完，请检查网络连接。"
            ), server.cut
        server.cut = ""
        block.get_by_role("button", name="重试").click()
        assert finished(block) == "[1]\n"


def test_a_connection_that_goes_quiet_is_given_up(visit):
    page = visit("iou/")
    page.clock.install()
    unanswered = []
    page.context.route("**/pyodide.mjs", lambda route: unanswered.append(route))
    block = page.locator(".runnable").first
    block.locator(".run").click()
    expect(block.get_by_role("status")).to_have_text("Loading Python…")
    while block.get_attribute("data-state") == "busy":  # other files may still be arriving
        page.clock.fast_forward("01:00")
    expect(block.get_by_role("status")).to_contain_text("could not be downloaded")
    expect(block.get_by_role("button", name="Try again")).to_be_visible()
    for route in unanswered:
        route.abort("aborted")


def test_each_runnable_block_prints_what_the_page_shows(visit, address):
    """One Python runs the blocks of all the pages, each chapter's in one go."""
    page, wrong, count = visit("install/"), [], 0
    run_page = """async (address) => {
        const { Python } = await import("../assets/python.js");
        window.python ??= new Python();
        const text = await (await fetch(address)).text();
        const blocks = [...new DOMParser().parseFromString(text, "text/html").querySelectorAll(".runnable")];
        const examples = blocks.filter((block) => "alone" in block.dataset);
        const chapter = blocks.filter((block) => !examples.includes(block));
        const found = [];
        for (const group of [chapter, ...examples.map((block) => [block])]) {
            let printed = "";
            const chain = [["<block>", group.map((block) => block.dataset.code).join("\\n")]];
            const error = await python.call("blocks.run", [chain], { needs: ["blocks.py"], onProgress: (more) => (printed += more) });
            const shown = group.flatMap((block) => [...block.children[0].querySelectorAll(".go")]).map((line) => line.textContent).join(" ");
            found.push([shown, printed + (error?.traceback ?? "")]);
        }
        return found;
    }"""
    for name in NAMES:
        for shown, printed in page.evaluate(run_page, address + url(name)):
            count += bool(shown)
            if shown.split() != printed.split():
                wrong.append((name, shown, printed))
    assert count > len(NAMES) and not wrong


def test_an_example_of_the_reference_depends_on_no_other(visit):
    examples = visit("reference/").locator(".runnable[data-alone]")
    edit(examples.first, "1 / 0")
    example = examples.nth(1)
    expect(example.locator(".stale")).to_be_hidden()
    assert run(example).split() == " ".join(example.locator("code .go").all_text_contents()).split()


@pytest.mark.parametrize("name", ["iou", "labs/matching"])
def test_each_block_offers_to_run_and_edit_or_says_why_not(name, visit):
    page = visit(url(name, "zh"))
    page.evaluate(UNFOLD)
    bars = page.locator("[data-copy] .run-bar").all_inner_texts()
    expected = ["实验需要在你自己的电脑上运行。"] if source(name).is_lab else ["运行", "编辑"]
    assert [bar.split() for bar in bars] == [expected] * len(source(name).code)
