"""YOLO data sets as Ultralytics, Roboflow and CVAT lay them out."""

import shutil
from pathlib import Path

import pytest
from pytest import approx

from course_code.coco import write_results
from course_code.files import disk
from course_code.reading import read
from tests.course_code.saving import as_coco, as_yolo, edit, photo, scene, scores_of, write

WRITTEN = Path(__file__).parent / "ultralytics"
NAMES = "names: [bowl, cup, wine_glass]\n"


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return approx(scores_of(*as_coco(tmp_path_factory.mktemp("coco"), *scene())))


@pytest.fixture
def paths(tmp_path):
    return as_yolo(tmp_path, *scene())


@pytest.mark.parametrize("run", ["8.3.0", "8.3.100", "8.4.190", "8.4.190/labels"])
def test_what_ultralytics_wrote_is_read_as_it_is(run):
    as_json = scores_of(WRITTEN / "instances_val.json", WRITTEN / "8.3.100/predictions.json")
    assert scores_of(WRITTEN / "data.yaml", WRITTEN / run) == approx(as_json)
    assert as_json[1] == approx(0.86537, abs=0.01)  # its own mAP50, which is by trapezoids
    assert read(WRITTEN, WRITTEN / run).notes == []


def listed(folder):
    return "".join(f"{folder}/shot_{k}.jpg\n" for k in range(1, 9))


LAYOUTS = {  # data.yaml, the folders of photos and of labels, and a list of images
    "Roboflow": ("val: ../valid/images\nnc: 3\n", "valid/images", "valid/labels", ""),
    "another machine": ("path: /content/set\nval: images/val\n", "images/val", "labels/val", ""),
    "Windows": ("val: D:\\set\\val\\images\n", "val/images", "val/labels", ""),
    "a list of folders": ("val:\n- images/b\n- ./images/b\ntest:\n", "images/b", "labels/b", ""),
    "one split copied": ("val: /gone/valid/images\n", "images", "labels", ""),
    "a list left behind": ("val: val.txt\n", "images/val", "labels/val", ""),
    "subfolders": ("val: images\n", "images/day/2", "labels/day/2", ""),
    "labels beside photos": ("val: all\n", "all", "all", ""),
    "CVAT": ("path: .\nTrain: l.txt", "images/Train", "labels/Train", listed("data/images/Train")),
    "a list of photos": ("val: l.txt\n", "images/val", "labels/val", listed("./images/val")),
}  # fmt: skip


@pytest.mark.parametrize("with_photos", [True, False])
@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name, with_photos, expected, tmp_path):
    config, photos, labels, images = LAYOUTS[name]
    truth, run = as_yolo(tmp_path, *scene(), photos if with_photos else None, labels)
    write(truth, NAMES + config)
    write(tmp_path / "l.txt", images)
    files = read(truth, run)
    assert len(files.image_ids) == 8 and files.listing.in_pixels == with_photos
    if with_photos:
        assert scores_of(truth, run) == expected and files.photos[0].endswith("shot_1.jpg")
    else:
        assert scores_of(truth, run)[:6] == approx([*expected.expected[:3], -1, -1, -1])
        assert "photos of 8 of 8" in files.notes[-1]


def test_what_needs_the_photos_says_so_and_takes_their_folder(paths, expected, tmp_path):
    files = read(*paths)
    pixels = tmp_path / "pixels.json"
    write_results(pixels, files.detections, files.listing)
    (tmp_path / "images").rename(tmp_path / "elsewhere")
    with pytest.raises(ValueError, match=r"photos of 7 of 7.*--images"):
        read(paths[0], pixels)
    with pytest.raises(ValueError, match="without the photos"):
        write_results(pixels, files.detections, read(*paths).listing)
    assert scores_of(paths[0], pixels, images=tmp_path / "elsewhere") == expected


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_sizes_follow_the_exif_tag(orientation, kind, paths, tmp_path):
    (tmp_path / "images/val/shot_1.jpg").unlink()
    write(tmp_path / f"images/val/shot_1.{kind}", photo(40, 30, orientation, kind))
    assert read(*paths).listing.image_sizes[0].tolist() == [40, 30]


def test_the_split_is_the_one_that_the_results_are_of(paths, expected, tmp_path):
    write(tmp_path / "images/other/a.jpg", photo(9, 9))
    write(tmp_path / "labels/other/a.txt", "0 .5 .5 .2 .2")
    write(paths[0], f"val: images/other\ntest: images/val\n{NAMES}")
    assert scores_of(*paths) == expected and "'test'" in read(*paths).notes[0]
    with pytest.raises(ValueError, match="another split"):
        read(*paths, split="val")
    with pytest.raises(ValueError, match="no split 'dev'"):
        read(*paths, split="dev")


