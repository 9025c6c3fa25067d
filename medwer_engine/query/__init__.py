"""The filter language shared by the explorer's `/` and by `--where`."""

from medwer_engine.query.matches import Match, matches_in
from medwer_engine.query.select import Selection, select
from medwer_engine.query.syntax import condition, narrowed, parse

__all__ = ["Match", "Selection", "condition", "matches_in", "narrowed", "parse", "select"]
