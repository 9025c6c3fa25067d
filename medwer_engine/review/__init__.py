"""Reviewers' flags, verdicts, notes, corrections and accepted equivalences."""

from medwer_engine.review.judgement import VERDICTS
from medwer_engine.review.marks import FindingMark, Mark
from medwer_engine.review.orphans import Orphan, orphan_notices
from medwer_engine.review.review import Entry, Review
from medwer_engine.review.standing import Standing
from medwer_engine.review.store import default_review_path

__all__ = [
    "VERDICTS",
    "Entry",
    "FindingMark",
    "Mark",
    "Orphan",
    "Review",
    "Standing",
    "default_review_path",
    "orphan_notices",
]
