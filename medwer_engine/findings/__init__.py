"""The findings reading: the errors that could change care, the terms behind them, and a risk."""

from medwer_engine.findings.assessment import assess
from medwer_engine.findings.equivalence import refuse_equivalence
from medwer_engine.findings.kinds import (
    KINDS,
    SEVERITIES,
    TERM_TYPES,
    Assessment,
    Finding,
    Kind,
    Mention,
    Severity,
)
from medwer_engine.findings.lexicon import Lexicon

__all__ = [
    "KINDS",
    "SEVERITIES",
    "TERM_TYPES",
    "Assessment",
    "Finding",
    "Kind",
    "Lexicon",
    "Mention",
    "Severity",
    "assess",
    "refuse_equivalence",
]
