"""A reviewer's flags, verdicts, notes and accepted equivalences."""

from medwer_engine.review.marks import VERDICTS, Mark, finding_keys
from medwer_engine.review.review import Review
from medwer_engine.review.store import default_review_path

__all__ = ["VERDICTS", "Mark", "Review", "default_review_path", "finding_keys"]
