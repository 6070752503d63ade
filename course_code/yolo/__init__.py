"""Read a YOLO data set from its `data.yaml`, and YOLO results from their text files."""

from .config import Config, read_config
from .labels import read_results, read_truth

__all__ = ["Config", "read_config", "read_results", "read_truth"]
