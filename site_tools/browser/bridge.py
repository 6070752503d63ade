"""Call a Python function for the page, with plain values going in and coming out."""

import pkgutil
import sys
import traceback
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
from pyodide.ffi import jsnull, to_js  # type: ignore[import-not-found]


def call(name: str, values: Any, report: Callable[[Any], None] | None) -> Any:
    """Return `[result, null]`, or `[null, traceback]` if the function raises."""
    keywords = {"progress": lambda value: report(_for_page(value))} if report else {}
    try:
        result = pkgutil.resolve_name(name)(*_from_page(values.to_py()), **keywords)
        return _for_page([result, None])
    except (Exception, SystemExit):
        return _for_page([None, traceback.format_exc()])


def before_each_import(install: Callable[[str], None]) -> None:
    """Let the worker fetch a library just before Python looks for it."""
    sys.meta_path.insert(0, SimpleNamespace(find_spec=lambda name, *_: install(name)))


def _from_page(value: Any) -> Any:
    match value:
        case memoryview():
            return value.tobytes()
        case list():
            return [_from_page(item) for item in value]
        case dict():
            return {key: _from_page(item) for key, item in value.items()}
    return None if value is jsnull else value


def _for_page(value: Any) -> Any:
    return to_js(_plain(value), create_pyproxies=False)


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case tuple() if hasattr(value, "_asdict"):
            return _plain(value._asdict())
        case list() | tuple():
            return [_plain(item) for item in value]
        case Mapping():
            return {str(key): _plain(item) for key, item in value.items()}
    return jsnull if value is None else value
