import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pytest import approx

from course_code import ERROR_TYPES, __main__, evaluate
from course_code.reading import read
from course_code.reporting import making
from tests.course_code.scenes import TWELVE

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = {
    path.parent.name: json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(INPUTS.glob("*/expected.json"))
}


def pair(name):
    return [INPUTS / name / file for file in ("gt.json", "dt.json")]


@pytest.fixture
def run(capsys):
    """What the command prints. A refusal raises SystemExit with its message."""

    def run(*arguments):
        __main__.main(list(map(str, arguments)))
        return capsys.readouterr().out

    return run


def refused(*arguments):
    with pytest.raises(SystemExit) as stop:
        __main__.main(list(map(str, arguments)))
    assert isinstance(stop.value.code, str)
    return stop.value.code


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def copies(tmp_path):
    return [Path(shutil.copy(path, tmp_path)) for path in pair("no_info")]


@pytest.fixture
def yolo(tmp_path):
    """Eight images without photos, listed in a file, each with a cup that is found a little low."""
    for folder in ("set/labels/val", "set/images/val", "run"):
        (tmp_path / folder).mkdir(parents=True)
    for k in range(8):
        (tmp_path / f"set/labels/val/{k}.txt").write_text(f"0 0.{k + 1}5 0.5 0.1 0.2\n")
        (tmp_path / f"run/{k}.txt").write_text(f"0 0.{k + 1}5 0.54 0.1 0.2 0.9{k}\n")
    (tmp_path / "data.yaml").write_text("path: set\nval: images/val\nnames: [cup]\n")
    return tmp_path / "data.yaml", tmp_path / "run"


@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_users_bring_them(name, run, tmp_path):
    expected = dict(EXPECTED[name])
    if mentions := expected.pop("error_mentions", None):
        message = refused(*pair(name))
        assert any(word in message for word in mentions)
        assert refused(*pair(name), "--lang", "zh")[3:] not in message
    elif says := expected.pop("says", None):
        try:
            text = run(*pair(name))
        except SystemExit as refusal:
            text = refusal.code
        assert any(word in text for word in says)
    else:
        repaired = tmp_path / "repaired.json"
        options = "--json", "--repair", repaired, "--html", tmp_path / "report.html"
        result = json.loads(run(*pair(name), *options))
        if causes := expected.pop("cause", None):
            assert result["look_first"] == result["findings"][0]["cause"] in causes
        if clean := expected.pop("ap_after", None):
            files = read(pair(name)[0], repaired)
            after = evaluate(files.truths, files.detections).ap
            assert result["findings"][0]["ap_after"] == approx(after) and after >= 0.95 * clean
        for key in TWELVE & expected.keys():
            assert result[key] == approx(expected.pop(key), abs=1e-8)
    assert not expected


def test_json_has_the_promised_keys(run):
    result = json.loads(run(*pair("no_info"), "--json"))
    assert all(0 <= result[name] <= 1 for name in TWELVE)
    assert {kind: set(entry) for kind, entry in result["errors"].items()} == {
        kind: {"count", "ap50_gain"} for kind in ERROR_TYPES
    }
    assert result["box_faults"].keys() >= {"main", "offset", "factor", "by_size", "ap75_gains"}
    assert [entry["class"] for entry in result["per_class"]] == ["goat", "hen", "duck"]
    assert result["per_class"][0].keys() >= {"objects", "ap", "ap50", "ap75"}
    assert result["operating_point"].keys() >= {"cut", "precision", "recall", "f1"}
    assert json.loads(run(*pair("over_100_objects"), "--json"))["ap_large"] is None


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (pair("unknown_image"), "--drop-unknown"),
        (pair("no_info")[::-1], "swapped"),
        ([pair("no_info")[0], "absent.json"], "absent.json: No such file"),
        ([pair("no_info")[0], "absent.json", "--lang", "zh"], "absent.json：没有这个文件"),
        ([*pair("no_info"), "--against", "absent.json"], "absent.json: No such file"),
        ([*pair("no_info"), "--images", pair("no_info")[0]], "no folder"),
        ([*pair("no_info"), "--cap", "0"], "--cap"),
        ([*pair("no_info"), "--resamples", "1"], "40 or more"),
        ([*pair("no_info"), "--precision", "90"], "such as 0.9"),
        ([*pair("no_info"), "--recall", "nan"], "--recall"),
        ([*pair("no_info"), "--site", "example.org"], "https://"),
        ([*pair("no_info"), "--plot", "plot.doc"], "--plot needs a file name"),
        ([*pair("no_info"), "--plot", "absent/plot.png"], "no folder absent"),
        ([*pair("no_info"), "--html", INPUTS], "not a file"),
    ],
)
def test_bad_input_gets_a_message(arguments, says, capsys):
    assert says in refused(*arguments) and not capsys.readouterr().out


