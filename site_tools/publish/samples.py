"""The samples of the diagnose page: the lab's detector, as it is and with a bug planted."""

import base64
import io
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..cache import remember

if TYPE_CHECKING:
    from course_code.labs.grid import GridDetector
    from course_code.labs.scenes import Pixels, Scenes

_ENLARGED = 5  # so that the objects fall into all three of COCO's sizes


def write_samples(folder: Path) -> None:
    """One file, so that a sample takes one request: the texts of the COCO files, and the photos."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "samples.json").write_text(remember(["samples"], lambda: json.dumps(_samples())))


def labs_detector() -> tuple["GridDetector", "Scenes"]:
    """The steps of the lab on reading errors, whose trained model is thus found in the cache."""
    import numpy as np  # most builds find the samples in the cache, and import none of this

    from course_code.labs import grid
    from course_code.labs.scenes import shape_scenes

    from ..check.training import train_once

    train_once()
    rng = np.random.default_rng(0)
    train, held_out = shape_scenes(2000, rng), shape_scenes(400, rng)
    return grid.train_grid(train, stride=4, seed=0), held_out[:200]


def _samples() -> dict[str, Any]:
    import numpy as np

    from course_code import convert
    from course_code.labs.scenes import SHAPES

    detector, scenes = labs_detector()
    truths, found = scenes.truths, detector.detect(scenes, nms_threshold=0.5)
    names, side = [f"scene-{k:03}.png" for k in range(len(scenes))], scenes.side * _ENLARGED

    def records(table: Any, scale: int, **more: Any) -> list[dict[str, Any]]:
        boxes = (convert(table.boxes, "xyxy", "xywh") * scale).round(2)
        columns = {"image_id": table.images, "category_id": table.labels, "bbox": boxes} | more
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    truth = {
        "images": [
            {"id": k, "file_name": name, "width": side, "height": side}
            for k, name in enumerate(names)
        ],
        "categories": [{"id": k, "name": name} for k, name in enumerate(SHAPES)],
        "annotations": records(truths, _ENLARGED, id=np.arange(1, len(truths) + 1)),
    }
    scores = found.scores.round(4)
    alphabetical = np.array([sorted(SHAPES).index(name) for name in SHAPES])[found.labels]
    results = {
        "healthy": records(found, _ENLARGED, score=scores),
        "coordinates": records(found, 1, score=scores),  # left in the pixels of the network's input
        "classes": records(found, _ENLARGED, score=scores, category_id=alphabetical),
    }
    return {
        "truth": json.dumps(truth),
        "results": {name: json.dumps(each) for name, each in results.items()},
        "photos": dict(zip(names, map(_png, scenes.pixels), strict=True)),
    }


def _png(pixels: "Pixels") -> str:
    """In base64. The photo is not enlarged: the report fits it to the size that the truth gives."""
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray((pixels[..., 0].clip(0, 1) * 255).astype("uint8")).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
