"""Transcripts as people have them, read and joined into a corpus. `read` has the steps."""

from medwer_engine.readers.formats import FORMATS
from medwer_engine.readers.read import read_corpus
from medwer_engine.readers.source import ReadOptions
from medwer_engine.readers.table_rows import TableRow, table_rows

__all__ = ["FORMATS", "ReadOptions", "TableRow", "read_corpus", "table_rows"]
