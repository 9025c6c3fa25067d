"""Whole recordings: sharing words among turns, overlapping speech, and who said what."""
