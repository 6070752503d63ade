"""The search for the repair that puts the boxes on their objects, whatever their classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...arrays import Floats
from ...tables import Detections, Truths
from . import frames, mixups, steady
from .ids import ImageIds
from .repair import BoxRepair, Repair
from .sample import Sample
from .scoring import Reversed
from .turns import Turned

Recipe = tuple[type[BoxRepair], ...]

KINDS: Recipe = (
    frames.Letterbox, frames.LongSide, frames.ShortSide, frames.LimitedShortSide,
    frames.Ratio, frames.Stretch, frames.TightLetterbox, frames.OblongLetterbox,
    frames.RatioAndPadding, steady.Offset, steady.Factor,
    mixups.SwappedAxes, mixups.SwappedSides, mixups.SwappedSidesAboutCentre, mixups.Mirrored,
    mixups.UpsideDown, mixups.CentreAsCorner, mixups.SwappedImageSides, mixups.PaddingLeftIn,
    mixups.PaddingNeverAdded, mixups.LetterboxAsStretch, mixups.StretchAsLetterbox,
)  # fmt: skip
"""Every bug that moves boxes. Of two that do exactly as well, the earlier is named."""

# One of these can hide a second bug, or pull its fit aside. So they are also tried in pairs.
_PARTNERS: Recipe = (
    mixups.SwappedAxes, mixups.SwappedSides, mixups.Mirrored, mixups.UpsideDown,
    mixups.SwappedImageSides, steady.Factor,
)  # fmt: skip

_GOOD = 0.4  # an agreement that leaves no room for two bugs at once
_SURELY = 0.02  # the share of the credit that a repair must gain even with bad luck


@dataclass(frozen=True)
class _Plan:
    """`first` is a repair of scores or image ids, or nothing. `sample` is drawn after it."""

    first: tuple[Repair, ...]
    sample: Sample
    moves: Sequence[BoxRepair]
    credit: Floats  # (T,)

    @property
    def complexity(self) -> int:
        return 3 * len(self.first) + sum(3 + move.complexity() for move in self.moves)

    @property
    def worth(self) -> float:
        return float(self.credit.sum())

    def held_out(self) -> Floats:
        """The credit of each half of the images, with the moves fitted on the other half."""
        credit = np.zeros(len(self.credit))
        for half in self.sample.halves if self.moves else ():
            moves = _fit(tuple(map(type, self.moves)), self.sample.part(~half))
            credit[half] = _credit(moves or [], self.sample)[half]
        return credit if self.moves else self.credit


def repair_placing(
    truths: Truths, detections: Detections, sample: Sample, wide: Sample
) -> list[Repair]:
    """The simplest repairs that bring the boxes clearly closer to the objects, if there are any."""
    as_is = _Plan((), sample, (), sample.credit())
    plans = list(_plans((), sample, [(kind,) for kind in KINDS]))
    if turned := Turned.fit_sample(sample):
        plans += _plans_after(turned, sample, sample.leaders, [()])
    # For speed: other image ids are tried only if many images have no box on an object.
    covered = np.bincount(sample.truth_image, as_is.credit) > 0
    doubtful = covered.mean() < 0.75 or sample.agreement < _GOOD / 2
    renumbered = _likely_image_ids(truths, detections, sample) if doubtful else []
    if len(renumbered) == 1:
        plans += _plans_after(renumbered[0], sample, detections, [()])

    best = _choose(plans, as_is)
    agreement = (best or as_is).worth / max(len((best or as_is).sample.leaders), 1)
    if agreement < (_GOOD if best else min(_GOOD, 3 * sample.chance + 0.05)):
        pairs = [(one, kind) for one in _PARTNERS for kind in KINDS if kind is not one]
        plans += _plans((), sample, [*pairs, *(pair[::-1] for pair in pairs)])
        for other in (Reversed(), *renumbered):
            plans += _plans_after(other, sample, detections, [(), *((kind,) for kind in KINDS)])
        best = _choose(plans, as_is)
    if best and best.moves and not best.first:
        best = _on_more_images(best, plans, wide)
    return [*best.first, *best.moves] if best else []


def _on_more_images(chosen: _Plan, plans: list[_Plan], wide: Sample) -> _Plan:
    """Where most images have one size, two resizes differ only on the few that a sample lacks."""
    rivals = [
        plan
        for plan in plans
        if not plan.first and plan.complexity <= chosen.complexity + 1 and plan.worth > chosen.worth
    ]
    worth = [_credit(plan.moves, wide).sum() for plan in (chosen, *rivals)]
    worth[0] *= 1.01  # the simpler plan stays, unless another does clearly better
    return [chosen, *rivals][int(np.argmax(worth))]


def _choose(plans: list[_Plan], as_is: _Plan) -> _Plan | None:
    """Of the plans that do as well as the best, the simplest, if it holds on unseen images."""
    sure_gain = as_is.sample.sure_gain
    best = max(plans, key=lambda plan: plan.worth)
    if best.worth - as_is.worth <= Repair.material * best.worth:
        return None
    as_good = [
        plan
        for plan in plans
        if plan.worth >= 0.85 * best.worth
        and sure_gain(best.credit - plan.credit) <= 0.01 * best.worth
    ]
    for plan in sorted(as_good, key=lambda plan: (plan.complexity, -round(plan.worth, 6)))[:3]:
        credit = plan.held_out()
        gain = credit - as_is.credit
        material = gain.sum() > Repair.material * credit.sum()
        beats_chance = credit.sum() > 2 * _chance_after(plan) * len(plan.sample.leaders)
        if material and beats_chance and sure_gain(gain) > _SURELY * credit.sum():
            return plan
    return None


def _chance_after(plan: _Plan) -> float:
    """Boxes of a likelier size match more often even in the wrong images. That is no repair."""
    sample = plan.sample
    for move in plan.moves:
        sample = _undone(move, sample)
    return sample.chance


def _likely_image_ids(truths: Truths, detections: Detections, sample: Sample) -> list[ImageIds]:
    """The one renumbering that stands out, going by each image's top detection, or else all."""
    images, image = np.unique(detections.images, return_inverse=True)
    top = np.full(len(images), -np.inf)
    np.maximum.at(top, image, detections.scores)
    rows = np.flatnonzero(detections.scores == top[image])
    best = detections[rows[np.unique(image[rows], return_index=True)[1]]]
    ways = ImageIds.by_rule(truths, best)
    worth = [Sample(sample.truths, way.undo(truths, best)).credit().sum() for way in ways]
    if max(worth, default=0) > 1.5 * np.median([*worth, 0]) + 1:
        return [ways[int(np.argmax(worth))]]
    return ways


