"""Where to look: the images with the most errors, and the labels that may be wrong."""

from dataclasses import dataclass

import numpy as np

from ..engine.judged import Judged
from ..listing import Id
from ..metrics.cuts import counted_at
from .cases import Case, as_cases

FIRM = 0.75
"""The IoU from which a detection of another class is surely about the same object."""


@dataclass(frozen=True)
class ImageResult:
    """One image at a cut: its `objects`, how many are `unfound`, and its `false` positives."""

    image_id: Id
    file_name: str
    objects: int
    unfound: int
    false: int


def worst_images(judged: Judged, cut: float, count: int = 10) -> list[ImageResult]:
    """The images with the most false positives and unfound objects at a cut, the worst first.

    >>> from course_code import Detections, Truths, judge
    >>> truths = Truths([[0, 0, 9, 9]] * 2, images=["a.jpg", "b.jpg"])
    >>> worst_images(judge(truths, Detections([0, 0, 9, 9], 0.9, images="a.jpg")), cut=0.5)
    [ImageResult(image_id='b.jpg', file_name='b.jpg', objects=1, unfound=1, false=0)]
    """
    reported, objects, names = judged.reported, judged.objects, judged.ranking.listing
    wanted, found = ~objects.are("ignored"), objects.are("correct") & (objects.score >= cut)
    wrong = counted_at(judged, cut) & ~reported.are("correct")
    columns = objects.images[wanted], objects.images[wanted & ~found], reported.images[wrong]
    table = np.transpose([np.bincount(c, minlength=len(names.image_ids)) for c in columns])
    errors = table[:, 1] + table[:, 2]
    return [
        ImageResult(names.image_ids[image], names.image_names[image], *table[image].tolist())
        for image in np.argsort(-errors, kind="stable")[:count]
        if errors[image]
    ]


def suspects(judged: Judged, count: int = 10) -> list[Case]:
    """Labels to check, the most confident first. The model may be wrong, or the truth may be.

    A suspect scores at least as high as the median true positive. It lies on nothing, or it fits
    an object tightly and names another class, with more confidence than any match of that object.

    >>> from course_code import Detections, Truths, judge
    >>> found = Detections([[0, 0, 9, 9], [40, 0, 49, 9]], scores=[0.8, 0.9])
    >>> [case.box for case in suspects(judge(Truths([[0, 0, 9, 9]]), found))]
    [[40.0, 0.0, 49.0, 9.0]]
    """
    reported, objects = judged.reported, judged.objects
    true_scores = reported.score[reported.are("correct")]
    if not len(true_scores):
        return []
    confident = np.flatnonzero(reported.score >= np.median(true_scores))
    sure = reported[confident[np.argsort(judged.ranking.standing[confident])]]
    other = sure[sure.are("wrong_class") & (sure.iou >= FIRM)]
    matched = np.where(objects.are("correct"), objects.score, -np.inf)  # (M,)
    cases = [
        *as_cases(judged, "background", sure[sure.are("background")][:count]),
        *as_cases(judged, "wrong_class", other[other.score > matched[other.partner]][:count]),
    ]
    return sorted(cases, key=lambda case: -(case.score or 0))[:count]
