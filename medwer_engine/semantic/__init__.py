"""The semantic reading: two texts aligned by what they say. `Tokens` describes the tokens."""

from medwer_engine.language.spelling import respell
from medwer_engine.semantic.aligner import SemanticScorer
from medwer_engine.semantic.glm import format_glm, read_glm
from medwer_engine.semantic.keywords import KeywordCounts, score_keywords
from medwer_engine.semantic.steps import ERROR_KINDS, RULES, Alignment, Step
from medwer_engine.tokens.quantities import Quantity
from medwer_engine.tokens.text import Tokens, tokenise

__all__ = [
    "ERROR_KINDS",
    "RULES",
    "Alignment",
    "KeywordCounts",
    "Quantity",
    "SemanticScorer",
    "Step",
    "Tokens",
    "format_glm",
    "read_glm",
    "respell",
    "score_keywords",
    "tokenise",
]
