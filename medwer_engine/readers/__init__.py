"""Transcripts as people have them, read and joined into a corpus."""

from medwer_engine.readers.formats import KNOWN
from medwer_engine.readers.options import ReadOptions
from medwer_engine.readers.read import read_corpus

FORMATS: tuple[str, ...] = tuple(KNOWN)

__all__ = ["FORMATS", "ReadOptions", "read_corpus"]