def _plans_after(
    first: Repair, sample: Sample, detections: Detections, recipes: list[Recipe]
) -> Iterator[_Plan]:
    images = first.sources(sample.images) if isinstance(first, ImageIds) else sample.images
    needed = detections[np.isin(detections.images, images)]
    redrawn = Sample.of(sample.truths, first.undo(sample.truths, needed))
    return _plans((first,), redrawn, recipes)


def _plans(first: tuple[Repair, ...], sample: Sample, recipes: list[Recipe]) -> Iterator[_Plan]:
    for recipe in recipes:
        if (moves := _fit(recipe, sample)) is not None:
            yield _Plan(first, sample, moves, _credit(moves, sample))


def _fit(recipe: Recipe, sample: Sample) -> list[BoxRepair] | None:
    """Fit the kinds of a recipe, to be undone in that order. Each of two allows for the other."""
    if len(recipe) < 2:
        moves = [kind.fit_sample(sample) for kind in recipe]
        return [move for move in moves if move] if all(moves) else None
    truths, (first_kind, second_kind) = sample.truths, recipe
    second = None if fields(second_kind) else second_kind()
    for _ in range(2 if fields(first_kind) and fields(second_kind) else 1):
        aims = Sample(second.plant(truths, truths), sample.leaders) if second else sample
        first = first_kind.fit_sample(aims)
        second = first and second_kind.fit_sample(_undone(first, sample))
    return [first, second] if first and second else None


def _credit(moves: Sequence[BoxRepair], sample: Sample) -> Floats:
    for move in moves[:-1]:
        sample = _undone(move, sample)
    return sample.credit(moves[-1].restored(sample) if moves else None)


def _undone(move: BoxRepair, sample: Sample) -> Sample:
    return Sample(sample.truths, move.undo(sample.truths, sample.leaders))
