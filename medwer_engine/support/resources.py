"""Where the bundled data lives."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the data inside the package; a checkout keeps it at the top level.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
PROTOCOL_TERMS = DATA / "protocol" / "medical_terms.txt"


@cache
def word_list(name: str, *languages: str) -> frozenset[str]:
    """The words of these languages' lists of this name, which hold nothing else."""
    paths = (DATA / "languages" / language / f"{name}.txt" for language in languages)
    texts = [path.read_text(encoding="utf-8") for path in paths if path.exists()]
    return frozenset("\n".join(texts).split())
