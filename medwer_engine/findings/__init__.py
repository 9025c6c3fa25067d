"""The findings reading: the errors that could change care, the terms behind them, and a risk."""

from medwer_engine.findings.driver import assess
from medwer_engine.findings.equivalence import refuse_equivalence
from medwer_engine.findings.finding import (
    KINDS,
    SEVERITIES,
    TERM_TYPES,
    Assessment,
    Finding,
    Kind,
    Severity,
)
from medwer_engine.lexicon.search import Lexicon
from medwer_engine.lexicon.user_list import UserEntry, read_user_list

__all__ = [
    "KINDS",
    "SEVERITIES",
    "TERM_TYPES",
    "Assessment",
    "Finding",
    "Kind",
    "Lexicon",
    "Severity",
    "UserEntry",
    "assess",
    "read_user_list",
    "refuse_equivalence",
]
