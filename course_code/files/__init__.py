"""What the readers of all formats share.

A reader turns files into `rows`, with boxes and ids as they are written. `truth` makes a table of
the truth's rows, and `pairing` works out which images and classes the results' rows mean.
"""

from .dataset import DataSet
from .disk import FILE_LIMIT, SIZE_LIMIT

__all__ = ["FILE_LIMIT", "SIZE_LIMIT", "DataSet"]
