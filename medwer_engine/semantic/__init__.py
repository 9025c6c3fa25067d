"""The semantic reading: two texts aligned by what they say."""

from medwer_engine.semantic.aligner import Aligner
from medwer_engine.semantic.glm import format_glm, read_glm
from medwer_engine.semantic.keywords import KeywordCounts, score_keywords
from medwer_engine.semantic.steps import ERROR_KINDS, RULES, Alignment, Step

__all__ = [
    "ERROR_KINDS",
    "RULES",
    "Aligner",
    "Alignment",
    "KeywordCounts",
    "Step",
    "format_glm",
    "read_glm",
    "score_keywords",
]
