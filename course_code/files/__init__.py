"""What the readers of all formats share: rows as read, ids and names, and pairing the two files."""

from .dataset import DataSet

__all__ = ["DataSet"]
