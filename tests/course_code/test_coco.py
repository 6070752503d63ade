"""Files as people bring them."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from course_code import convert, evaluate
from course_code.coco import FORMATS, SIZE_LIMIT, decoding, read_coco
from tests.course_code.scenes import TWELVE, pycocotools, random_coco, twelve

INPUTS = Path(__file__).parent / "inputs"


def scores_of(truth, results, **options):
    files = read_coco(truth, results, **options)
    return evaluate(files.truths, files.detections)


@pytest.fixture
def save(tmp_path):
    def write(truth, results, encoding="utf-8"):
        paths = tmp_path / "truth.json", tmp_path / "results.json"
        for path, content in zip(paths, (truth, results), strict=True):
            text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
            path.write_text(text, encoding=encoding)
        return paths

    return write


@pytest.fixture
def clean():
    return [json.loads((INPUTS / "no_info" / name).read_bytes()) for name in ("gt.json", "dt.json")]


@pytest.mark.parametrize("folder", sorted(INPUTS.iterdir()), ids=lambda folder: folder.name)
def test_reported_cases(folder):
    expected = json.loads((folder / "expected.json").read_bytes())
    if "error_mentions" in expected:
        with pytest.raises(ValueError, match="|".join(expected["error_mentions"])):
            read_coco(folder / "gt.json", folder / "dt.json")
        return
    files = read_coco(folder / "gt.json", folder / "dt.json")
    scores = evaluate(files.truths, files.detections)
    numbers = {name: expected[name] for name in TWELVE if name in expected}
    assert {name: getattr(scores, name) for name in numbers} == approx(numbers, abs=1e-9)
    assert all(word in " ".join(files.notes) for word in expected.get("says", []))


@pytest.mark.parametrize(
    ("name", "settings", "ap"),
    [
        ("over_100_objects", {"cap": 300}, approx(0.6272, abs=5e-5)),
        ("class_without_truth", {"thresholds": 0.9}, approx(34 / 303)),
    ],
)
def test_reported_cases_with_other_settings(name, settings, ap):
    files = read_coco(INPUTS / name / "gt.json", INPUTS / name / "dt.json")
    assert evaluate(files.truths, files.detections, **settings).ap == ap


@pytest.mark.parametrize("seed", range(12))
def test_files_score_as_in_pycocotools(seed, save):
    data = random_coco(seed, 14)
    assert twelve(scores_of(*save(*data))) == approx(pycocotools(*data).stats, abs=1e-12)


def each(records, key, change):
    for record in records:
        record[key] = change(record[key])


def without(records, *keys):
    for record in records:
        for key in keys:
            del record[key]


NAMES = {7101: "yard_a", 7102: "yard_b", 7103: "yard_c", 1: "goat", 2: "hen", 3: "duck"}
HARMLESS = {
    "repeated annotation ids": lambda t, r: each(t["annotations"], "id", lambda _: 0),
    "no optional keys": lambda t, r: without(t["annotations"], "id", "area", "iscrowd"),
    "null optional keys": lambda t, r: each(t["annotations"], "area", lambda _: None),
    "crowd as a boolean": lambda t, r: each(t["annotations"], "iscrowd", bool),
    "crowd as text": lambda t, r: each(t["annotations"], "iscrowd", str),
    "bare images": lambda t, r: without(t["images"], "file_name", "width", "height"),
    "no lists": lambda t, r: without([t], "images", "categories"),
    "an image listed twice": lambda t, r: t["images"].append(t["images"][0]),
    "text ids in the results": lambda t, r: each(r, "image_id", lambda i: f"{i:012}"),
    "text ids in the truth": lambda t, r: each(t["annotations"], "image_id", str),
    "float ids": lambda t, r: each(r, "category_id", float),
    "file names": lambda t, r: each(r, "image_id", lambda i: f"val\\{NAMES[i]}.jpg"),
    "class names": lambda t, r: each(r, "category_id", NAMES.get),
    "numbers as text": lambda t, r: each(r, "bbox", lambda box: list(map(str, box))),
    "scores in percent": lambda t, r: each(r, "score", lambda score: 100 * score),
    "polygons": lambda t, r: [a.update(segmentation=[[1, 2, 3, 4]]) for a in t["annotations"]],
    "other order": lambda t, r: (t["images"].reverse(), t["annotations"].reverse(), r.reverse()),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_an_ordinary_file_scores_as_a_clean_one(name, clean, save):
    expected = scores_of(*save(*clean))
    HARMLESS[name](*clean)
    assert scores_of(*save(*clean)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_survive_each_encoding_of_json(encoding, clean, save):
    clean[0]["categories"][0]["name"] = "山羊"
    files = read_coco(*save(*clean, encoding))
    assert (files.class_names, files.class_ids) == (["山羊", "hen", "duck"], [1, 2, 3])
    assert (files.image_names[0], files.image_ids[0]) == ("yard_a.jpg", 7101)


def test_results_that_number_their_own_classes_go_by_name(clean, save):
    truth, results = clean
    expected = scores_of(*save(truth, results))
    each(results, "category_id", lambda c: 4 - c)
    own = [{"id": 4 - c["id"], "name": c["name"]} for c in truth["categories"]]
    assert scores_of(*save(truth, {"annotations": results, "categories": own})) == expected


def test_file_names_win_over_ids_made_up_from_them(clean, save):
    """Ultralytics calls 7103.jpg image 7103, whatever id the truth gives it."""
    truth, results = clean
    expected = scores_of(*save(truth, results))
    for image in truth["images"]:
        image["file_name"] = f"{14204 - image['id']}.jpg"
    each(results, "image_id", lambda i: 14204 - i)
    results = [result | {"file_name": f"{result['image_id']}.jpg"} for result in results]
    assert scores_of(*save(truth, results)) == expected


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("extra", [{}, {"mask": {"counts": "a},{b"}}, {"parts": [{}, {}, {}]}])
def test_where_a_long_file_is_cut_changes_nothing(extra, indent, clean, save, monkeypatch):
    expected = scores_of(*save(*clean))
    truth = clean[0] | {"annotations": [extra | each for each in clean[0]["annotations"]]}
    paths = save(truth, json.dumps([extra | result for result in clean[1]], indent=indent))
    for size in (1, 40, 300):
        monkeypatch.setattr(decoding, "_BATCH", size)
        assert scores_of(*paths) == expected


def test_a_fault_late_in_a_long_file_names_its_own_record(clean, save):
    with pytest.raises(ValueError, match=r"\$\[3000\]\.score"):
        read_coco(*save(clean[0], clean[1] * 300 + [clean[1][0] | {"score": None}]))


def rewritten(records, name):
    unit = [640, 480] * 2 if name.endswith("fraction") else 1
    each(records, "bbox", lambda box: (convert(box, "xywh", FORMATS[name]) / unit).tolist())


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "xywh"])
@pytest.mark.parametrize("which", ["truth", "results"])
def test_another_box_format_is_refused_until_it_is_named(which, name, clean, save):
    expected = twelve(scores_of(*save(*clean)))
    rewritten(clean[0]["annotations"] if which == "truth" else clean[1], name)
    paths = save(*clean)
    with pytest.raises(ValueError, match=f"{which}.json.*--{which}-format") as refusal:
        read_coco(*paths)
    assert name in str(refusal.value)
    assert twelve(scores_of(*paths, **{f"{which}_format": name})) == approx(expected)


def test_corners_in_the_truth_are_noticed_without_image_sizes(clean, save):
    without(clean[0]["images"], "width", "height")
    rewritten(clean[0]["annotations"], "xyxy")
    with pytest.raises(ValueError, match="--truth-format xyxy"):
        read_coco(*save(*clean))


def test_a_poor_detector_is_not_taken_for_another_format(clean, save):
    rng = np.random.default_rng(0)
    for _ in range(30):
        boxes = np.hstack([rng.uniform(-30, 600, (40, 2)), rng.uniform(-3, 300, (40, 2))])
        results = [clean[1][k % 10] | {"bbox": box} for k, box in enumerate(boxes.tolist())]
        assert len(read_coco(*save(clean[0], results)).detections) == 40


def test_unknown_records_can_be_dropped_and_are_then_counted(clean, save):
    truth, results = clean
    expected = scores_of(*save(truth, results))
    strangers = [results[0] | {"image_id": 5}, results[0] | {"category_id": "ox"}]
    paths = save(truth, results + strangers)
    with pytest.raises(ValueError, match=r"results.json: 1 of 12 .* record 10.*--drop-unknown"):
        read_coco(*paths)
    assert scores_of(*paths, drop_unknown=True) == expected
    notes = read_coco(*paths, drop_unknown=True).notes
    assert "image_id (5)" in notes[0] and "category_id ('ox')" in notes[1]


UNSAFE = {
    "swapped": (lambda t, r: (r, t), "truth.json: .*swapped"),
    "truth twice": (lambda t, r: (t, t), "results.json: .*score"),
    "empty": (lambda t, r: (t, " "), r"results.json: the file is empty.*\[\]"),
    "cut off": (lambda t, r: (t, json.dumps(r)[:-40]), "results.json: .*cut off"),
    "broken": (lambda t, r: (t, "[\n{'a': 1}]"), "results.json: broken JSON on line 2"),
    "nested": (lambda t, r: ('{"info":' + "[" * 10**6, r), "truth.json: .*nested"),
    "no annotations": (lambda t, r: ({"images": []}, r), "truth.json: .*`annotations`"),
    "three numbers": (lambda t, r: (t, [r[0], r[1] | {"bbox": [1, 2, 3]}]), r"\[1\].bbox.*four"),
    "NaN": (lambda t, r: (t, [r[0], r[1] | {"score": np.nan}]), "record 1 has NaN.*score"),
    "NaN as text": (lambda t, r: (t, [r[0], r[1] | {"score": "nan"}]), "record 1 has NaN.*score"),
    "huge": (lambda t, r: (t, [r[0] | {"bbox": [0, 0, 1e300, 1]}]), "record 0 .*endless.*bbox"),
    "merged": (
        lambda t, r: (t | {"images": [*t["images"], {"id": 7101, "file_name": "b.jpg"}]}, r),
        "truth.json: 'yard_a.jpg' and 'b.jpg' share the id 7101",
    ),
}


@pytest.mark.parametrize("name", UNSAFE)
def test_what_is_unsafe_is_refused_with_its_cause(name, clean, save):
    spoil, says = UNSAFE[name]
    with pytest.raises(ValueError, match=says):
        read_coco(*save(*spoil(*clean)))


def test_names_in_a_local_encoding_stay_distinct(clean, save):
    truth, results = clean
    expected = scores_of(*save(truth, results))
    names = {1: "山羊", 2: "母鸡", 3: "C:\\xin"}
    for category in truth["categories"]:
        category["name"] = names[category["id"]]
    each(results, "category_id", names.get)
    paths = save(truth, results, "gbk")
    assert scores_of(*paths) == expected
    assert read_coco(*paths).class_names[1:] == [r"ĸ\xbc\xa6", r"C:\xin"]


def test_fractions_need_the_size_of_the_image(clean, save):
    without(clean[0]["images"][1:], "width")
    rewritten(clean[1], "xywh-fraction")
    with pytest.raises(ValueError, match="image 7102 has no width"):
        read_coco(*save(*clean), results_format="xywh-fraction")


def test_a_file_past_the_limit_is_refused_unread(clean, save):
    truth, results = save(*clean)
    with results.open("wb") as sparse:
        sparse.truncate(SIZE_LIMIT + 1)
    with pytest.raises(ValueError, match=r"results\.json: .*limit is 4 GB"):
        read_coco(truth, results)
    results.unlink()
