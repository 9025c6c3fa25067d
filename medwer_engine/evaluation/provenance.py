"""The versions, options and lists that a result depends on."""

import hashlib
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any

from medwer_engine.language.tables import LANGUAGE_DATA, sha256
from medwer_engine.lexicon.entries import ENTRIES
from medwer_engine.protocol.terms import TermList
from medwer_engine.settings import Settings
from medwer_engine.support.version import __version__


def settings_record(settings: Settings, terms: TermList) -> dict[str, Any]:
    return {
        "versions": {
            "medwer-tui": __version__,
            "protocol": "MedWER 1.0.0",
            "whisper-normalizer": version("whisper-normalizer"),
        },
        "options": {
            "fold_numbers": settings.fold_numbers,
            "cer_threshold": settings.cer_threshold,
            "match_cer": settings.match_cer,
            "language": settings.language,
        },
        "hashes": {
            "terms": terms.sha256,
            "lexicon": sha256(ENTRIES),
            "languages": sha256(LANGUAGE_DATA),
            "own_lexicon": _list_hash(settings.lexicon),
            "glm": _list_hash(settings.glm),
        },
        "term_list": {"bundled": settings.terms is None, "entries": len(terms)},
        "accepted_equivalences": [list(rule) for rule in settings.accepted],
    }


def _list_hash(rows: Iterable[Sequence[str]]) -> str | None:
    """Of a list as it was understood, so that comments and layout do not count."""
    text = "".join("\t".join(row) + "\n" for row in rows)
    return hashlib.sha256(text.encode()).hexdigest() if text else None
