"""The diagnose page, held to the command. Most tests share one page, and so one Python."""

import base64
import io
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from course_code.__main__ import main
from course_code.files.formats import FORMATS
from course_code.labs import grid
from site_tools import ROOT
from site_tools.check.book import check_pages
from site_tools.publish.samples import labs_detector
from tests.book.browsing import PHONE, SERIOUS
from tests.book.contents import source
from tests.course_code.saving import as_coco, as_voc, as_yolo, scene, write

pytestmark = pytest.mark.xdist_group("diagnose")

INPUTS = ROOT / "tests" / "course_code" / "inputs"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def shared_page(stay):
    return stay("diagnose/")


@pytest.fixture
def page(shared_page, site, address):
    """With empty zones. Whatever the test does, the page may only fetch the site's own files."""
    requests = []
    shared_page.context.on("request", lambda request: requests.append(request))
    while (filled := shared_page.get_by_role("button", name="Remove")).count():
        filled.first.click()
    yield shared_page
    for request in (each for each in requests if not each.url.startswith(("data:", "blob:"))):
        assert (request.method, request.post_data) == ("GET", None)
        assert (site / request.url.removeprefix(address)).is_file(), request.url


@pytest.fixture
def command(tmp_path, address):
    """The HTML that the command writes, or its refusal with the names that a browser knows."""

    def run(truth, results, *options):
        arguments = [truth, results, "--html", tmp_path / "out.html", "--site", address, *options]
        try:
            main(list(map(str, arguments)))
        except SystemExit as refusal:
            return refusal.code.replace(f"{results.parent}{os.sep}", "")
        return (tmp_path / "out.html").read_text("utf-8")

    return run


def pair(name):
    return INPUTS / name / "gt.json", INPUTS / name / "dt.json"


def pick(page, *paths):
    for role, path in zip(("truth", "results", "images"), paths, strict=False):
        page.set_input_files(f"[name={role}-folder]" if path.is_dir() else f"#{role}", path)


def drop(page, role, *paths):
    """Drag from the disk, as the desktop does."""
    zone, mouse = page.locator(f".zone:has(#{role})"), page.context.new_cdp_session(page)
    zone.evaluate("(zone) => zone.scrollIntoView({ block: 'center' })")
    box = zone.bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        mouse.send("Input.dispatchDragEvent", event)
    expect(zone).to_have_class(re.compile("filled"))


def press(page, name):
    page.get_by_role("button", name=re.compile(name)).click()


def outcome(page):
    """The HTML of the report, or the text of the refusal."""
    expect(page.locator("#outcome .status")).not_to_have_attribute("data-status", "busy")
    frame = page.locator("#report iframe")
    return frame.get_attribute("srcdoc") if frame.count() else page.inner_text("#refusal")


def download(page, name):
    with page.expect_download(timeout=60_000) as started:
        press(page, name)
    return Path(started.value.path())


def soup(html):
    return BeautifulSoup(html, "html.parser")


def first_cause(html):
    return soup(html).select_one(".finding")["data-cause"]


def said(html):
    """All the words and numbers, apart from the names of the two inputs."""
    parts = soup(html).select("main > section, main > .note")
    assert parts, html
    return [part.get_text(" ", strip=True) for part in parts]


def test_dropped_files_give_the_commands_report_and_names_stay_text(page, command, tmp_path):
    truth, results = scene()
    truth["categories"][0]["name"] = MARKUP
    paths = write(tmp_path / f"{MARKUP}.json", truth), write(tmp_path / "results.json", results)
    drop(page, "truth", paths[0])
    expect(page.locator("#outcome")).to_contain_text("Now add the results")
    drop(page, "results", paths[1])
    assert outcome(page) == command(*paths)
    assert download(page, "Download the report").read_text("utf-8") == command(*paths)
    report = page.frame_locator("#report iframe")
    expect(report.locator("#classes")).to_contain_text(MARKUP)
    expect(page.locator(".zones")).to_contain_text(MARKUP)
    assert report.locator("img").count() == page.locator(".md-content img").count() == 0


def test_a_yolo_folder_is_dropped_whole_or_in_parts(page, command, tmp_path):
    config, run = as_yolo(tmp_path / "set", *scene())
    config = config.rename(config.with_name("kitchen.yaml"))
    expected = said(command(config, run, "--images", config.parent))
    drop(page, "results", run)
    drop(page, "truth", config.parent)
    assert said(outcome(page)) == expected
    assert soup(outcome(page)).select("image")  # the photos came with the truth
    pick(page, config)
    assert "Keep the data set's folders together" in outcome(page)
    drop(page, "truth", config, config.parent / "labels", config.parent / "images")
    expect(page.locator(".zones")).to_contain_text("truth, 16 files")
    assert said(outcome(page)) == expected


