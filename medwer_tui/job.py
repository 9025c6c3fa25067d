"""What the user asked to open. Nothing is read, or imported, until it is needed."""

from dataclasses import dataclass, field, replace
from glob import escape, glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medwer_engine.corpus.fields import AUDIO_SUFFIXES
from medwer_engine.errors import InputError
from medwer_engine.settings import Settings
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import file_stamp

if TYPE_CHECKING:
    from medwer_engine.corpus.corpus import Corpus
    from medwer_engine.readers import ReadOptions
    from medwer_engine.review import Review
    from medwer_engine.stats.study import Study

REPORT_SUFFIXES = (".html", ".svg", ".txt", ".md", ".json")
JUNIT_SUFFIX = ".xml"
EXPORT_SUFFIXES = (".jsonl", ".csv", ".md", ".html")
FINDING_SUFFIXES = (".xlsx", ".csv", ".jsonl")
HAZARD_SUFFIXES = (".xlsx", ".csv")
KEYTERM_SUFFIXES = (".txt", ".csv", ".json")
ORPHAN_SUFFIXES = (".csv", ".jsonl")
REFERENCE_SUFFIXES = (".jsonl",)
RULE_SUFFIXES = (".glm", ".tsv", ".txt")


@dataclass(frozen=True)
class Job:
    """The inputs, and the options for reading, scoring and reviewing them."""

    paths: tuple[str, ...]
    reading: "ReadOptions | None" = None
    settings: Settings = field(default_factory=Settings)
    terms: str | None = None
    glm: str | None = None
    lexicon: str | None = None
    review: str | None = None
    reviewer: str | None = None
    group_by: str | None = None
    audio: str | None = None
    leave_out: tuple[str, ...] = ()
    where: str = ""
    in_order: bool = False
    jobs: int = 1
    fail_if: tuple[str, ...] = ()
    study: "Study | None" = None
    study_path: str | None = None
    system_names: tuple[str | None, ...] = ()
    """What a study calls the system in each file of hypotheses."""

    def size(self) -> int:
        """The bytes of the inputs that are plain files, and of a folder's, but for its audio."""
        inside = (file for path in self.paths for file in glob(f"{escape(path)}/*"))  # noqa: PTH207
        files = [
            *self.paths,
            *(file for file in inside if not file.endswith(AUDIO_SUFFIXES)),
        ]
        return sum(stamp[0] for stamp in map(file_stamp, files) if stamp)

    def read_all(self) -> "tuple[Corpus, Settings, Review]":
        """The corpus, the settings with the user's lists and accepted rules, and the review."""
        from medwer_engine.evaluation.draft import choose_voters, read_draft
        from medwer_engine.recordings.corpora import read_corpus
        from medwer_engine.review import Review

        notices: list[Notice] = []
        settings = self.settings.with_files(self.terms, self.glm, self.lexicon, notices)
        if self.reading and not self.reading.has_references:
            # The vote comes before the study's names, so it is told of those systems by place.
            numbers = {name: number for number, name in enumerate(self.system_names)}
            left_out: list[Any] = [numbers.get(name, name) for name in self.leave_out]
            corpus = read_draft(self.paths, self.reading, settings, self.jobs, left_out)
            self._name_systems(corpus)
        else:
            corpus = read_corpus(self.paths, self.reading, self.jobs)
            self._name_systems(corpus)
            if self.leave_out:
                choose_voters(corpus, self.leave_out)
        corpus.notices += notices
        if self.audio is not None and not Path(self.audio).is_dir():
            raise InputError(f"{self.audio}: --audio takes a folder, and there is none here")
        corpus.audio_folder = self.audio
        review = Review(corpus, self.review, self.reviewer)
        return corpus, replace(settings, accepted=review.rules), review

    def _name_systems(self, corpus: "Corpus") -> None:
        """Gives the systems the study's names, and refuses one that fits no single system."""
        if self.study is None:
            return
        as_read = names = [system.name for system in corpus.systems]
        if any(self.system_names):
            if len(self.system_names) != len(as_read):
                raise InputError(
                    f"{self.study_path}: the inputs hold more systems than it names; where a "
                    "file holds several, list the files in hyps, and give no system a path"
                )
            names = [new or old for new, old in zip(self.system_names, as_read, strict=True)]
        for name in self.study.systems:
            if names.count(name) != 1:
                cause = (
                    "two systems have that name"
                    if name in names
                    else ("it has no path, and no input has a system of that name")
                )
                raise InputError(f"{self.study_path}: [systems.{name}]: {cause}")
        for system, name in zip(corpus.systems, names, strict=True):
            system.name = name
        if corpus.draft:
            corpus.draft.left_out = [names[as_read.index(old)] for old in corpus.draft.left_out]

    def check_output(self, path: Path, suffixes: tuple[str, ...], sources: list[str]) -> None:
        """Raise InputError if `path` would replace an input, or has none of the suffixes."""
        from medwer_engine.review import default_review_path
        from medwer_engine.support.output_file import check_output

        own = filter(None, (self.terms, self.glm, self.lexicon, self.review, self.study_path))
        given = ("/dev/stdin" if name == "-" else name for name in self.paths)
        check_output(path, [*given, *sources, *own, default_review_path()])
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: the name must end in one of {', '.join(suffixes)}")
