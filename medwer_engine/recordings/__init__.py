"""Whole recordings: resegmentation, who said what, and the way from results back to rows."""
