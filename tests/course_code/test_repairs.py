"""Plant a bug between model and results, and see it named and undone.

The bugs are written out here on their own, and not with the repairs' `plant`.
"""

from dataclasses import fields, replace

import numpy as np
import pytest

from course_code import Detections, Truths, diagnose, evaluate, make_detections, make_truths, nms
from course_code.findings.repairs import placing
from course_code.findings.repairs.frames import Letterbox
from course_code.findings.repairs.numbering import COCO_IDS, renumberings
from course_code.findings.repairs.sample import OBJECTS, Sample
from course_code.findings.repairs.scoring import MissingNms
from course_code.messages import translate

IMAGES, CLASSES = 80, 6
SIZES = np.array([[640, 480], [375, 500], [1280, 720], [500, 333], [600, 610.0]] * (IMAGES // 5))


def scaled(table, x, y, left=0, top=0):
    x1, y1, x2, y2 = table.boxes.T
    return placed(table, x1 * x + left, y1 * y + top, x2 * x + left, y2 * y + top)


def placed(table, *corners):
    return table.replaced(boxes=np.column_stack(corners))


def run(seed=0, jitter=0.04):
    """Images of several shapes, with gaps between their ids."""
    truths = make_truths(IMAGES, classes=CLASSES, sides=(20, 160), seed=seed)
    found = make_detections(truths, jitter=jitter, wrong_class=0.05, background=1, seed=seed + 1)
    truths, found = (scaled(t, *(SIZES[t.images] / [640, 480]).T) for t in (truths, found))
    ids = [k + k // 7 for k in range(IMAGES)]
    truths.listing = replace(truths.listing, image_sizes=SIZES, image_ids=ids)
    return truths, found


TRUTHS, FOUND = run()
CLEAN = evaluate(TRUTHS, FOUND).ap
W, H = SIZES[FOUND.images].T
LONG, SHORT = np.maximum(W, H), np.minimum(W, H)
X1, Y1, X2, Y2 = FOUND.boxes.T


def letterboxed(found, width, height):
    w, h = SIZES[found.images].T
    ratio = np.minimum(width / w, height / h)
    return scaled(found, ratio, ratio, (width - ratio * w) // 2, (height - ratio * h) // 2)


def with_copies(found):
    copies = [found.adjusted(factor=k).replaced(scores=found.scores * 0.95) for k in (0.95, 1.05)]
    return Detections.join([found, *copies])


def partly_turned():
    turned, found = placed(FOUND, H - Y2, X1, H - Y1, X2), FOUND[:]
    found.boxes[FOUND.images % 3 == 0] = turned.boxes[FOUND.images % 3 == 0]
    return found


def relabelled(found, *labels):
    return found.replaced(labels=np.array(labels)[found.labels])


LIMITED = np.minimum(800 / SHORT, 1333 / LONG)
TIGHT = [-np.round(side * 640 / LONG) % 32 / 2 for side in (W, H)]
BUGS = [
    ("coordinates", "letterboxed 416 × 416", letterboxed(FOUND, 416, 416)),
    ("coordinates", "letterboxed 960 × 544", letterboxed(FOUND, 960, 544)),
    ("coordinates", "640, padded", scaled(FOUND, 640 / LONG, 640 / LONG, *TIGHT)),
    ("coordinates", "long side was resized to 1024", scaled(FOUND, 1024 / LONG, 1024 / LONG)),
    ("coordinates", "short side was resized to 256", scaled(FOUND, 256 / SHORT, 256 / SHORT)),
    ("coordinates", "short side was resized to 800", scaled(FOUND, LIMITED, LIMITED)),
    ("coordinates", "stretched to 300 × 300", scaled(FOUND, 300 / W, 300 / H)),
    ("coordinates", "include the padding", scaled(FOUND, 1, 1, (LONG - W) / 2, (LONG - H) / 2)),
    ("coordinates", "once too often", scaled(FOUND, 1, 1, (W - LONG) / 2, (H - LONG) / 2)),
    ("coordinates", "had been stretched", scaled(letterboxed(FOUND, 640, 640), W / 640, H / 640)),
    ("coordinates", "x is 1.03", scaled(FOUND, 1.035, 1)),
    ("coordinates", "image's width and height", scaled(FOUND, H / W, W / H)),
    ("coordinates", "their width and height", placed(FOUND, X1, Y1, X1 + Y2 - Y1, Y1 + X2 - X1)),
    ("coordinates", "x and y swapped", placed(FOUND, Y1, X1, Y2, X2)),
    ("coordinates", "left to right", placed(FOUND, W - X2, Y1, W - X1, Y2)),
    ("coordinates", "top to bottom", placed(FOUND, X1, H - Y2, X2, H - Y1)),
    ("coordinates", "their centre", scaled(FOUND, 1, 1, (X2 - X1) / 2, (Y2 - Y1) / 2)),
    ("coordinates", "EXIF", partly_turned()),
    ("classes", "1 too high", relabelled(FOUND, 1, 2, 3, 4, 5, 6)),
    ("classes", "1 later", relabelled(FOUND, 1, 2, 3, 4, 5, 0)),
    ("classes", "1 and 4 have changed places", relabelled(FOUND, 0, 4, 2, 3, 1, 5)),
    ("classes", "number 5 classes", relabelled(FOUND, 3, 0, 2, 5, 1, 4)),
    ("image_ids", "1 earlier", FOUND.replaced(images=(FOUND.images - 1) % IMAGES)),
    ("score_order", "backwards", FOUND.replaced(scores=1 - FOUND.scores)),
    ("no_nms", "near copies", with_copies(FOUND)),
    ("offset", "px in y from", FOUND.adjusted(shift=(0, 40))),
    ("scale", "as wide", FOUND.adjusted(factor=(1.3, 0.8))),
]


@pytest.mark.parametrize(("cause", "words", "broken"), BUGS, ids=[bug[1] for bug in BUGS])
def test_a_bug_is_named_and_undone(cause, words, broken):
    diagnosis = diagnose(TRUTHS, broken)
    first, *others = diagnosis.findings
    assert first.cause == cause and words in first.text
    assert first.ap_after == evaluate(TRUTHS, diagnosis.repaired).ap >= 0.95 * CLEAN
    assert diagnosis.scores == evaluate(TRUTHS, broken)
    assert f"{diagnosis.scores.ap:.3f} to {first.ap_after:.3f}" in first.text
    assert f"{first.ap_after:.3f}" in translate(first.text, "zh")
    assert all(finding.ap_after is None for finding in others)


BOXED = letterboxed(FOUND, 512, 512)


@pytest.mark.parametrize(
    ("causes", "broken"),
    [
        (["coordinates", "classes"], relabelled(BOXED, 3, 0, 2, 5, 1, 4)),
        (["coordinates", "coordinates"], BOXED.replaced(boxes=BOXED.boxes[:, [1, 0, 3, 2]])),
        (["coordinates", "scale"], BOXED.adjusted(factor=1.4)),
        (["coordinates", "no_nms"], with_copies(BOXED)),
        (["image_ids", "coordinates"], BOXED.replaced(images=(BOXED.images + 1) % IMAGES)),
        (["score_order", "coordinates"], BOXED.replaced(scores=-BOXED.scores)),
    ],
)
def test_two_bugs_at_once(causes, broken):
    findings = [finding for finding in diagnose(TRUTHS, broken).findings if finding.ap_after]
    assert sorted(finding.cause for finding in findings) == sorted(causes)
    assert findings[0].ap_after >= 0.95 * CLEAN


@pytest.mark.parametrize("seed", range(12))
def test_a_clean_run_needs_no_repair_however_small_or_loose(seed):
    truths, found = run(seed, jitter=(0.02, 0.1, 0.2)[seed % 3])
    images = (20, 20, 40, IMAGES)[seed % 4]
    diagnosis = diagnose(truths[truths.images < images], found[found.images < images])
    assert diagnosis.repaired is None
    own_faults = {"missed", "wrong_class", "mislocated", "background", "jitter"}
    assert {finding.cause for finding in diagnosis.findings} <= own_faults


def test_plain_arrays_with_text_need_no_image_sizes():
    truths = make_truths(40)
    found, names = make_detections(truths), np.array(["cup", "vase", "bowl"])
    plain = Truths(truths.boxes, names[truths.labels], truths.images.astype(str))
    broken = scaled(found, 0.65, 0.65, 0, 52)
    broken = broken.replaced(labels=names[::-1][found.labels], images=found.images.astype(str))
    frame, classes = diagnose(plain, broken).findings[:2]
    assert "another frame" in frame.text and "bowl and cup" in classes.text
    assert frame.ap_after >= 0.95 * evaluate(truths, found).ap


def test_image_ids_by_position_in_plain_arrays():
    truths = Truths(TRUTHS.boxes, TRUTHS.labels, 1000 + 3 * TRUTHS.images)
    first = diagnose(truths, FOUND).findings[0]
    assert "by position, from 0" in first.text and first.ap_after == pytest.approx(CLEAN)


def test_boxes_that_are_not_in_pixels_are_never_said_to_be():
    truths = TRUTHS[:]
    truths.listing = replace(truths.listing, image_sizes=SIZES * np.nan, in_pixels=False)
    diagnosis = diagnose(truths, FOUND.adjusted(shift=(16, 0)))
    assert "+2.5% of the image" in diagnosis.headline
    assert not any("px" in finding.text for finding in diagnosis.findings)


def test_the_labs_trained_detector():
    from course_code.labs.grid import train_grid
    from course_code.labs.scenes import shape_scenes

    rng = np.random.default_rng(0)
    detector = train_grid(shape_scenes(2000, rng), stride=8, seed=0)
    scenes = shape_scenes(150, rng)
    truths, found = scenes.truths, detector.detect(scenes)
    clean = diagnose(truths, found)
    assert clean.repaired is None and clean.look_first == "wrong_class"
    for cause, broken in [
        ("coordinates", scaled(found, 4 / 3, 4 / 3)),
        ("coordinates", found.replaced(boxes=found.boxes[:, [1, 0, 3, 2]])),
        ("classes", relabelled(found, 1, 2, 0)),
        ("image_ids", found.replaced(images=found.images + 1)),
        ("score_order", found.replaced(scores=1 - found.scores)),
        ("no_nms", with_copies(found)),
    ]:
        first = diagnose(truths, broken).findings[0]
        assert first.cause == cause and first.ap_after >= 0.95 * clean.scores.ap


@pytest.mark.parametrize("kind", placing.KINDS)
def test_every_repair_of_boxes_undoes_what_it_plants(kind):
    bug = kind(*[416.0, 320.0, 5.0, -7.0][: len(fields(kind))])
    broken = bug.plant(TRUTHS, FOUND)
    assert not np.allclose(broken.boxes, FOUND.boxes)
    np.testing.assert_allclose(bug.undo(TRUTHS, broken).boxes, FOUND.boxes, atol=1e-6)
    assert bug.describe(TRUTHS, broken) and bug.advice


def test_a_size_that_is_not_a_usual_one_is_not_rounded_to_one():
    assert Letterbox.fit(TRUTHS, letterboxed(FOUND, 750, 750)).size == pytest.approx(750, abs=2)


def test_the_sample_does_not_grow_with_the_run_and_holds_every_class():
    truths = make_truths(3000, classes=2)
    truths.labels[-1] = 2
    sample = Sample.draw(truths, make_detections(truths))
    assert OBJECTS <= len(sample.truths) < OBJECTS + 4 and len(sample.leaders) <= OBJECTS + 4
    assert 2 in sample.truths.labels


def test_nms_on_a_whole_run_is_nms_on_each_image():
    found = with_copies(make_detections(make_truths(20, paired=0.8), duplicates=0.5, jitter=0.1))
    kept = found[np.sort(nms(found.boxes, found.scores, 0.6, found.images * 9 + found.labels))]
    assert np.array_equal(MissingNms(0.6).undo(TRUTHS, found).boxes, kept.boxes)


@pytest.mark.parametrize(
    ("used", "listed", "text", "rows"),
    [
        (["0", "1"], [1, 2, 3], "1 too low", [0, 1]),
        ([1001, 1003], [1, 2, 3], "1000 too high", [0, 2]),
        ([0, 79], COCO_IDS, "numbered by position, from 0", [0, 79]),
        ([13, 90], range(80), "numbered as in COCO, from 1 to 90 with gaps", [11, 79]),
        (["b", "c"], "abc", "those that stand 1 later in the truth's list", [0, 1]),
    ],
)
def test_renumberings(used, listed, text, rows):
    assert {way.text: way.rows.tolist() for way in renumberings(used, listed)}[text] == rows


@pytest.mark.parametrize("seed", range(3))
def test_a_ratio_is_not_taken_for_a_resize_that_fits_only_the_usual_image_size(seed):
    truths = make_truths(1000, seed=seed)
    truths.listing.image_sizes[::30] = 800, 480
    truths.listing.image_sizes[1::2] = 640, 500
    found = make_detections(truths, jitter=0.15)
    first = diagnose(truths, scaled(found, 1.5, 1.5)).findings[0]
    assert "long side" not in first.text
    assert first.ap_after == pytest.approx(evaluate(truths, found).ap, rel=0.03)