def test_a_voc_folder_is_picked_and_its_split_chosen(page, command, tmp_path):
    results = as_voc(tmp_path / "set", *scene())[1].rename(tmp_path / "set" / "results")
    for name, count in (("val", 8), ("test", 2)):
        lines = "\n".join(f"shot_{k + 1}" for k in range(count))
        write(tmp_path / "set" / "ImageSets" / "Main" / f"{name}.txt", lines)
    write(tmp_path / "set" / "Annotations" / "spare.xml", "<annotation></annotation>")
    pick(page, results.parent)
    page.set_input_files("#results", list(results.iterdir()))
    assert said(outcome(page)) == said(command(results.parent, results))
    press(page, "Choose the split")
    page.keyboard.type("test\n")
    assert "--drop-unknown" in outcome(page)
    press(page, "Drop the unknown")
    options = "--split", "test", "--drop-unknown"
    assert said(outcome(page)) == said(command(results.parent, results, *options))


def test_swapped_and_broken_files_are_refused_in_the_commands_words(page, command, tmp_path):
    truth, results = as_coco(tmp_path, *scene())
    broken = write(tmp_path / "broken.json", f"[{MARKUP}]")
    for paths, cause in (((results, truth), "swapped"), ((truth, broken), "<img src=x")):
        pick(page, *paths)
        assert cause in outcome(page) == command(*paths)


