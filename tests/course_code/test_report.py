import base64
import io
import json
import re
import string
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pytest import approx

from course_code import (
    Detections,
    Truths,
    as_dict,
    confusions,
    diagnose,
    find_changes,
    judge,
    make_detections,
    make_truths,
    operating_point,
    report,
)
from course_code.messages import topic
from course_code.reporting import drawings
from course_code.reporting.html import CAUSE_EXPLAINED, VIEW_EXPLAINED, as_html
from course_code.reporting.making import Request, as_json, make_reports
from course_code.reporting.photos import SIDE, crop_with_pillow
from course_code.reporting.text import WIDTH, as_text, columns
from course_code.reporting.values import short_cut

NAMES = ["cup", "花瓶", "cafe\u0301"]
MARKUP = '<img src=x onerror=alert(1)>"{{ 7*7 }}{0}'


@pytest.fixture(scope="module")
def diagnosis():
    truths = make_truths(120)
    return diagnose(truths, make_detections(truths, jitter=0.05, missed=0.2, wrong_class=0.1))


def page(values, language="en", **options):
    return BeautifulSoup(as_html(values, language, **options), "html.parser")


def test_the_report_leads_with_the_findings_in_their_order(diagnosis):
    text = " ".join(report(diagnosis).split())
    places = [text.index(finding.text) for finding in diagnosis.findings]
    assert text.startswith("Look first at") and places == sorted(places)
    assert places[-1] < text.index("Scores")
    shown = page(as_dict(diagnosis)).select(".finding")
    assert [each["data-cause"] for each in shown] == [each.cause for each in diagnosis.findings]


def test_class_names_reach_every_view(diagnosis):
    values = as_dict(diagnosis, NAMES)
    assert {each["class"] for each in values["per_class"]} == set(NAMES)
    assert {pair["true"] for pair in values["confusions"]} == set(NAMES)
    assert {case["true"] for case in values["worst_cases"]["missed"]} <= set(NAMES)
    truths, detections = diagnosis.judged.truths, diagnosis.judged.detections
    no_vase = diagnose(truths, detections[detections.labels != 1])
    assert all(NAMES[1] in as_dict(no_vase, NAMES, language=k)["headline"] for k in ("en", "zh"))
    assert as_dict(diagnosis)["per_class"][0]["class"] == "0"
    assert json.loads(as_json(values)) == json.loads(json.dumps(values, allow_nan=False))


def test_each_curve_has_its_ap50_as_its_mean(diagnosis):
    for each in as_dict(diagnosis)["per_class"]:
        assert np.mean(each["curve"]) == approx(each["ap50"], abs=1e-4)
        steps = re.findall(r"V(\d+)h(\d+)", drawings.staircase(each["curve"]))
        area = sum((50 - int(depth)) * int(width) for depth, width in steps)
        assert area / (50 * 101) == approx(each["ap50"], abs=0.01)


@pytest.mark.parametrize("required", [{}, {"precision": 0.95}, {"recall": 0.5}])
def test_the_printed_cut_gives_the_printed_numbers(diagnosis, required):
    text = " ".join(report(diagnosis, **required).split())
    point = operating_point(diagnosis.judged, float(re.search(r"scores of (\S+) or", text)[1]))
    assert f"these images {point.precision:.3f} {point.recall:.3f} {point.f1:.3f}" in text
    assert all(getattr(point, name) >= share for name, share in required.items())


def test_a_short_cut_keeps_the_same_detections():
    rng = np.random.default_rng(0)
    for scale, base in [(1, 0), (1e-6, 0), (1e-6, 0.999999), (-30, 0), (1e300, 0)]:
        scores = base + scale * rng.random(50)
        for cut in scores.tolist():
            assert np.array_equal(scores >= short_cut(cut, scores), scores >= cut)


def test_a_requirement_out_of_reach_is_said(diagnosis):
    assert "No cut gives a recall of at least 0.99" in report(diagnosis, recall=0.99)


