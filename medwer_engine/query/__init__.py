"""The filter language shared by the explorer's `/` and by `--where`."""

from medwer_engine.query.places import Place, matching_places
from medwer_engine.query.select import Selection, select
from medwer_engine.query.syntax import condition, narrowed, parse

__all__ = ["Place", "Selection", "condition", "matching_places", "narrowed", "parse", "select"]
