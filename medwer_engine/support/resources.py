"""Where the bundled data lives."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the data inside the package; a checkout keeps it at the top level.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
PROTOCOL_TERMS = DATA / "protocol" / "medical_terms.txt"