def test_a_refusal_goes_to_stderr_and_a_closed_pipe_is_quiet(tmp_path):
    command = [sys.executable, "-m", "course_code"]
    done = subprocess.run([*command, *pair("unknown_image")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "") and done.stderr.startswith("error: ")

    reader, writer = os.pipe()
    os.close(reader)
    arguments = [*command, *pair("no_info"), "--html", tmp_path / "report.html"]
    done = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 141 and "Error" not in done.stderr
    assert (tmp_path / "report.html").exists()


def test_ctrl_c_leaves_an_earlier_output_as_it_was(copies, tmp_path, monkeypatch):
    def half_written(path, content):
        path.write_text("half")
        raise KeyboardInterrupt

    (tmp_path / "report.html").write_text("earlier")
    before = everything_in(tmp_path)
    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(SystemExit, match="130"):
        __main__.main([*map(str, copies), "--html", str(tmp_path / "report.html")])
    assert everything_in(tmp_path) == before


def test_if_one_output_fails_none_is_changed(copies, tmp_path, monkeypatch):
    def full_after_one(path, content, write=Path.write_bytes):
        if content.startswith(b"["):
            raise OSError(28, "full")
        write(path, content)

    outputs = tmp_path / "report.html", tmp_path / "fixed.json"
    for path in outputs:
        path.write_text("earlier")
    before = everything_in(tmp_path)
    monkeypatch.setattr(Path, "write_bytes", full_after_one)
    message = refused(*copies, "--html", outputs[0], "--repair", outputs[1])
    assert "fixed.json: No space" in message and everything_in(tmp_path) == before


@pytest.mark.parametrize("option", ["--repair", "--html", "--plot"])
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_no_output_overwrites_an_input(option, link, copies, tmp_path):
    other, photos = Path(shutil.copy(copies[1], tmp_path / "other.json")), tmp_path / "photos"
    photos.mkdir()
    (photos / "a.png").write_text("a photo")
    for k, victim in enumerate([*copies, other, photos / "a.png"]):
        link(alias := tmp_path / f"{k}.png", victim)
        before = everything_in(tmp_path)
        for output in [alias] if option == "--plot" else [alias, victim]:
            message = refused(*copies, "--against", other, "--images", photos, option, output)
            assert "never overwritten" in message and everything_in(tmp_path) == before


def test_no_output_overwrites_a_file_that_the_truth_leads_to(yolo, tmp_path):
    before = everything_in(tmp_path)
    for victim in ("set/labels/val/3.txt", "run/3.txt", "data.yaml"):
        assert "never overwritten" in refused(*yolo, "--html", tmp_path / victim)
    assert everything_in(tmp_path) == before


def test_outputs_keep_apart_and_may_replace_earlier_ones(copies, tmp_path, run):
    (tmp_path / "alias").symlink_to(tmp_path / "out")
    assert "both" in refused(*copies, "--html", tmp_path / "out", "--repair", tmp_path / "alias")
    page = tmp_path / "report.html"
    page.touch(0o600)
    run(*copies, "--images", tmp_path, "--html", page)
    assert "<h1>" in page.read_text(encoding="utf-8") and page.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["classes_off_by_one", "coco80_for_91"])
def test_repair_applies_the_renumbering_that_a_refusal_names(name, run, tmp_path):
    assert "--repair" in refused(*pair(name))
    first = json.loads(run(*pair(name), "--json", "--repair", tmp_path / "fixed.json"))
    again = json.loads(run(pair(name)[0], tmp_path / "fixed.json", "--json"))
    assert first["look_first"] == "classes" != again["look_first"] and not first["notes"]
    assert "keep scores of" in run(*pair(name), "--repair", tmp_path / "fixed.json")
    assert again["ap"] == approx(first["findings"][0]["ap_after"]) and again["ap"] > 0.4


