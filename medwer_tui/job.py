"""What the user asked to open. Nothing is read, or imported, until it is needed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from medwer_engine.errors import InputError
from medwer_engine.settings import Settings

if TYPE_CHECKING:
    from medwer_engine.corpus import Corpus
    from medwer_engine.readers import ReadOptions
    from medwer_engine.review import Review

REPORT_SUFFIXES = (".html", ".svg", ".txt", ".md", ".json")
EXPORT_SUFFIXES = (".jsonl", ".csv", ".md", ".html")
RULE_SUFFIXES = (".glm", ".tsv", ".txt")


@dataclass(frozen=True)
class Job:
    paths: tuple[str, ...]
    reading: "ReadOptions | None" = None
    terms: str | None = None
    fold_numbers: bool = True
    glm: str | None = None
    lexicon: str | None = None
    cer_threshold: float = Settings.cer_threshold
    match_cer: float = Settings.match_cer
    review: str | None = None
    group_by: str | None = None
    where: str = ""
    jobs: int = 1

    def read_corpus(self) -> "Corpus":
        from medwer_engine.readers import ReadOptions, read_corpus

        return read_corpus(self.paths, self.reading or ReadOptions())

    def read_terms(self) -> str | None:
        from medwer_engine.protocol.terms import read_term_list

        return None if self.terms is None else read_term_list(self.terms, self.fold_numbers)

    def read_all(self) -> "tuple[Corpus, Settings, Review]":
        from medwer_engine.findings import Lexicon
        from medwer_engine.review import Review
        from medwer_engine.semantic import read_glm
        from medwer_engine.textfile import read_text

        settings = Settings(
            terms=self.read_terms(),
            fold_numbers=self.fold_numbers,
            glm=() if self.glm is None else tuple(read_glm(self.glm)),
            lexicon=None if self.lexicon is None else read_text(self.lexicon),
            cer_threshold=self.cer_threshold,
            match_cer=self.match_cer,
        )
        if self.lexicon is not None:
            Lexicon(settings.lexicon, self.lexicon)  # Here, its faults can name the file.
        corpus = self.read_corpus()
        review = Review(corpus, self.review)
        return corpus, replace(settings, accepted=review.rules), review

    def check_output(self, path: Path, suffixes: tuple[str, ...], sources: list[str]) -> None:
        from medwer_engine.output_file import check_output
        from medwer_engine.review import default_review_path

        own = filter(None, (self.terms, self.glm, self.lexicon, self.review))
        check_output(path, [*self.paths, *sources, *own, default_review_path()])
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: the name must end in one of {', '.join(suffixes)}")
