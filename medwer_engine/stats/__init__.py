"""Tallies over an evaluation, for all rows or for those that a mask chooses."""
