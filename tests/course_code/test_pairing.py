"""Which image and class each result means, and what a truth file gets wrong."""

import json
import string
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from course_code import convert, evaluate
from course_code.coco import write_results
from course_code.messages import topic, translate
from course_code.reading import read, read_each
from tests.course_code.saving import NAMES, as_coco, as_voc, as_yolo, scene, scores_of, write
from tests.course_code.scenes import pycocotools, twelve

HERE = Path(__file__).parent


def changed(records, key, change):
    return [record | {key: change(record[key])} for record in records]


def by_pycocotools(truth, results):
    filled = [
        {"id": k, "iscrowd": 0, "area": record["bbox"][2] * record["bbox"][3]} | record
        for k, record in enumerate(truth["annotations"], 1)
    ]
    stats = pycocotools(truth | {"annotations": filled, "info": {}}, results).stats
    return approx(list(stats), abs=1e-9)


@pytest.fixture
def save(tmp_path):
    return lambda truth, results: as_coco(tmp_path, truth, results)


@pytest.mark.parametrize("seed", range(3))
def test_any_truth_with_any_results_scores_as_in_pycocotools_and_is_written_back(seed, tmp_path):
    truth, results = scene(seed)
    expected = by_pycocotools(truth, results)
    by_stem = changed(results, "image_id", "shot_{}".format)
    pairs = (
        as_coco(tmp_path, truth, by_stem),
        *(saved(tmp_path, truth, results) for saved in (as_yolo, as_voc)),
    )
    for one, _ in pairs:
        for _, other in pairs:
            files = read(one, other)
            assert twelve(evaluate(files.truths, files.detections)) == expected
            assert files.class_names == NAMES and files.image_names[0] == "shot_1.jpg"
            write_results(tmp_path / "again.json", files.detections, files.listing)
            assert scores_of(one, tmp_path / "again.json") == expected


def test_several_runs_share_one_truth_with_the_empty_images_of_all(tmp_path):
    truth, results = scene()
    extra = write(tmp_path / "extra.json", [*results, results[0] | {"image_id": 0}])
    paths = as_coco(tmp_path, truth, results)
    first, second = read_each(paths[0], [paths[1], extra], add_empty_images=True)
    assert first.truths is second.truths and first.image_ids == list(range(9))
    assert twelve(evaluate(first.truths, first.detections)) == by_pycocotools(truth, results)


def test_an_export_without_its_empty_images_keeps_its_false_alarms(save):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    del truth["images"][2]
    with pytest.raises(ValueError, match=r"left out the empty ones.*--add-empty-images"):
        read(*save(truth, results))
    assert scores_of(*save(truth, results), add_empty_images=True) == expected
    assert scores_of(*save(truth, results), drop_unknown=True) != expected


@pytest.mark.parametrize("meant", ["id", "stem"])
def test_the_boxes_decide_between_ids_and_stems(meant, save):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    for image in truth["images"]:
        image["file_name"] = f"{9 - image['id']:04}.jpg"
    if meant == "stem":
        results = changed(results, "image_id", lambda image: 9 - image)
    assert scores_of(*save(truth, results)) == expected
    (note,) = read(*save(truth, results)).notes
    assert ("taken as names" in note) == (meant == "stem")


def test_stems_with_one_missing_are_refused_though_they_would_do_as_ids(save):
    truth, results = scene()
    for image in truth["images"]:
        image["file_name"] = f"{9 - image['id']}.jpg".replace("8", "eight")
    with pytest.raises(ValueError, match="unknown image_id: 8,"):
        read(*save(truth, changed(results, "image_id", lambda image: 9 - image)))


@pytest.mark.parametrize(
    "spelling", ["a/{}/x.jpg", "C:\\data\\a\\{}\\x.png", "{}/x", "/mnt/other/{}/x.JPG"]
)
def test_folders_tell_images_of_one_name_apart(spelling, save):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    for image in truth["images"]:
        image["file_name"] = f"a/{image['id']}/x.jpg"
    assert scores_of(*save(truth, changed(results, "image_id", spelling.format))) == expected
    with pytest.raises(ValueError, match="several images of that name"):
        read(*save(truth, changed(results, "image_id", lambda _: "x")))


