"""Train each of the labs' models once, however many programs ask for it.

Training depends on its arguments alone, the seed among them. A model is stored under their
contents, so a program that prepares other data than its page did trains for itself.
"""

import base64
import inspect
import pickle
import pkgutil
from collections.abc import Callable
from functools import wraps
from typing import Any

from ..cache import remember
from .fingerprint import fingerprint

_TRAINERS = {"grid": "train_grid", "slots": "train_slots", "answerer": "train_answerer"}


def train_once() -> None:
    """From now on, this process takes trained models from the cache."""
    for lab, name in _TRAINERS.items():
        module = pkgutil.resolve_name(f"course_code.labs.{lab}")
        setattr(module, name, _stored(getattr(module, name)))


def _stored(train: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(train)
    def stored(*arguments: Any, **options: Any) -> Any:
        def model() -> str:
            return base64.b64encode(pickle.dumps(train(*arguments, **options))).decode()

        key = fingerprint([_with_globals(value) for value in (*arguments, *options.values())])
        return pickle.loads(base64.b64decode(remember([train.__name__, *options, key], model)))

    return stored


def _with_globals(value: Any) -> Any:
    """A function that a page passes in depends on the page's names too."""
    if not inspect.isfunction(value) or not value.__module__.startswith("__"):
        return value
    used = inspect.getclosurevars(value).globals
    return value, {name: _with_globals(v) for name, v in used.items() if v is not value}
