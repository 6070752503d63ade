import numpy as np
import pytest

from course_code import Detections, Truths, detr_cost, evaluate, nms, shifted_iou
from tests.course_code.scenes import random_coco, tables

BOXES = [[0, 0, 10, 10], [20, 0, 24, 6]]


def test_choosing_rows_keeps_the_columns_together():
    truths = Truths(BOXES, ["a", "b"], [7, 8], crowd=[0, 1], areas=[5, 6])
    for rows in (1, -1, [1], slice(1, None), np.array([False, True])):
        part = truths[rows]
        columns = [part.boxes, part.labels, part.images, part.crowd, part.areas, part.box_areas]
        assert [c.tolist() for c in columns] == [[BOXES[1]], ["b"], [8], [True], [6], [24]]
    assert repr(truths) == "<Truths: 2 boxes>"


def test_defaults():
    truths, found = Truths(BOXES), Detections(BOXES, 0.5)
    assert (truths.areas.tolist(), truths.crowd.tolist()) == ([100, 24], [False, False])
    for table in (truths, found):
        assert table.labels.tolist() == table.images.tolist() == [0, 0]


def test_adjusted_leaves_the_original_alone():
    found = Detections(BOXES, 0.5)
    moved = found.adjusted(shift=(1, -2), factor=(2, 0.5))
    assert moved.boxes.tolist() == [[-4, 0.5, 16, 5.5], [19, -0.5, 27, 2.5]]
    assert found.adjusted(factor=(2, 3)).box_areas.tolist() == [600, 144]
    assert found.adjusted().boxes.tolist() == found.boxes.tolist() == BOXES


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: Truths([[0, 0, 1, 1], [5, 5, 1, 1]]), "^truths, row 1: .* inverted"),
        (lambda: Detections([[0, 0, -1, 1]], 1, box_format="xywh"), "^detections, row 0: .* xywh"),
        (lambda: Truths(BOXES, labels=[1, 2, 3]), "^labels: expected 2 values"),
        (lambda: Truths(BOXES, images=[1]), "^images: expected 2 values"),
        (lambda: Truths(BOXES, crowd=[1]), "^crowd: expected 2 values"),
        (lambda: Truths(BOXES, areas=[0, -1]), "^areas, row 1: -1.0 is negative"),
        (lambda: Truths(BOXES, labels=[1, float("nan")]), "^labels, row 1"),
        (lambda: Detections(BOXES, [0.5, float("nan")]), "^scores, row 1"),
        (lambda: Detections(BOXES, 1).adjusted(factor=0), "^factor, row 0: .* not positive"),
        (lambda: Detections(BOXES, 1).adjusted(shift=(1, 2, 3)), "^shift: expected 2"),
        (lambda: evaluate(Truths(BOXES, "1"), Detections(BOXES, 1, 1)), "^labels: text on one"),
        (lambda: evaluate(Truths(BOXES), Detections(BOXES, 1, 0, "a")), "^images: text on one"),
        (lambda: evaluate(Truths(BOXES, [1, None]), Detections(BOXES, 1)), "^labels: expected all"),
    ],
)
def test_bad_input_is_named(make, says):
    with pytest.raises(ValueError, match=says):
        make()


def test_swapped_tables_are_refused():
    truths, found = Truths(BOXES), Detections(BOXES, 1)
    for pair in ((found, truths), (truths, truths), (found, found)):
        with pytest.raises(TypeError, match="Truths first"):
            evaluate(*pair)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("crowd", lambda bad: Truths(BOXES, crowd=bad)),
        ("areas", lambda bad: Truths(BOXES, areas=bad)),
        ("scores", lambda bad: Detections(BOXES, bad)),
        ("scores", lambda bad: nms(BOXES, bad, 0.5)),
        ("thresholds", lambda bad: evaluate(Truths(BOXES), Detections(BOXES, 1), bad)),
        ("labels", lambda bad: detr_cost([[1, 0]], BOXES[0], bad, BOXES)),
        ("truth_boxes", lambda bad: detr_cost([[1, 0]], BOXES[0], 0, bad)),
        ("shift", lambda bad: Detections(BOXES, 1).adjusted(shift=bad)),
        ("factor", lambda bad: Detections(BOXES, 1).adjusted(factor=bad)),
        ("side", lambda bad: shifted_iou(bad, 1)),
    ],
)
def test_text_where_numbers_are_due_names_the_argument(name, call):
    with pytest.raises(ValueError, match=f"^{name}, row 1: expected numbers"):
        call([1, "cup"])
    with pytest.raises(ValueError, match=f"^{name}: expected numbers"):
        call("cup")


def test_too_many_values_are_named():
    with pytest.raises(ValueError, match=r"^areas: expected 2 values"):
        Truths(BOXES, areas=[1, 2, 3])
    with pytest.raises(ValueError, match=r"^factor: expected 2 values"):
        Detections(BOXES, 1).adjusted(factor=[1, 2, 3])


@pytest.mark.parametrize("how", ["assigned", "in place"])
def test_changed_boxes_score_as_tables_made_from_them(how):
    truths, found = tables(*random_coco(1, 30))
    fresh = (
        Truths(
            truths.boxes * 2,
            truths.labels,
            truths.images,
            crowd=truths.crowd,
            areas=truths.areas * 4,
        ),
        Detections(found.boxes * 2, found.scores, found.labels, found.images, allow_inverted=True),
    )
    for table in (truths, found):
        if how == "assigned":
            table.boxes *= 2
        else:
            table.boxes[:] = table.boxes * 2
    assert truths.areas == pytest.approx(fresh[0].areas)
    assert evaluate(truths, found).ap == pytest.approx(evaluate(*fresh).ap)


def test_a_table_shares_nothing_with_its_source_or_its_parts():
    boxes, scores, labels = (
        np.array(BOXES, dtype=float),
        np.full(len(BOXES), 0.5),
        np.zeros(len(BOXES)),
    )
    found = Detections(boxes, scores, labels)
    for other in (found[:], found.adjusted(1), found.replaced(images=3), Detections.join([found])):
        other.boxes[:], other.scores[:], other.labels[:] = 0, 0, 9
    boxes[:], scores[:], labels[:] = 0, 0, 9
    assert (found.boxes.tolist(), set(found.scores), set(found.labels)) == (BOXES, {0.5}, {0})


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda d: setattr(d, "scores", [0.5] * 9), "^scores: expected"),
        (lambda d: setattr(d, "boxes", d.boxes[:1]), "^boxes: expected"),
        (lambda d: setattr(d, "boxes", d.boxes * np.nan), "not finite"),
        (lambda d: d.replaced(score=1), "no column 'score'"),
        (lambda d: Detections.join([d, d.replaced(labels="cup")]), "^labels: text in one"),
        (lambda d: Detections.join([d, Truths(BOXES)]), "^tables"),
    ],
)
def test_a_bad_new_column_is_refused(change, says):
    with pytest.raises(ValueError, match=says):
        change(Detections(BOXES, 0.5))


def test_tables_cut_by_image_join_to_the_same_scores():
    whole = tables(*random_coco(4, 20))
    joined = [type(t).join([t[t.images == i] for i in range(50)]) for t in whole]
    assert evaluate(*joined) == evaluate(*whole)