@pytest.mark.parametrize("config", ["val: images/val\ntest: {}", "test: images/val\nval: {}"])
def test_the_boxes_decide_between_splits_with_the_same_names(config, paths, expected, tmp_path):
    as_yolo(tmp_path / "other", *scene(seed=1))
    write(paths[0], NAMES + config.format("other/images/val"))
    assert scores_of(*paths) == expected and "same names" in read(*paths).notes[0]


def test_labels_without_a_photo_count_only_if_the_model_saw_such_images(paths, expected, tmp_path):
    write(tmp_path / "labels/val/deleted.txt", "0 .5 .5 .2 .2")
    write(tmp_path / "labels/val/classes.txt", "bowl\ncup\nwine_glass")
    write(tmp_path / "labels/val/._shot_1.txt", b"\0\5\26\7")
    assert scores_of(*paths) == expected and "'deleted.txt'" in read(*paths).notes[0]
    write(tmp_path / "images/val/deleted.jpg", b"")
    assert scores_of(*paths) == expected and "'deleted.jpg'" in read(*paths).notes[0]
    (tmp_path / "images/val/deleted.jpg").unlink()
    (tmp_path / "labels/val/deleted.txt").unlink()
    (tmp_path / "images/val/shot_1.jpg").unlink()
    assert scores_of(*paths)[:3] == approx(expected.expected[:3])


def rewrite(folder, change):
    for path in folder.iterdir():
        rows = [list(map(float, line.split())) for line in path.read_text().splitlines()]
        write(
            path,
            "".join(" ".join(map(str, change(k, *row))) + "\r\n\r\n" for k, row in enumerate(rows)),
        )


def test_polygons_among_boxes(paths, expected, tmp_path):
    def diamond(row, label, x, y, w, h, *score):
        points = x - w / 2, y, x, y - h / 2, x + w / 2, y, x, y + h / 2
        return label, *(points if row % 2 else (x, y, w, h)), *score

    rewrite(tmp_path / "labels/val", diamond)
    rewrite(paths[1], diamond)
    assert scores_of(*paths) == expected


def test_keypoints_are_not_taken_for_a_polygon(paths, expected, tmp_path):
    for folder in (tmp_path / "labels/val", paths[1]):
        rewrite(folder, lambda _, *row: (*row[:5], 0.1, 0.2, 2, 0.9, 0.8, 1, *row[5:]))
    with pytest.raises(ValueError, match=r"keypoints.*kpt_shape"):
        read(as_coco(tmp_path, *scene())[0], paths[1])
    edit(paths[0], "names", "kpt_shape: [2, 3]\nnames")
    assert scores_of(*paths) == expected


@pytest.mark.parametrize("name", ["xyxy-fraction", "xywh-fraction"])
def test_results_in_another_format_are_refused_with_its_name(name, paths, expected):
    def change(_, label, x, y, w, h, score):
        last = (x + w / 2, y + h / 2) if name == "xyxy-fraction" else (w, h)
        return label, x - w / 2, y - h / 2, *last, score

    rewrite(paths[1], change)
    with pytest.raises(ValueError, match=f"--results-format {name}"):
        read(*paths)
    assert scores_of(*paths, results_format=name) == expected


@pytest.mark.parametrize("kept", [5, 6])
def test_a_trackers_ids_are_not_taken_for_confidences(kept, paths):
    rewrite(paths[1], lambda k, *row: (*row[:kept], k + 1))
    with pytest.raises(ValueError, match="tracker's id"):
        read(*paths)


def test_a_repeated_label_counts_once_as_in_ultralytics(paths, expected, tmp_path):
    path = tmp_path / "labels/val/shot_2.txt"
    write(path, path.read_text() * 2)
    assert scores_of(*paths) == expected and "(4)" in read(*paths).notes[0]
    write(path, path.read_text() + "0 .5 .5 -.1 .1")
    with pytest.raises(ValueError, match="line 9 has a negative size"):
        read(*paths)


def test_a_path_may_start_from_the_working_directory(paths, expected, tmp_path, monkeypatch):
    config = write(
        tmp_path / "my/settings/a.yaml", f"path: {tmp_path.name}\nval: images/val\n{NAMES}"
    )
    monkeypatch.chdir(tmp_path.parent)
    assert scores_of(config, paths[1]) == expected


