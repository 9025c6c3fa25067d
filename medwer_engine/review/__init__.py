"""Reviewers' flags, verdicts, notes, corrections and accepted equivalences.

A `Judgement` is what a reviewer did, and a `Mark` is what stands once all of them are resolved.
"""

from medwer_engine.review.log import VERDICTS
from medwer_engine.review.resolve import Orphan, orphan_notices
from medwer_engine.review.review import Review
from medwer_engine.review.state import Mark, Standing
from medwer_engine.review.store import default_review_path

__all__ = [
    "VERDICTS",
    "Mark",
    "Orphan",
    "Review",
    "Standing",
    "default_review_path",
    "orphan_notices",
]