def test_a_bug_in_the_files_holds_back_advice_on_the_model(diagnosis):
    truths, detections = diagnosis.judged.truths, diagnosis.judged.detections
    halved = Detections(
        detections.boxes / 2, detections.scores, detections.labels, detections.images
    )
    advice = "keep scores of", "AP75 gain", "Suspects"
    assert all(each in report(diagnosis) for each in advice)
    text = report(diagnose(truths, halved))
    assert "--repair" in text and not any(each in text for each in advice)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_columns_line_up_and_lines_fit(diagnosis, language):
    text = report(diagnosis, NAMES, language=language)
    assert [columns(name) for name in NAMES] == [3, 4, 4]
    assert max(map(columns, text.splitlines())) <= WIDTH
    assert not re.search(r"^ *[，。、）]|（$", text, re.MULTILINE)
    rows = re.findall(rf"^  (?:{'|'.join(NAMES)}) +\d+(?:  0\.\d+){{3}}", text, re.MULTILINE)
    assert len(rows) == 3 and len(set(map(columns, rows))) == 1


def test_chinese_has_no_english_left(diagnosis):
    weaker = judge(diagnosis.judged.truths, diagnosis.judged.detections[::2])
    changes = find_changes(weaker, diagnosis.judged, resamples=10)
    values = as_dict(diagnosis, language="zh", changes=changes)
    for text in (as_text(values, "zh"), page(values, "zh").body.get_text(" ")):
        assert "本次的 AP 更高" in text
        assert set(re.findall("[a-z]{3,}", text)) <= {"html", "json", "images"}


def test_the_catalogue_is_whole():
    def fields(text):
        return {field for _, field, _, _ in string.Formatter().parse(text) if field}

    assert all(fields(each["en"]) == fields(each["zh"]) for each in topic("report").values())
    causes = {key.removeprefix("cause_") for key in topic("report") if key.startswith("cause_")}
    assert causes == CAUSE_EXPLAINED.keys()


@pytest.mark.parametrize(
    ("truths", "detections", "says"),
    [
        (Truths([]), Detections([], []), "undefined"),
        (Truths([]), Detections([0, 0, 9, 9], 1), "undefined"),
        (Truths([0, 0, 9, 9]), Detections([], []), "no detections"),
        (Truths([0, 0, 9, 9]), Detections([50, 50, 59, 59], 7), "No cut"),
        (
            Truths([0, 0, 9, 9], "cup", "a.jpg"),
            Detections([0, 0, 9, 9], 1, "cup", "a.jpg"),
            "1.000",
        ),
    ],
)
def test_runs_with_little_to_compare(truths, detections, says):
    values = as_dict(diagnose(truths, detections))
    assert says in " ".join(as_text(values, "en").split()) and says in page(values).get_text()
    json.dumps(values, allow_nan=False)


def test_names_stay_text(diagnosis):
    values = as_dict(diagnosis, [MARKUP, "\x1b[2J\nfake", "\udcff\u202e"], notes=[MARKUP])
    text = as_text(values, "en")
    assert MARKUP in text and r"\x1b[2J\nfake" in text and text.replace("\n", "").isprintable()
    soup = page(values, sources=[MARKUP])
    assert MARKUP in soup.get_text() and not soup.select("img, script, [onerror], [src]")
    assert [each["href"] for each in soup.select("[href]")] == ["data:,"]
    assert not re.search(r"url\(|@import", soup.style.string)


