"""Everything besides the transcripts that decides a score."""

from dataclasses import dataclass

Rule = tuple[str, str]


@dataclass(frozen=True)
class Settings:
    """Holds the users' lists by content, so that workers never read a file or pipe again."""

    terms: str | None = None
    """The text of a protocol term list, or None for the bundled one."""
    fold_numbers: bool = True
    glm: tuple[Rule, ...] = ()
    accepted: tuple[Rule, ...] = ()
    """Differences that a reviewer accepted as equivalent."""
    lexicon: str | None = None
    """The text of a clinic's own lexicon."""
    cer_threshold: float = 0.4
    match_cer: float = 0.0
