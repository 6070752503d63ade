"""Lists of dicts, as torchvision and torchmetrics use them."""

import numpy as np
import pytest
from pytest import approx

from course_code import evaluate
from course_code.dicts import from_dicts
from tests.course_code.saving import as_coco, scene, scores_of
from tests.course_code.scenes import twelve


def by_image(records, **keys):
    groups = [[r for r in records if r["image_id"] == image] for image in range(1, 9)]
    return [{new: np.array([r[old] for r in rs]) for new, old in keys.items()} for rs in groups]


def test_dicts_score_as_the_files_do(tmp_path):
    truth, results = scene()
    for k, record in enumerate(truth["annotations"]):
        record |= {"iscrowd": int(k % 7 == 0), "area": record["bbox"][2] * record["bbox"][3] / 3}
    keys = {"boxes": "bbox", "labels": "category_id"}
    targets = by_image(truth["annotations"], **keys, iscrowd="iscrowd", area="area")
    tables = from_dicts(targets, by_image(results, **keys, scores="score"), box_format="xywh")
    assert twelve(evaluate(*tables)) == approx(scores_of(*as_coco(tmp_path, truth, results)))


TARGET = {"boxes": [[0, 0, 9, 9]], "labels": [1]}
FOUND = TARGET | {"scores": [0.5]}


@pytest.mark.parametrize(
    ("targets", "predictions", "says"),
    [
        ([FOUND], [TARGET], r"predictions\[0\]: .*targets first"),
        ([TARGET, TARGET], [FOUND], "2 targets and 1 predictions"),
        ([TARGET, TARGET | {"labels": [1, 2]}], [FOUND] * 2, r"targets\[1\]: labels"),
        (TARGET, FOUND, r"targets\[0\]: expected a dict"),
    ],
)
def test_a_mistake_names_the_image(targets, predictions, says):
    with pytest.raises(ValueError, match=says):
        from_dicts(targets, predictions)