@pytest.mark.parametrize(
    ("name", "way", "options"),
    [
        ("unknown_image", "Drop the unknown", ["--drop-unknown"]),
        ("unknown_image", "as empty", ["--add-empty-images"]),
        ("corners_in_both", "Read the truth as xyxy", ["--truth-format", "xyxy"]),
        ("corners_as_size", "Read the results as xyxy", ["--results-format", "xyxy"]),
        ("classes_off_by_one", "Repair the numbering", ["--repair", "repaired.json"]),
    ],
)
def test_a_button_leads_on_for_these_files_alone(
    name, way, options, page, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    pick(page, *pair(name))
    assert (before := outcome(page)) == command(*pair(name))
    press(page, way)
    assert before != outcome(page) == command(*pair(name), *options)
    pick(page, *pair(name))
    assert outcome(page) == before


def test_a_button_raises_the_cap_and_every_format_can_be_named(page, command):
    pick(page, *pair("cap_below_detections"))
    assert first_cause(outcome(page)) == "cap"
    press(page, "Raise the cap to")
    cap = page.input_value("[name=cap]")
    assert outcome(page) == command(*pair("cap_below_detections"), "--cap", cap)
    assert {*page.locator("[name=truth-format] option").all_text_contents()[1:]} == {*FORMATS}


def test_the_repaired_results_are_the_commands(page, command, tmp_path):
    pick(page, *pair("xy_swapped"))
    command(*pair("xy_swapped"), "--repair", repaired := tmp_path / "repaired.json")
    saved = download(page, "Download the repaired")
    assert json.loads(saved.read_bytes()) == json.loads(repaired.read_bytes())
    press(page, "Diagnose the repaired")
    assert outcome(page) == command(pair("xy_swapped")[0], repaired)


def test_crops_are_pillows_and_unusable_photos_are_counted(page, command, tmp_path):
    truth, results = scene()
    rng, exif = np.random.default_rng(0), Image.Exif()
    exif[274] = 6  # stored on its side
    (folder := tmp_path / "photos").mkdir()
    for image in truth["images"][1:]:
        photo = Image.fromarray(rng.integers(256, size=(9, 9, 3), dtype=np.uint8))
        photo.resize((2 * image["height"], 2 * image["width"])).save(
            folder / image["file_name"], exif=exif
        )
    write(folder / "shot_2.jpg", (folder / "shot_2.jpg").read_bytes()[:300])  # only its header
    pick(page, *(paths := as_coco(tmp_path, truth, results)), folder)
    ours, theirs = outcome(page), command(*paths, "--images", folder)
    assert said(ours) == said(theirs) and soup(ours).select("#cases .note")

    def pictures(html):
        files = [base64.b64decode(i["href"].partition(",")[2]) for i in soup(html).select("image")]
        blurred = [Image.open(io.BytesIO(file)).filter(ImageFilter.BoxBlur(2)) for file in files]
        return np.array(blurred, dtype=float)

    assert len(pictures(ours)) > 3
    assert abs(pictures(ours) - pictures(theirs)).mean(axis=(1, 2, 3)).max() < 3


def test_no_report_outlives_its_files(page, command, tmp_path):
    paths = as_coco(tmp_path, *scene())
    pick(page, *paths)
    first = outcome(page)
    write(paths[1], scene()[1][::2])
    page.set_input_files("#results", paths[1])  # the same file, rewritten
    assert first != outcome(page) == command(*paths)
    page.get_by_role("button", name="Remove").last.click()
    assert outcome(page) == "" and not page.locator(".way").count()


@pytest.mark.parametrize("sample", ["healthy", "coordinates", "classes"])
def test_a_sample_shows_its_bug_and_is_not_mixed_with_the_readers_files(sample, page):
    page.click(f"[data-sample={sample}]")
    html = outcome(page)
    assert first_cause(html) == ("wrong_class" if sample == "healthy" else sample)
    assert page.get_by_text("Download the repaired").count() == (sample != "healthy")
    assert sample != "healthy" or len(soup(html).select("image[href^='data:image']")) > 10
    pick(page, pair("no_info")[0])
    assert outcome(page) == "" and page.locator(".zone.filled").count() == 1


def test_the_samples_use_the_model_that_the_lab_trained(monkeypatch):
    assert not check_pages([source("labs/read-errors", edition) for edition in ("en", "zh")]).faults
    monkeypatch.setattr("site_tools.check.training._TRAINERS", {"grid": "train_grid"})
    monkeypatch.setattr(grid, "train_grid", grid.train_grid)  # to be put back afterwards
    monkeypatch.setattr(grid, "train", lambda *_: pytest.fail("trained again"))
    assert labs_detector()[0].stride == 4


def test_stop_and_new_files_end_a_run_and_a_changed_file_is_named(page, command, tmp_path):
    """Each of these ends Python, so they come last."""
    paths = as_coco(tmp_path, *scene())
    pick(page, *paths)
    outcome(page)
    write(paths[0], scene(1)[0])
    page.set_input_files("#results", paths[1])
    assert "truth.json has changed" in outcome(page)
    pick(page, *pair("no_info"))  # Python has to load again, so there is time
    pick(page, *paths)
    press(page, "Stop")
    assert outcome(page) == ""
    press(page, "Start again")
    assert outcome(page) == command(*paths)


def test_past_the_stated_limits_the_command_is_named_and_python_is_not_loaded(visit, tmp_path):
    page = visit("diagnose/")
    with (large := tmp_path / "large.json").open("wb") as file:
        file.truncate(int(page.inner_text("#most-megabytes")) * 10**6 + 1)
    page.set_input_files("#results", large)
    assert "MB" in outcome(page) and "python -m course_code" in outcome(page)
    page.evaluate(
        """(count) => {
            const files = Array.from({ length: count }, (_, k) => ({ name: `${k}.txt` }));
            Object.defineProperty(results, "files", { value: files });
            results.dispatchEvent(new Event("change"));
        }""",
        int(page.inner_text("#most-files").replace(",", "")) + 1,
    )
    assert "files" in outcome(page) and "MB" not in outcome(page)
    assert not page.workers


def test_in_chinese_by_keyboard_on_a_dark_phone(visit, command, axe):
    page, paths = visit("zh/diagnose/", viewport=PHONE, color_scheme="dark"), pair("unknown_image")
    choosers = []
    page.on("filechooser", lambda chooser: choosers.append(chooser))  # listening well before a key
    page.focus("[name=truth-folder]")
    page.keyboard.press("Shift+Tab")
    for path, tabs in zip(paths, (0, 3), strict=True):
        for _ in range(tabs):
            page.keyboard.press("Tab")
        with page.expect_file_chooser():
            page.keyboard.press("Space")
        choosers.pop().set_files(path)
    assert outcome(page) == command(*paths, "--lang", "zh")
    page.evaluate(axe)
    assert page.evaluate(SERIOUS, ".md-content") == []
    page.get_by_role("button", name="丢弃").press("Enter")
    assert outcome(page) == command(*paths, "--lang", "zh", "--drop-unknown")
    expect(page.locator("#outcome .status")).to_be_focused()
    expect(page.frame_locator("iframe").locator("h1")).to_be_in_viewport()
    fits = "(frame) => Math.abs(frame.clientHeight - frame.contentDocument.body.offsetHeight) < 3"
    page.wait_for_function(fits, arg=page.query_selector("iframe"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.evaluate(SERIOUS, {"include": [".md-content"], "exclude": ["iframe"]}) == []
    page.locator("[data-md-component=palette] label:visible").click()  # the system stays dark
    report = page.frame_locator("iframe").locator("body")
    expect(report).to_have_css("background-color", "rgb(255, 255, 255)")