def test_findings_link_to_the_edition_in_their_language(diagnosis):
    soup = page(as_dict(diagnosis), "zh", site="https://example.org/book")
    assert [each.a["href"] for each in soup.select(".finding")] == [
        f"https://example.org/book/zh/{CAUSE_EXPLAINED[each.cause]}" for each in diagnosis.findings
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_book_has_every_section_that_is_linked(language):
    docs = Path(__file__).parents[2] / "docs" / language
    for place in {*CAUSE_EXPLAINED.values(), *VIEW_EXPLAINED.values()}:
        chapter, anchor = place.split("/")
        assert f"{{{anchor}}}" in (docs / f"{chapter}.md").read_text(encoding="utf-8"), place


def test_the_matrix_is_the_one_at_the_cut(diagnosis):
    values = as_dict(diagnosis)
    shown = [
        [count for count, _ in row] for row in drawings.matrix(values["confusion_matrix"])["rows"]
    ]
    assert shown == confusions(diagnosis.judged, values["operating_point"]["cut"]).matrix.tolist()


def test_1200_classes_stay_small():
    truths = make_truths(600, objects=10, classes=1200)
    diagnosis = diagnose(truths, make_detections(truths, wrong_class=0.1))
    values = as_dict(diagnosis, [f"a rather long class name {k}" for k in range(1200)])
    assert len(as_html(values, "en").encode()) < 10**6 and len(as_json(values)) < 3 * 10**6
    assert len(as_text(values, "en").splitlines()) < 120
    matrix = drawings.matrix(values["confusion_matrix"])
    assert len(matrix["rows"]) == drawings.MATRIX_CLASSES + 2
    total = sum(count for row in matrix["rows"] for count, _ in row)
    assert total == sum(values["confusion_matrix"]["count"])


def photo(path, scale=1, turned=False):
    """Upright, it is 200 by 100 and black, with a white square from (140, 20) to (180, 60)."""
    image, exif = Image.new("RGB", (200 * scale, 100 * scale)), Image.Exif()
    image.paste("white", [edge * scale for edge in (140, 20, 180, 60)])
    exif[0x0112], exif[0x010F] = 6 if turned else 1, "a private camera"
    (image.rotate(90, expand=True) if turned else image).save(path, exif=exif)
    return path


def decoded(address):
    return base64.b64decode(address.removeprefix("data:image/jpeg;base64,"))


def white_part(address):
    """Its corners, in hundredths of the crop."""
    grey = Image.open(io.BytesIO(decoded(address))).convert("L")
    return [100 * edge / SIDE for edge in grey.point(lambda level: level > 127).getbbox()]


@pytest.mark.parametrize("options", [{}, {"turned": True}, {"scale": 3}])
def test_a_crop_is_of_the_upright_photo(options, tmp_path):
    address = crop_with_pillow(photo(tmp_path / "a.jpg", **options), (120, 0, 100), (200, 100))
    assert white_part(address) == approx([20, 20, 60, 60], abs=1)
    assert b"private" not in decoded(address)
    assert crop_with_pillow(tmp_path / "a.jpg", (120, 0, 100), (100, 200)) is None


def test_a_16_bit_photo_is_not_all_white(tmp_path):
    levels = np.full((100, 100), 7000, dtype=np.uint16)
    levels[20:60, 20:60] = 7400
    Image.fromarray(levels).save(tmp_path / "a.png")
    address = crop_with_pillow(tmp_path / "a.png", (0, 0, 100), None)
    assert white_part(address) == approx([20, 20, 60, 60], abs=1)


def test_only_photos_inside_the_folder_are_shown(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    good, outside = photo(folder / "good.jpg", turned=True), photo(tmp_path / "outside.jpg")
    (folder / "link.jpg").symlink_to(outside)
    (folder / "broken.jpg").write_text("no photo")
    names = ["good.jpg", "../outside.jpg", str(tmp_path / "outside.jpg"), "link.jpg", "broken.jpg"]
    opened = []

    def crop(path, window, size):
        opened.append(path.name)
        return crop_with_pillow(path, window, size)

    request = Request(tmp_path / "gt.json", tmp_path / "dt.json", images=folder, html=True)
    request.results.write_text("[]")
    for name in [*names, "absent.jpg"]:
        truth = {
            "images": [{"id": 1, "file_name": name, "width": 200, "height": 100}],
            "categories": [{"id": 1, "name": "tile"}],
            "annotations": [{"image_id": 1, "category_id": 1, "bbox": [140, 20, 40, 40]}],
        }
        request.truth.write_text(json.dumps(truth))
        soup = BeautifulSoup(make_reports(request, crop=crop).html, "html.parser")
        assert name in soup.select_one("#cases figcaption").get_text()
        assert ("Photos skipped: 1" in soup.get_text()) == (not soup.image) == (name != good.name)
        if soup.image:
            outline = soup.select_one(".photo .true_box")
            x, y, width, height = (float(outline[key]) for key in ("x", "y", "width", "height"))
            assert white_part(soup.image["href"]) == approx([x, y, x + width, y + height], abs=1)
            assert str(tmp_path) not in str(soup)
    assert opened == ["good.jpg", "broken.jpg"]
    assert "<image" not in make_reports(replace(request, images=None)).html
