"""The findings reading: the errors that could change care, the terms behind them, and a risk."""

from medwer_engine.findings.driver import assess
from medwer_engine.findings.finding import (
    KINDS,
    SERIOUS,
    SEVERITIES,
    Assessment,
    Finding,
    Kind,
    Severity,
)
from medwer_engine.findings.rules import FINDING_RULES

__all__ = [
    "FINDING_RULES",
    "KINDS",
    "SERIOUS",
    "SEVERITIES",
    "Assessment",
    "Finding",
    "Kind",
    "Severity",
    "assess",
]
