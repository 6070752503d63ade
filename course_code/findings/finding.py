"""One thing to act on, and the least that is worth saying."""

from dataclasses import dataclass

HANDFUL = 5
"""No finding rests on this many cases or fewer."""

WORTH_FIXING = 0.005
"""A smaller gain in AP is not worth a reader's time."""

SURE = 3.0
"""A difference is beyond chance if it is this many standard errors wide."""


@dataclass(frozen=True)
class Finding:
    """A `cause`, and a `text` that gives the evidence and says what to check.

    `ap_after` is the AP once the results are repaired, and None where the files alone allow no
    repair. Repairs that were found together share one `ap_after`, with all of them made.
    """

    cause: str
    text: str
    ap_after: float | None = None
