"""python.js, through which every feature of a page reaches Python."""

import pytest

import course_code
from site_tools.publish.runtime import PACKAGES

pytestmark = pytest.mark.xdist_group("python")


@pytest.fixture(scope="module")
def page(stay):
    page = stay("zh/install/")
    page.evaluate("""async () => {
        window.python = new (await import("../assets/python.js")).Python();
        window.define = (source) => python.call("builtins:eval", [`exec(s, vars(__import__("__main__")))`, { s: source }]);
    }""")
    return page


def test_plain_values_go_in_and_come_out(page):
    boxes = [[0, 0, 2, 2], [1, 0, 3, 2.5]]
    assert page.evaluate("(b) => python.call('course_code.iou', b)", boxes) == course_code.iou(
        *boxes
    )
    given = "[null, true, '杯', { a: [new Uint8Array([104, 105])] }]"
    assert (
        page.evaluate(f"python.call('builtins.repr', [{given}])")
        == "[None, True, '杯', {'a': [b'hi']}]"
    )
    page.evaluate("""define(`
import collections, numpy
def give(): return collections.namedtuple("P", "a b c d")(numpy.eye(2), {1: None}, b"hi", numpy.int64(3))`)""")
    back = page.evaluate(
        "python.call('__main__.give').then((p) => JSON.stringify({ ...p, c: new TextDecoder().decode(p.c) }))"
    )
    assert back == '{"a":[[1,0],[0,1]],"b":{"1":null},"c":"hi","d":3}'


def test_files_are_readable_during_a_call_and_progress_arrives(page):
    page.evaluate("""define(`
import pathlib
def read(progress):
    for path in sorted(pathlib.Path("/files").rglob("*.txt")): progress([str(path), path.read_text()])`)""")
    read = """async (names) => {
        const [seen, files] = [[], Object.fromEntries(names.map((name) => [name, new File(["杯"], "")]))];
        await python.call("__main__.read", [], { files, onProgress: (value) => seen.push(value) });
        return seen;
    }"""
    assert page.evaluate(read, ["a/b/1.txt", "a/图.txt"]) == [
        ["/files/a/b/1.txt", "杯"],
        ["/files/a/图.txt", "杯"],
    ]
    assert page.evaluate(read, ["2.txt"]) == [["/files/2.txt", "杯"]]


def test_calls_are_answered_in_order_and_an_error_spoils_no_other(page):
    answers = page.evaluate("""Promise.all([4, -1, 9].map((x) =>
        python.call("math.sqrt", [x]).catch(({ kind, detail }) => [kind, detail.includes("ValueError")])))""")
    assert answers == [2, ["raised", True], 3]


@pytest.mark.parametrize("name", sorted(PACKAGES.keys() - {"numpy"}))
def test_a_library_is_fetched_when_it_is_first_imported(name, page):
    with page.context.expect_event("request", lambda request: request.url.endswith(f"/{name}.whl")):
        page.evaluate(f"define('import {name}')")


def test_a_crash_fails_every_waiting_call(page):
    kinds = page.evaluate("""Promise.all([python.call("os._exit", [1]), python.call("math.sqrt", [4])]
        .map((call) => call.catch((failure) => failure.kind)))""")
    assert kinds == ["crashed", "crashed"]
