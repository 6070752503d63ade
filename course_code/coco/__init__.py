"""Read COCO truth and results files as people really save them, or say why that is unsafe."""

from .decoding import SIZE_LIMIT
from .formats import FORMATS
from .reading import CocoFiles, read_coco
from .writing import write_results

__all__ = ["FORMATS", "SIZE_LIMIT", "CocoFiles", "read_coco", "write_results"]