def test_two_files_are_never_taken_for_one_image(save):
    truth, results = scene()
    named = [record | {"file_name": f"val/shot_{record['image_id']}.jpg"} for record in results]
    with pytest.raises(ValueError, match=r"'train/shot_1\.jpg'"):
        read(*save(truth, [*named, named[0] | {"file_name": "train/shot_1.jpg", "image_id": 77}]))


def test_another_name_for_a_class_passes_only_if_its_id_and_boxes_agree(save):
    truth, results = scene()
    own = [{"id": k, "name": name} for k, name in enumerate(["dish", "Cup", "wine glass"], 1)]
    paths = save(truth, {"annotations": results, "categories": own})
    assert scores_of(*paths) == by_pycocotools(truth, results)
    assert "'dish'" in read(*paths).notes[0]
    elsewhere = [r | {"bbox": [0, 0, 3, 3]} if r["category_id"] == 1 else r for r in results]
    with pytest.raises(ValueError, match="unknown class: 'dish'"):
        read(*save(truth, {"annotations": elsewhere, "categories": own}))


def test_an_unknown_class_name_gets_the_likely_one_and_no_guess_at_numbers(save):
    truth, results = scene()
    results = changed(results, "category_id", lambda label: ["bowl", "cups", NAMES[2]][label - 1])
    with pytest.raises(ValueError, match=r"'cups'.*Is 'cup' meant"):
        read(*save(truth, results))


def test_a_name_means_the_class_with_objects_and_not_its_parent(save, tmp_path):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    run = as_yolo(tmp_path, truth, results)[1]
    truth["categories"].insert(0, {"id": 0, "name": "cup"})
    paths = save(truth, changed(results, "category_id", lambda label: NAMES[label - 1]))
    assert scores_of(*paths) == expected
    assert scores_of(paths[0], run) == expected


RENUMBERED = {
    "1 too low": ("category_id", lambda label: label - 1, "classes"),
    "1 too high": ("image_id", lambda image: image + 1, "image_ids"),
    "500 too high": ("image_id", lambda image: image + 500, "image_ids"),
}


@pytest.mark.parametrize("how", RENUMBERED)
def test_a_renumbering_is_named_and_can_be_applied(how, save):
    truth, results = scene()
    key, change, cause = RENUMBERED[how]
    paths = save(truth, changed(results, key, change))
    with pytest.raises(ValueError, match=f"{how}.*--repair") as refusal:
        read(*paths)
    assert "--drop-unknown" not in str(refusal.value)
    assert "--repair" in translate(refusal.value.args[0], "zh") != str(refusal.value)
    assert scores_of(*paths, renumber=True) == by_pycocotools(truth, results)
    assert [finding.cause for finding in read(*paths, renumber=True).renumbered] == [cause]


def test_positions_may_count_in_the_order_of_the_file(save):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    new_id = [None, 50, 90, 20, 70, 30, 10, 80, 60].__getitem__
    truth["images"] = changed(truth["images"], "id", new_id)
    truth["annotations"] = changed(truth["annotations"], "image_id", new_id)
    assert scores_of(*save(truth, results), renumber=True) == expected


@pytest.mark.parametrize("seed", range(1, 6))
def test_another_split_is_not_taken_for_a_renumbering(seed, save):
    other = changed(scene(seed)[1], "image_id", lambda image: image + 8)
    with pytest.raises(ValueError, match="another split"):
        read(*save(scene()[0], other), renumber=True)


def as_corners(records):
    return changed(records, "bbox", lambda box: convert(box, "xywh", "xyxy").tolist())


def test_corners_are_noticed_where_large_boxes_land_either_way(save):
    truth, results = scene()
    for record in truth["annotations"] + results:
        record["bbox"] = [record["image_id"] + 15, 20, 150, 160]
    with pytest.raises(ValueError, match="--results-format xyxy"):
        read(*save(truth, as_corners(results)))
    assert read(*save(truth, results)).notes == []


def test_corners_in_both_files_are_noticed_without_areas_or_sizes(save):
    truth, results = scene(images=40)
    truth["images"] = [{"id": image["id"]} for image in truth["images"]]
    truth["annotations"] = as_corners(truth["annotations"])
    with pytest.raises(ValueError, match="--truth-format xyxy"):
        read(*save(truth, as_corners(results)))


@pytest.mark.parametrize("area", [0, -1, 5000, np.nan, np.inf, "fraction", "before a resize"])
def test_areas_that_cannot_be_right_give_way_to_the_boxes(area, save):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    for record in truth["annotations"]:
        factor = {"fraction": 1e-5, "before a resize": 4}.get(area)
        record["area"] = factor * record["bbox"][2] * record["bbox"][3] if factor else area
    assert scores_of(*save(truth, results)) == expected