def test_a_note_on_the_other_run_says_so(run):
    options = "--against", pair("unknown_image")[1], "--drop-unknown", "--resamples", 40, "--json"
    (note,) = json.loads(run(*pair("no_info"), *options))["notes"]
    assert note.startswith("In the other run") and "90417" in note


def test_nothing_is_said_in_pixels_without_the_photos(yolo, run, tmp_path):
    text = run(*yolo, "--html", tmp_path / "report.html")
    result = json.loads(run(*yolo, "--json"))
    assert (result["ap50"], result["ap75"], result["ap_small"]) == (1, 0, None)
    assert " px" not in text and "AP small" not in text
    assert result["box_faults"]["offset"] is None and not result["box_faults"]["by_size"]
    assert "--images" in refused(*yolo, "--repair", tmp_path / "fixed.json")


def test_a_voc_folder(run, tmp_path):
    for folder in ("xml", "results"):
        (tmp_path / folder).mkdir()
    box = "<bndbox><xmin>11</xmin><ymin>11</ymin><xmax>50</xmax><ymax>60</ymax></bndbox>"
    for image in "ab":
        xml = f"<annotation><object><name>cup</name>{box}</object></annotation>"
        (tmp_path / f"xml/{image}.xml").write_text(xml)
    (tmp_path / "results/comp4_det_test_cup.txt").write_text("a 0.9 11 11 50 60\n")
    result = json.loads(run(tmp_path / "xml", tmp_path / "results", "--json"))
    assert result["ap"] == approx(51 / 101)


def test_the_readers_options_reach_them(run):
    assert "90417" in run(*pair("unknown_image"), "--drop-unknown")
    dropped = json.loads(run(*pair("unknown_image"), "--drop-unknown", "--json", "--lang", "zh"))
    assert "90417" in dropped["notes"][0] and not dropped["notes"][0].isascii()
    added = json.loads(run(*pair("unknown_image"), "--add-empty-images", "--json"))
    assert added["images"] == dropped["images"] + 1
    assert "Scores" in run(*pair("corners_as_size"), "--results-format", "xyxy")
    assert json.loads(run(*pair("over_100_objects"), "--cap", 300, "--json"))["ap"] == approx(
        0.6272, abs=1e-4
    )


def test_against_gives_this_run_minus_the_other_and_shows_progress(tmp_path, capsys, monkeypatch):
    truth, results = pair("area_constant")
    weaker = tmp_path / "weaker.json"
    weaker.write_text(json.dumps(json.loads(results.read_text())[::2]))
    monkeypatch.setattr(__main__, "_LONG_WORK", 0)
    arguments = truth, results, "--against", weaker, "--resamples", 40, "--json"
    __main__.main(list(map(str, arguments)))
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    change = result["comparison"]["ap"]
    assert change["results"] == approx(result["ap"])
    assert 0 < change["low"] < change["results"] - change["against"] < change["high"]
    assert "Comparing the runs... 50%" in printed.err and len(printed.err.splitlines()) < 16


@pytest.mark.parametrize("name", ["no_info", "empty_results"])
def test_plot_writes_a_figure(name, run, tmp_path):
    run(*pair(name), "--plot", tmp_path / "plot.SVG")
    assert ElementTree.parse(tmp_path / "plot.SVG").getroot().tag.endswith("svg")


def test_the_html_links_to_the_site_that_the_wheel_came_from(run, tmp_path, monkeypatch):
    def links(*options):
        run(*pair("no_info"), "--html", tmp_path / "report.html", *options)
        html = (tmp_path / "report.html").read_text(encoding="utf-8")
        return set(re.findall(r'href="https://([^/]+)', unescape(html)))

    monkeypatch.setattr(making, "_SITE", tmp_path / "site.txt")
    assert not links()
    making._SITE.write_text("https://example.org/book/\n")
    assert links() == {"example.org"} and links("--site", "https://example.com") == {"example.com"}


def test_the_html_needs_no_library_that_a_browser_lacks(tmp_path):
    program = f"""
import sys
from pathlib import Path
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "yaml", "markupsafe"]))
from {making.__name__} import Request, make_reports
request = Request(*map(Path, sys.argv[1:]), html=True, repair=True)
assert "<h1>" in make_reports(request).html
"""
    subprocess.run([sys.executable, "-c", program, *pair("no_info")], check=True)
