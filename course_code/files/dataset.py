"""What reading gives, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..findings.finding import Finding
from ..listing import Id, Listing
from ..tables import Detections, Truths


@dataclass(frozen=True)
class DataSet:
    """The truth and one run's results, ready to evaluate.

    Images and classes are numbered in the order of their ids: `truths.images` indexes `image_ids`
    and `image_names`, and `truths.labels` indexes `class_ids` and `class_names`. `notes` says what
    was dropped, and how anything doubtful was read. `photos` has the path of each image that the
    truth led to, by its position. `renumbered` has any renumbering that was applied.
    `sources` has the path of every file that was read.
    """

    truths: Truths
    detections: Detections
    notes: list[str]
    photos: Mapping[int, str] = field(default_factory=dict)
    renumbered: Sequence[Finding] = ()
    sources: Sequence[str] = field(default=(), repr=False)

    @property
    def listing(self) -> Listing:
        if self.truths.listing is None:
            raise ValueError("truths: a data set needs a listing of its images and classes")
        return self.truths.listing

    @property
    def image_ids(self) -> list[Id]:
        return list(self.listing.image_ids)

    @property
    def image_names(self) -> list[str]:
        return list(self.listing.image_names)

    @property
    def class_ids(self) -> list[Id]:
        return list(self.listing.class_ids)

    @property
    def class_names(self) -> list[str]:
        return list(self.listing.class_names)
