"""Pairs analysed, and a corpus of them kept as columns of counts."""
