"""Save a COCO pair in each format, as the formats' own documents describe them."""

import io
import json
from collections import defaultdict
from functools import cache
from pathlib import Path, PurePath

import numpy as np
from PIL import Image

from course_code import evaluate
from course_code.reading import read
from tests.course_code.scenes import twelve

NAMES = ["bowl", "cup", "wine_glass"]


def scene(seed=0, images=8):
    """Whole-pixel objects in images of several sizes, and a fair detector. One image is empty."""
    rng = np.random.default_rng(seed)
    truth = {"images": [], "annotations": []}
    truth["categories"] = [{"id": 1 + k, "name": name} for k, name in enumerate(NAMES)]
    results = []
    for image in range(1, images + 1):
        size = rng.integers(200, 400, 2)
        entry = {"id": image, "file_name": f"shot_{image}.jpg"}
        truth["images"].append(entry | {"width": int(size[0]), "height": int(size[1])})
        for k in range(5):
            sides = rng.integers(12, 150, 2)
            box = np.hstack([rng.integers(0, size - sides), sides])
            record = {"image_id": image, "category_id": int(rng.integers(1, 4))}
            if image != 3 and k < 4:
                truth["annotations"].append(record | {"bbox": box.tolist()})
            found = box + rng.normal(0, 0.05, 4) * np.tile(sides, 2)
            results.append(record | {"bbox": found.round(3).tolist(), "score": rng.random()})
    return truth, results


def scores_of(truth, results, **options):
    files = read(truth, results, **options)
    return twelve(evaluate(files.truths, files.detections))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@cache
def photo(width, height, orientation=1, kind="JPEG"):
    exif, stream = Image.Exif(), io.BytesIO()
    exif[274] = orientation
    stored = (height, width) if orientation > 4 else (width, height)
    Image.new("L", stored).save(stream, kind, **({"exif": exif} if orientation > 1 else {}))
    return stream.getvalue()


def as_coco(folder, truth, results):
    return write(folder / "truth.json", truth), write(folder / "results.json", results)


def as_yolo(folder, truth, results, photos="images/val", labels="labels/val"):
    images = {image["id"]: image for image in truth["images"]}
    number = {category["id"]: k for k, category in enumerate(truth["categories"])}
    for image in images.values() if photos else []:
        write(folder / photos / image["file_name"], photo(image["width"], image["height"]))
    for records, into in ((truth["annotations"], labels), (results, "run")):
        files = defaultdict(str)
        for record in records:
            image, (x, y, w, h) = images[record["image_id"]], record["bbox"]
            box = np.array([x + w / 2, y + h / 2, w, h]) / ([image["width"], image["height"]] * 2)
            score = [record["score"]] if "score" in record else []
            numbers = [number[record["category_id"]], *box.tolist(), *score]
            files[PurePath(image["file_name"]).stem] += " ".join(map(str, numbers)) + "\n"
        for name, text in files.items():
            write(folder / into / f"{name}.txt", text)
    names = json.dumps([category["name"] for category in truth["categories"]])
    return write(folder / "data.yaml", f"val: images/val\nnames: {names}\n"), folder / "run"


def as_voc(folder, truth, results):
    stems = {image["id"]: PurePath(image["file_name"]).stem for image in truth["images"]}
    names = {category["id"]: category["name"] for category in truth["categories"]}
    objects, lines = defaultdict(str), defaultdict(str)
    for record in truth["annotations"]:
        x, y, w, h = record["bbox"]
        objects[record["image_id"]] += (
            f"<object>\n<name>{names[record['category_id']]}</name>\n"
            f"<difficult>{record.get('ignore', 0)}</difficult>\n<bndbox><xmin>{x + 1}</xmin>"
            f"<ymin>{y + 1}</ymin><xmax>{x + w}</xmax><ymax>{y + h}</ymax></bndbox>\n</object>\n"
        )
    for image in truth["images"]:
        size = f"<size><width>{image['width']}</width><height>{image['height']}</height></size>"
        head = f"<annotation>\n<filename>{image['file_name']}</filename>\n{size}\n"
        path = folder / "Annotations" / f"{stems[image['id']]}.xml"
        write(path, f"{head}{objects[image['id']]}</annotation>\n")
    for record in results:
        x, y, w, h = record["bbox"]
        line = f"{stems[record['image_id']]} {record['score']} {x + 1} {y + 1} {x + w} {y + h}\n"
        lines[names[record["category_id"]]] += line
    for name, text in lines.items():
        write(folder / "kit" / f"comp4_det_test_{name}.txt", text)
    return folder / "Annotations", folder / "kit"


def edit(path: Path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
