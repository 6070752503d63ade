"""Read COCO truth and results files as people really save them, or say why that is unsafe."""

from ..files import SIZE_LIMIT
from ..files import DataSet as CocoFiles
from ..files.formats import FORMATS
from .reading import read_coco
from .writing import encode_results, write_results

__all__ = ["FORMATS", "SIZE_LIMIT", "CocoFiles", "encode_results", "read_coco", "write_results"]