def test_the_areas_of_thin_masks_stand(save):
    truth, results = scene()
    for record in truth["annotations"]:
        record["area"] = 0.03 * record["bbox"][2] * record["bbox"][3]
    assert scores_of(*save(truth, results)) == by_pycocotools(truth, results)


def test_ignored_and_difficult_objects_score_alike_and_pycocotools_is_quoted(tmp_path):
    truth, results = scene()
    for record in truth["annotations"][::3]:
        record["ignore"] = 1
    paths = as_coco(tmp_path, truth, results)
    assert scores_of(*paths) == approx(scores_of(*as_voc(tmp_path, truth, results)))
    theirs = by_pycocotools(truth, results)
    assert scores_of(*paths) != theirs
    assert f"{theirs.expected[0]:.3f}" in read(*paths).notes[0]


def test_masks_marked_as_crowds_are_objects(save):
    truth, results = scene()
    marked = truth | {"annotations": [record | {"iscrowd": 1} for record in truth["annotations"]]}
    assert scores_of(*save(marked, results)) == by_pycocotools(truth, results)


def test_nan_in_a_truth_is_refused_only_in_a_box_and_at_its_own_record(save):
    truth, results = scene()
    expected = by_pycocotools(truth, results)
    truth["images"][0]["latitude"] = truth["annotations"][1]["iscrowd"] = np.nan
    assert scores_of(*save(truth, results)) == expected
    truth["annotations"][4]["bbox"][2] = np.inf
    with pytest.raises(ValueError, match=r"truth\.json, record 4 .*bbox\. The export"):
        read(*save(truth, results))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_a_record_on_each_line(newline, save):
    truth, results = scene()
    lines = newline.join(map(json.dumps, results))
    assert scores_of(*save(truth, lines + newline)) == by_pycocotools(truth, results)
    with pytest.raises(ValueError, match=f"line {1 + 39 * newline.count(chr(10))},"):
        read(*save(truth, lines[:-1] + ",}"))


def test_lvis_files_score_as_in_the_lvis_package():
    """The figures are those of `LVISEval` in lvis 0.5.3. One image is past the cap."""
    expected = json.loads((HERE / "lvis/expected.json").read_bytes())
    files = read(HERE / "lvis/gt.json", HERE / "lvis/dt.json")
    scores = evaluate(files.truths, files.detections)
    assert {name: getattr(scores, name) for name in expected} == approx(expected, abs=1e-12)
    assert files.image_names[0] == "000000000001.jpg"


def test_both_languages_of_a_message_have_the_same_fields():
    for message in topic("files").values():
        en, zh = ({p[1] for p in string.Formatter().parse(message[key])} for key in ("en", "zh"))
        assert en - {None} == zh - {None}


def with_boxes(records, change):
    return [record | {"bbox": change(*record["bbox"])} for record in records]


def test_centres_in_both_files_are_refused(tmp_path):
    truth, results = scene(images=40)
    expected = scores_of(*as_coco(tmp_path, truth, results))

    def centred(x, y, w, h):
        return [x + w / 2, y + h / 2, w, h]

    truth["annotations"] = with_boxes(truth["annotations"], centred)
    paths = as_coco(tmp_path, truth, with_boxes(results, centred))
    with pytest.raises(ValueError, match="--truth-format cxcywh"):
        read(*paths)
    assert scores_of(*paths, truth_format="cxcywh", results_format="cxcywh") == approx(expected)


@pytest.mark.parametrize("save", [as_coco, as_yolo, as_voc])
@pytest.mark.parametrize("factor", [0.5, 0.7, 1.28])
def test_scaled_boxes_are_not_taken_for_another_format(factor, save, tmp_path):
    truth, results = scene(images=40)
    scaled = with_boxes(results, lambda *box: [factor * value for value in box])
    assert len(read(*save(tmp_path, truth, scaled)).detections) == len(results)


def test_images_that_are_numbered_otherwise_are_not_added_as_empty(tmp_path):
    truth, results = scene()
    shifted = [record | {"image_id": record["image_id"] - 1} for record in results]
    with pytest.raises(ValueError, match="1 too low"):
        read(*as_coco(tmp_path, truth, shifted), add_empty_images=True)
