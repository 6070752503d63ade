"""Each view of the judged table, against plain loops and outside tools."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binned_statistic

from course_code import (
    ERROR_TYPES,
    Detections,
    Listing,
    Truths,
    best_cut,
    best_cuts,
    by_class,
    calibration,
    compare,
    confusions,
    diagnose,
    evaluate,
    find_changes,
    find_errors,
    judge,
    make_detections,
    make_truths,
    match,
    operating_point,
    precision_recall,
    suspects,
    worst_images,
)
from course_code.metrics.cuts import fold_of_images
from tests.course_code.scenes import pycocotools, random_coco, tables

SEEDS = pytest.mark.parametrize("seed", range(6))


def scene(seed):
    return tables(*random_coco(seed, 24))


def counts_at(truths, found, cut):
    """True and false positives, by matching afresh what the cut leaves."""
    matches = match(truths, found[found.scores >= cut])
    return int(matches.correct.sum()), int((~matches.correct & ~matches.ignored).sum())


def plain_cut(truths, found, precision=None, recall=None):
    objects, best, best_merit = truths.to_find.sum(), None, 0
    for cut in sorted(set(found.scores.tolist()), reverse=True):
        right, wrong = counts_at(truths, found, cut)
        if not right:
            continue
        if precision:
            merit = right * (right / (right + wrong) >= precision)
        else:
            merit = right / objects >= recall if recall else 2 * right / (right + wrong + objects)
        if merit > best_merit:
            best, best_merit = cut, merit
    return best


@SEEDS
def test_each_class_equals_the_tables_of_pycocotools(seed):
    data = random_coco(seed, 24)
    theirs, (truths, found) = pycocotools(*data), tables(*data)
    table = theirs.eval["precision"][:, :, :, 0, -1]  # threshold, recall, class
    results = by_class(diagnose(truths, found))
    labels = list(theirs.params.catIds)
    assert [r.label for r in results] == [c for k, c in enumerate(labels) if table[0, 0, k] >= 0]
    for result in results:
        mine = table[:, :, labels.index(result.label)]
        expected = mine.mean(), mine[0].mean(), mine[5].mean()
        assert (result.ap, result.ap50, result.ap75) == approx(expected, abs=1e-12)
        alone = truths[truths.labels == result.label], found[found.labels == result.label]
        assert result.objects == alone[0].to_find.sum()
        assert result.too_few == (result.objects < 20)
        assert result.curve.precision == approx(precision_recall(*alone).precision)
        assert result.curve.average_precision(101) == approx(result.ap50)


def test_a_class_is_told_its_own_costliest_error():
    truths = make_truths(60, classes=2)
    doubled = make_detections(truths, duplicates=1, missed=0, background=0)
    halved = make_detections(truths, missed=0.5, background=0)
    found = Detections.join([doubled[doubled.labels == 0], halved[halved.labels == 1]])
    results = by_class(diagnose(truths, found))
    assert [r.costliest for r in results] == ["duplicate", "missed"]
    assert [r.ap50 + r.gain for r in results] == approx([1, 1], abs=0.01)


@pytest.mark.parametrize("cut", [-np.inf, 0.5])
@SEEDS
def test_the_confusion_matrix_is_that_of_matching_without_labels(seed, cut):
    truths, everything = scene(seed)
    found = everything[everything.scores >= cut]
    matches = match(truths.replaced(labels=0), found.replaced(labels=0), cap=1000)
    excused = match(truths, found).ignored & ~matches.correct  # of negative area
    cells = Counter()
    for label, row, skip in zip(
        found.labels, matches.truth, matches.ignored | excused, strict=True
    ):
        cells[str(label), str(truths.labels[row]) if row >= 0 else None] += not skip
    for row in np.setdiff1d(np.flatnonzero(truths.to_find), matches.truth):
        cells[None, str(truths.labels[row])] += 1
    view = confusions(judge(truths, everything), cut)
    names = [*view.names, None]
    assert view.matrix.tolist() == [[cells[said, true] for true in names] for said in names]
    pairs = {(p.reported, p.true): p.count for p in view.pairs}
    assert pairs == {k: n for k, n in cells.items() if n and None not in k and k[0] != k[1]}
    assert list(pairs.values()) == sorted(pairs.values(), reverse=True) != []


@pytest.mark.parametrize("need", [{}, {"precision": 0.4}, {"recall": 0.3}, {"recall": 1}])
@pytest.mark.parametrize("seed", [0, 3, 6])
def test_a_chosen_cut_is_the_best_of_trying_every_score(seed, need):
    truths, found = scene(seed)
    judged = judge(truths, found)
    images = np.union1d(truths.images, found.images)
    groups = [(best_cut(judged, **need), truths, found)] + [
        (chosen, truths[truths.labels == label], found[found.labels == label])
        for label, chosen in best_cuts(judged, **need).items()
    ]
    assert len(groups) == 1 + len(set(truths.labels[truths.to_find]))
    for chosen, t, d in groups:
        assert (chosen and chosen.cut) == plain_cut(t, d, **need)
        if not chosen:
            continue
        right, wrong = counts_at(t, d, chosen.cut)
        p, r = right / (right + wrong), right / t.to_find.sum()
        assert (chosen.precision, chosen.recall, chosen.f1) == approx((p, r, 2 * p * r / (p + r)))
        assert chosen.false_per_image == wrong / len(images)
        parts = []
        for fold in range(5):
            left_out = images[fold_of_images(len(images)) == fold]
            in_t, in_d = np.isin(t.images, left_out), np.isin(d.images, left_out)
            cut = plain_cut(t[~in_t], d[~in_d], **need)
            parts.append(None if cut is None else counts_at(t[in_t], d[in_d], cut))
        expected = None if None in parts else np.sum(parts, axis=0).tolist()
        assert (chosen.held_out and [chosen.held_out.found, chosen.held_out.false]) == expected


def test_false_positives_are_spread_over_empty_images_too():
    listing = Listing(range(4), list("abcd"), np.full((4, 2), np.nan), [7], ["cup"])
    judged = judge(Truths([0, 0, 9, 9], listing=listing), Detections([20, 0, 29, 9], 0.5))
    assert operating_point(judged, 0.5).false_per_image == 1 / 4
    assert (operating_point(judged, 0.6).precision, operating_point(judged, 0.6).f1) == (None, 0)
    assert best_cut(judged) is None


@pytest.mark.parametrize("cut", [0, 0.35])
@SEEDS
def test_calibration_equals_scipys_bins(seed, cut):
    truths, found = scene(seed)
    matches = match(truths, found)
    kept = ~matches.ignored & (found.scores >= cut)
    scores, correct = found.scores[kept], matches.correct[kept] * 1.0
    score, precision, count = (
        binned_statistic(scores, values, how, np.arange(11) / 10).statistic
        for values, how in ((scores, "mean"), (correct, "mean"), (scores, "count"))
    )
    view, filled = calibration(judge(truths, found), cut), count > 0
    assert (view.count.tolist(), view.precision) == (
        count[filled].tolist(),
        approx(precision[filled]),
    )
    assert view.error == approx(np.nansum(abs(score - precision) * count) / count.sum())
    assert ((view.low - 1e-9 <= view.score) & (view.score <= view.high + 1e-9)).all()


def test_scores_that_are_no_probabilities_have_no_calibration():
    truths = Truths([0, 0, 9, 9])
    assert calibration(judge(truths, Detections(truths.boxes, 87))) is None
    assert calibration(judge(truths, Detections(truths.boxes, 0.2)), 0.5) is None


@SEEDS
def test_the_worst_images_are_counted_one_by_one(seed):
    truths, found = scene(seed)
    expected = []
    for image in np.union1d(truths.images, found.images).tolist():
        here = truths[truths.images == image]
        right, wrong = counts_at(here, found[found.images == image], 0.4)
        expected.append((image, here.to_find.sum(), here.to_find.sum() - right, wrong))
    expected.sort(key=lambda row: -row[2] - row[3])
    worst = worst_images(judge(truths, found), 0.4, count=4)
    assert [(w.image_id, w.objects, w.unfound, w.false) for w in worst] == expected[:4]


def test_labels_that_were_dropped_or_changed_are_the_suspects():
    truths = make_truths(80, objects=1)
    found = make_detections(truths, missed=0, background=0)
    surest = np.argsort(-found.scores)
    assert suspects(judge(truths, found)) == []
    truths.labels[surest[1]] = (truths.labels[surest[1]] + 1) % 3
    spoiled = truths[~np.isin(np.arange(80), [surest[0], surest[-1]])]
    cases = [(case.kind, case.image_id) for case in suspects(judge(spoiled, found))]
    assert cases == [("background", surest[0]), ("wrong_class", surest[1])]


def test_a_second_guess_at_a_matched_object_is_no_suspect():
    truths = Truths([[0, 0, 9, 9], [20, 0, 29, 9], [40, 0, 49, 9]], "cup")
    found = Detections(
        truths.boxes[[0, 0, 1, 2]], [0.9, 0.8, 0.2, 0.1], ["cup", "mug", "cup", "cup"]
    )
    assert suspects(judge(truths, found)) == []


def test_cases_carry_the_ids_and_names_of_the_files():
    listing = Listing(
        [11, 40, 95], ["a.jpg", "b.jpg", "c.jpg"], np.ones((3, 2)), [3, 8], ["x", "y"]
    )
    truths = Truths([[0, 0, 9, 9]] * 2, [1, 0], [1, 2], listing=listing)
    errors = find_errors(truths, Detections([[0, 0, 9, 9], [30, 0, 39, 9]], 0.5, [0, 1], 1))
    seen = {
        kind: [
            (c.image_id, c.file_name, c.true, c.reported, c.score) for c in errors.cases(kind)[:3]
        ]
        for kind in ("wrong_class", "background", "missed")
    }
    assert seen == {
        "wrong_class": [(40, "b.jpg", "y", "x", 0.5)],
        "background": [(40, "b.jpg", None, "y", 0.5)],
        "missed": [(95, "c.jpg", "x", None, None)],
    }


def test_each_change_is_that_of_scoring_the_drawn_images_afresh():
    truths = make_truths(12)
    runs = [make_detections(truths, jitter=0.15, wrong_class=0.2, seed=seed) for seed in (1, 2)]
    done = []
    changes = find_changes(*(judge(truths, r) for r in runs), resamples=2, progress=done.append)
    assert done == [1, 2]
    assert changes.ap.samples == approx(compare(truths, *runs, resamples=2).samples)
    drawn = np.random.default_rng(0).integers(12, size=12, dtype=np.int32)

    def redrawn(table):
        parts = [table[table.images == i].replaced(images=k) for k, i in enumerate(drawn)]
        return type(table).join(parts)

    a, b = (evaluate(redrawn(truths), redrawn(run)) for run in runs)
    assert (changes.ap50.samples[0], changes.ap75.samples[0]) == approx(
        (b.ap50 - a.ap50, b.ap75 - a.ap75)
    )
    for label, change in changes.per_class.items():
        assert change.samples[0] == approx(b.per_class[label] - a.per_class[label])
    a, b = (find_errors(redrawn(truths), redrawn(run)).gains for run in runs)
    for kind in ERROR_TYPES:
        assert changes.errors[kind].samples[0] == approx(b[kind] - a[kind]), kind
        assert changes.errors[kind].first == approx(find_errors(truths, runs[0]).gains[kind])


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda j: best_cut(j, precision=0.5, recall=0.5), "not both"),
        (lambda j: best_cuts(j, recall=90), "^recall"),
        (lambda j: operating_point(j, np.nan), "^cut"),
        (lambda j: calibration(j, bins=0), "^bins"),
        (lambda j: find_changes(j, judge(*scene(1))), "same truths"),
    ],
)
def test_bad_settings_are_refused(call, says):
    with pytest.raises(ValueError, match=says):
        call(judge(*scene(0)))


def test_every_view_of_empty_tables_is_empty():
    diagnosis = diagnose(Truths([]), Detections([], []))
    judged = diagnosis.judged
    assert (by_class(diagnosis), confusions(judged).pairs, suspects(judged)) == ([], [], [])
    assert (best_cut(judged), best_cuts(judged), calibration(judged)) == (None, {}, None)
    assert worst_images(judged, 0) == []
