"""Everything besides the transcripts that decides a score."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from medwer_engine.support.notices import Notice

if TYPE_CHECKING:
    from medwer_engine.lexicon.user_list import UserEntry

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
    lexicon: "tuple[UserEntry, ...]" = ()
    """A clinic's own terms."""
    cer_threshold: float = 0.4
    match_cer: float = 0.0
    language: str | None = None
    """The code of the rows that have no `language` field. None leaves it to their text."""

    def with_files(
        self,
        terms: str | None = None,
        glm: str | None = None,
        lexicon: str | None = None,
        notices: list[Notice] | None = None,
    ) -> "Settings":
        """These settings with the lists at these paths, read and checked.

        An encoding other than UTF-8 is named in `notices`.
        """
        from medwer_engine.lexicon.user_list import read_user_list
        from medwer_engine.protocol.terms import read_term_list
        from medwer_engine.semantic import read_glm

        return replace(
            self,
            terms=self.terms
            if terms is None
            else read_term_list(terms, self.fold_numbers, notices),
            glm=self.glm if glm is None else tuple(read_glm(glm, notices)),
            lexicon=self.lexicon if lexicon is None else tuple(read_user_list(lexicon, notices)),
        )
