"""Read a YOLO data set from its `data.yaml`, and YOLO results from their text files."""

from .config import Config, read_config
from .labels import read_results, read_truth
from .layout import rival_splits

__all__ = ["Config", "read_config", "read_results", "read_truth", "rival_splits"]
