"""Tables from lists with a dict for each image, as torchvision and torchmetrics use them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boxes import BoxFormat
from .tables import Detections, Truths


def from_dicts(
    targets: Iterable[Mapping[str, Any]],
    predictions: Iterable[Mapping[str, Any]],
    *,
    box_format: BoxFormat = "xyxy",
) -> tuple[Truths, Detections]:
    """Both lists have a dict for each image, in the same order. An image's id is its position.

    A target has `boxes` and `labels`, and may have `iscrowd` and `area`. A prediction has `boxes`,
    `labels` and `scores`. The values may be lists, arrays or tensors on any device.

    >>> target = {"boxes": [[0, 0, 9, 9]], "labels": [1]}
    >>> from_dicts([target], [target | {"scores": [0.8]}])
    (<Truths: 1 boxes>, <Detections: 1 boxes>)
    """
    truths, detections = [], []
    for image, target in enumerate(targets):
        try:
            boxes, labels = _columns(target, "boxes", "labels")
            crowd = _array(target["iscrowd"]) if "iscrowd" in target else False
            table = Truths(boxes, labels, image, crowd=crowd, box_format=box_format)
            if "area" in target:  # torchmetrics takes an area of 0 for none
                areas = _array(target["area"])
                table.areas = np.where(areas > 0, areas, table.areas)
        except ValueError as error:
            raise ValueError(f"targets[{image}]: {error}") from None
        truths.append(table)
    for image, prediction in enumerate(predictions):
        try:
            boxes, labels, scores = _columns(prediction, "boxes", "labels", "scores")
            detections.append(Detections(boxes, scores, labels, image, box_format=box_format))
        except ValueError as error:
            raise ValueError(f"predictions[{image}]: {error}") from None
    if len(truths) != len(detections) or not truths:
        raise ValueError(
            "expected a target and a prediction for each of one or more images, "
            f"got {len(truths)} targets and {len(detections)} predictions"
        )
    return Truths.join(truths), Detections.join(detections)


def _columns(entry: Mapping[str, Any], *keys: str) -> list[NDArray[Any]]:
    if not isinstance(entry, Mapping) or not all(key in entry for key in keys):
        raise ValueError(f"expected a dict with {', '.join(keys)}; give the targets first")
    columns = [_array(entry[key]) for key in keys]
    return [column if column.size else column.ravel() for column in columns]


def _array(values: Any) -> NDArray[Any]:
    """`tolist` also works for a tensor that is on a GPU, has a gradient, or is of bfloat16."""
    return np.asarray(values.tolist() if hasattr(values, "tolist") else values)
