"""PASCAL VOC's folders."""

import pytest
from pytest import approx

from course_code import iou
from course_code.reading import read
from tests.course_code.saving import as_coco, as_voc, as_yolo, edit, scene, scores_of, write


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return approx(scores_of(*as_coco(tmp_path_factory.mktemp("coco"), *scene())))


@pytest.fixture
def paths(tmp_path):
    return as_voc(tmp_path, *scene())


def box(*corners):
    tags = zip(("xmin", "ymin", "xmax", "ymax"), corners, strict=True)
    return f"<bndbox>{''.join(f'<{tag}>{value}</{tag}>' for tag, value in tags)}</bndbox>"


def test_a_box_holds_its_first_and_last_pixel_and_parts_are_no_objects(tmp_path):
    part = f"<part><name>hand</name>{box(2, 2, 3, 3)}</part>"
    person = f"<object>{part}<name>person</name>{box(1, 1, 10, 10)}</object>"
    write(tmp_path / "truth/a.xml", f"<annotation>{person}</annotation>")
    write(tmp_path / "kit/person.txt", "a 0.9 10 1 19 10")
    files = read(tmp_path / "truth", tmp_path / "kit")
    assert files.truths.boxes.tolist() == [[0, 0, 10, 10]] and files.class_names == ["person"]
    assert iou(files.truths.boxes[0], files.detections.boxes[0]) == approx(10 / 190)
    plain = read(tmp_path / "truth", tmp_path / "kit", truth_format="xyxy")
    assert plain.truths.boxes.tolist() == [[1, 1, 10, 10]]


HARMLESS = {
    "a declaration": ("<annotation>", '\ufeff<?xml version="1.0" encoding="GBK"?><annotation>'),
    "a blank line first": ("<annotation>", '\n<?xml version="1.0"?><annotation verified="yes">'),
    "a stale file name": ("shot_1.jpg", "shot_2.jpg"),
    "no flag": ("<difficult>0</difficult>", ""),
    "spaces": ("<name>", "<name>\n  "),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_ordinary_files(name, paths, expected):
    edit(paths[0] / "shot_1.xml", *HARMLESS[name])
    assert scores_of(*paths) == expected


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("</name>", "</nam>", ", line 5: broken XML"),
        ("<xmax>", "<xmax>a", ", line 4: an object needs"),
        ("<xmin>", "<xmin>9", ", line 4 has a negative size"),
        ("<difficult>0", "<difficult>2", ", line 4: <difficult>"),
        ("annotation>", "annotations>", " is no VOC file"),
        ("<annotation>", '<!DOCTYPE a [<!ENTITY e "cup">]><annotation>', " declares XML entities"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_line(old, new, says, paths):
    edit(paths[0] / "shot_2.xml", old, new)
    with pytest.raises(ValueError, match=rf"shot_2\.xml{says}"):
        read(*paths)


@pytest.mark.parametrize("line", ["shot_1 0.5 10 10 20", "shot_1 0,5 10 10 20 20"])
def test_a_bad_result_is_refused_by_name_and_line(line, paths):
    write(paths[1] / "comp4_det_test_cup.txt", f"shot_1 0.5 10 10 20 20\n{line}")
    with pytest.raises(ValueError, match=r"cup\.txt, line 2: .* no VOC detection"):
        read(*paths)


def test_one_folder_may_hold_several_splits(paths, expected, tmp_path):
    write(paths[0] / "trained_on.xml", (paths[0] / "shot_1.xml").read_text())
    tested = "".join(f"shot_{k}\n" for k in range(1, 9))
    for name, text in {
        "train": "trained_on",
        "val": tested,
        "trainval": tested + "trained_on",
    }.items():
        write(tmp_path / f"ImageSets/Main/{name}.txt", text)
    assert scores_of(tmp_path, paths[1]) == expected and "'val'" in read(*paths).notes[0]
    assert len(read(*paths, split="trainval").image_ids) == 9


def test_a_class_without_objects_is_added_but_a_renamed_one_is_refused(paths, expected):
    write(paths[1] / "comp4_det_test_sofa.txt", "shot_1 0.9 5 5 60 60")
    assert scores_of(*paths) == expected and "'sofa'" in read(*paths).notes[0]
    (paths[1] / "comp4_det_test_cup.txt").rename(paths[1] / "comp4_det_test_mug.txt")
    with pytest.raises(ValueError, match="unknown class: 'mug'"):
        read(*paths)


def test_two_runs_in_one_folder_are_refused(paths):
    write(paths[1] / "comp3_det_val_cup.txt", "shot_1 0.9 5 5 60 60")
    with pytest.raises(ValueError, match="hold the same class"):
        read(*paths)


def test_classes_txt_gives_the_order_of_numbered_classes(paths, expected, tmp_path):
    truth, results = scene()
    truth["categories"].reverse()
    run = as_yolo(tmp_path, truth, results)[1]
    write(paths[0] / "classes.txt", "wine_glass\ncup\nbowl\n")
    assert scores_of(paths[0], run) == expected


def test_each_split_may_have_a_folder(paths, expected, tmp_path):
    write(tmp_path / "set/train/trained_on.xml", (paths[0] / "shot_1.xml").read_text())
    paths[0].rename(tmp_path / "set/valid")
    assert scores_of(tmp_path / "set", paths[1]) == expected
    assert scores_of(tmp_path / "set", paths[1], split="valid") == expected
    write(paths[1] / "comp4_det_test_sofa.txt", "stray 0.9 5 5 60 60")
    assert scores_of(tmp_path / "set", paths[1], drop_unknown=True) == expected


def test_results_with_sizes_for_corners_are_refused(paths, expected):
    for path in paths[1].iterdir():
        rows = [line.split() for line in path.read_text().splitlines()]
        boxes = [(*row[:2], *map(float, row[2:])) for row in rows]
        lines = [f"{i} {s} {x - 1} {y - 1} {r - x + 1} {b - y + 1}" for i, s, x, y, r, b in boxes]
        write(path, "\n".join(lines))
    with pytest.raises(ValueError, match="--results-format xywh"):
        read(*paths)
    assert scores_of(*paths, results_format="xywh") == expected


def test_a_file_for_each_image_with_the_class_first_is_named(paths, tmp_path):
    write(tmp_path / "other/shot_1.txt", "cup 0.9 5 5 60 60")
    with pytest.raises(ValueError, match="These are class names"):
        read(paths[0], tmp_path / "other")


def test_dropping_is_not_offered_where_the_order_of_classes_is_unknown(paths, tmp_path):
    truth, results = scene()
    truth["categories"].insert(1, {"id": 9, "name": "can"})
    results[-1]["category_id"] = 9
    with pytest.raises(ValueError, match=r"classes\.txt.*each line\.$"):
        read(paths[0], as_yolo(tmp_path, truth, results)[1])