def test_an_added_empty_image_needs_no_photo_beside_results_in_pixels(paths, expected, tmp_path):
    (tmp_path / "images/val/shot_3.jpg").unlink()
    results = [each | {"image_id": f"shot_{each['image_id']}"} for each in scene()[1]]
    assert (
        scores_of(paths[0], write(tmp_path / "a.json", results), add_empty_images=True) == expected
    )


@pytest.mark.parametrize("photos", ["images/val", None])
def test_two_runs_in_one_folder_are_refused(photos, tmp_path):
    truth, run = as_yolo(tmp_path, *scene(), photos)
    for name in ("val", "val2"):
        shutil.copytree(run, tmp_path / "runs" / name)
    with pytest.raises(ValueError, match=r"'val/shot_1', 'val2/shot_1'.*one run"):
        read(truth, tmp_path / "runs")


def test_a_data_yaml_given_as_results(paths):
    with pytest.raises(ValueError, match="swapped"):
        read(*reversed(paths))


def test_a_confidence_before_the_box_is_noticed(paths):
    rewrite(paths[1], lambda _, *row: (row[0], row[5], *row[1:5]))
    with pytest.raises(ValueError, match="confidence second"):
        read(*paths)


@pytest.mark.parametrize(
    ("folder", "line", "says"),
    [
        ("labels/val", "0,0.5,0.5,0.1,0.1", "no YOLO label"),
        ("labels/val", "0 0.5 0.5 0.1", "no YOLO label"),
        ("labels/val", "0.5 0.5 0.5 0.1 0.1", "no YOLO label"),
        ("labels/val", "0 0.5 0.5 0.1 0.1 0.9", "six numbers"),
        ("labels/val", "0 50 50 10 10", "not on 0-1"),
        ("labels/val", "0 0.5 0.5 -0.1 0.1", "negative size"),
        ("labels/val", "0 nan 0.5 0.1 0.1", "NaN"),
        ("labels/val", "3 0.5 0.5 0.1 0.1", "The truth lists 0, 1, 2"),
        ("run", "0 0.5 0.5 0.1 0.1", "save_conf=True"),
        ("run", "0 0.5 0.5 0.1 0.1 0.9 17", "no YOLO detection"),
        ("run", "0 0.5 0.5 0.1 0.1 nan", "NaN"),
    ],
)
def test_a_bad_line_is_refused_with_file_and_line(folder, line, says, paths, tmp_path):
    path = tmp_path / folder / "shot_2.txt"
    write(path, f"{path.read_text().splitlines()[0]}\n\n{line}\n")
    with pytest.raises(ValueError, match=rf"shot_2\.txt, line 3.*{says}"):
        read(*paths)


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("val: images/val\nnames: [a, b\nnc: 2", "line 3: broken YAML"),
        ("", "names no images"),
        ("val: images/val", "names no classes"),
        ("val: images/val\nnames: {1: a, 2: b}", "from 0 to 1"),
        (f"val: images/gone\n{NAMES}", "'images/gone', where no label files"),
        (f"val: [images/val, images/gone]\n{NAMES}", "'images/gone', where no label files"),
        ("#" * (10**6 + 1), "limit is 1 MB"),
    ],
    ids=range(7),
)
def test_a_bad_data_yaml(config, says, paths):
    with pytest.raises(ValueError, match=says):
        read(write(paths[0], config), paths[1])


def test_yaml_is_only_text(paths, tmp_path):
    made = tmp_path / "made"
    tag = f"download: !!python/object/apply:os.mkdir ['{made}']"
    write(paths[0], f"val: images/val\n{tag}\nnames:\n  1: 007\n  0: no\n  2: 酒杯")
    assert read(*paths).class_names == ["no", "007", "酒杯"] and not made.exists()


def test_an_empty_run_has_no_detections_but_another_folder_is_refused(paths, tmp_path):
    shutil.rmtree(paths[1])
    paths[1].mkdir()
    assert scores_of(*paths)[0] == 0 and "no detections" in read(*paths).notes[0]
    with pytest.raises(ValueError, match="has no results"):
        read(paths[0], tmp_path / "images")


def test_limits_hold_for_folders(paths, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(disk, "FILE_LIMIT", 5)
        with pytest.raises(ValueError, match="more than 5 files"):
            read(*paths)
    for path in list(paths[1].iterdir())[:2]:
        with path.open("wb") as sparse:
            sparse.truncate(disk.SIZE_LIMIT // 2)
    with pytest.raises(ValueError, match="limit is 4 GB"):
        read(*paths)
    shutil.rmtree(paths[1])
