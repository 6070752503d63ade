"""Time reading a YOLO and a VOC folder beside hotcoco: `python -m benchmarks.folders`.

hotcoco writes both from the standard workload. Each figure is the best CPU time of three tries.
"""

import io
import tempfile
from functools import partial
from pathlib import Path

import hotcoco
from PIL import Image

from course_code.reading import read

from .functions import milliseconds
from .workloads import files

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        yolo, voc, nothing = Path(name, "yolo"), Path(name, "voc"), Path(name, "results.json")
        nothing.write_text("[]")
        truth = hotcoco.COCO(str(files("standard")[0]))
        truth.to_voc(str(voc))
        truth.to_yolo(str(yolo / "labels"))
        Image.new("RGB", (640, 480)).save(photo := io.BytesIO(), "jpeg")
        (yolo / "images").mkdir()
        for label in (yolo / "labels").glob("*.txt"):
            (yolo / "images" / f"{label.stem}.jpg").write_bytes(photo.getvalue())
        names = (yolo / "labels" / "data.yaml").read_text()
        (yolo / "data.yaml").write_text(f"val: images\n{names}")

        from_yolo = partial(hotcoco.COCO.from_yolo, str(yolo / "labels"), str(yolo / "images"))
        for kind, path, theirs in (
            ("YOLO", yolo / "data.yaml", from_yolo),
            ("VOC", voc, partial(hotcoco.COCO.from_voc, str(voc))),
        ):
            ours = milliseconds(partial(read, path, nothing))
            print(f"{kind:<6}{ours:9.1f} ms{milliseconds(theirs):9.1f} ms  hotcoco")
