"""Tell whether a value has changed, or is the same as one in another process."""

import dataclasses
import hashlib
import inspect
import pickle
import uuid
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any


def fingerprint(value: Any) -> str:
    """A digest of the value's contents. What cannot be read, such as a generator, is always new."""
    digest = hashlib.sha256()
    pickler = _Pickler(SimpleNamespace(write=digest.update), protocol=5)
    pickler.fast = True  # equal parts count alike, whether or not they are one object
    try:
        pickler.dump(value)
    except Exception:  # each type refuses in its own way
        return uuid.uuid4().hex
    return digest.hexdigest()


class _Pickler(pickle.Pickler):
    """Describes what plain pickle would refuse, or would know only by its name."""

    def reducer_override(self, value: Any) -> Any:
        parts: Any
        if isinstance(value, ModuleType):
            parts = value.__name__
        elif isinstance(value, CodeType):
            parts = value.co_code, value.co_consts, value.co_names
        elif isinstance(value, FunctionType) and _is_unnamed(value):
            enclosed = inspect.getclosurevars(value).nonlocals
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, enclosed
        elif isinstance(value, type):
            if not _is_unnamed(value):
                return NotImplemented
            parts = value.__qualname__
        elif dataclasses.is_dataclass(value):  # its fields, and not what it has cached
            parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
        else:
            return NotImplemented
        return tuple, ([type(value).__name__, parts],)


def _is_unnamed(value: type | FunctionType) -> bool:
    """Whether it was defined by a page or inside a function, where no import can reach it."""
    return value.__module__.startswith("__") or "<" in value.__qualname__
