"""Transcripts as people have them, read and joined into a corpus. `read` has the steps."""

from medwer_engine.readers.formats import FORMATS
from medwer_engine.readers.read import pair_inputs
from medwer_engine.readers.source import ReadOptions
from medwer_engine.readers.table_rows import NamedRow, table_rows

__all__ = ["FORMATS", "NamedRow", "ReadOptions", "pair_inputs", "table_rows"]
