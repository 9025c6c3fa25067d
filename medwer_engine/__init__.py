"""Scores medical transcripts: the MedWER protocol, semantic WER and clinical findings."""

from importlib import import_module
from typing import TYPE_CHECKING

from medwer_engine.support.version import __version__

if TYPE_CHECKING:
    from medwer_engine.errors import InputError
    from medwer_engine.evaluation.analysis import Analyzer, PairAnalysis, analyze
    from medwer_engine.evaluation.draft import read_draft
    from medwer_engine.evaluation.evaluation import Evaluation
    from medwer_engine.evaluation.scoring import analyze_corpus, evaluate
    from medwer_engine.protocol import Normalizer, Scorer
    from medwer_engine.query import select
    from medwer_engine.readers import ReadOptions
    from medwer_engine.recordings.corpora import read_corpus
    from medwer_engine.records.flat import flat_figures, flat_findings, flat_rows, flat_slices
    from medwer_engine.review import Review
    from medwer_engine.settings import Settings
    from medwer_engine.stats.changes import changes
    from medwer_engine.stats.keyterms import keyterms
    from medwer_engine.stats.summary import summarize

__all__ = [
    "Analyzer",
    "Evaluation",
    "InputError",
    "Normalizer",
    "PairAnalysis",
    "ReadOptions",
    "Review",
    "Scorer",
    "Settings",
    "__version__",
    "analyze",
    "analyze_corpus",
    "changes",
    "evaluate",
    "flat_figures",
    "flat_findings",
    "flat_rows",
    "flat_slices",
    "keyterms",
    "read_corpus",
    "read_draft",
    "select",
    "summarize",
]

# Imported on first use: `score` and the explorer's first screen need only a few.
_MODULES = {
    "errors": ["InputError"],
    "settings": ["Settings"],
    "readers": ["ReadOptions"],
    "recordings.corpora": ["read_corpus"],
    "protocol": ["Normalizer", "Scorer"],
    "review": ["Review"],
    "evaluation.analysis": ["Analyzer", "PairAnalysis", "analyze"],
    "evaluation.draft": ["read_draft"],
    "evaluation.evaluation": ["Evaluation"],
    "evaluation.scoring": ["analyze_corpus", "evaluate"],
    "query": ["select"],
    "records.flat": ["flat_figures", "flat_findings", "flat_rows", "flat_slices"],
    "stats.changes": ["changes"],
    "stats.keyterms": ["keyterms"],
    "stats.summary": ["summarize"],
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
