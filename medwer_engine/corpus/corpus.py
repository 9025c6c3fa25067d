"""References and the systems' hypotheses, joined by id."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from medwer_engine.corpus.segment import Recording
from medwer_engine.support.notices import Notice
from medwer_engine.support.spans import Span

Fields = Mapping[str, Any]

NO_FIELDS: Fields = {}


class Correction(NamedTuple):
    """The right words for a span of a reference."""

    span: Span
    words: str


@dataclass(slots=True)
class Draft:
    """What is known of references that are only the systems' vote."""

    left_out: list[str] = field(default_factory=list)
    """The systems that are scored, but have no vote and make no places."""
    settled: dict[int, list[Span]] = field(default_factory=dict)
    """By row, what had been settled when the draft was exported."""

    def voters(self, names: Sequence[str]) -> list[int]:
        """The numbers of the systems that have a vote."""
        return [number for number, name in enumerate(names) if name not in self.left_out]


@dataclass(slots=True)
class System:
    """One recogniser's output. Every list is parallel to `Corpus.ids`."""

    name: str
    hyps: list[str]
    refs: list[str]
    """The corpus's own list, unless trn alternatives were chosen for this system."""
    fields: dict[int, Fields] = field(default_factory=dict)
    """By row, for the rows whose hypothesis record has fields of its own."""
    turns: MutableMapping[int, Recording] = field(default_factory=dict)
    """By row, where more is known of a hypothesis than its text, which is `text_of` these."""
    whole: dict[str, Recording] = field(default_factory=dict)
    """By name, the recordings that came whole. Resegmentation cuts them into their rows."""


@dataclass(slots=True)
class Corpus:
    """The references, a row for each id, and every system's hypotheses for them."""

    ids: list[str]
    refs: list[str]
    fields: list[Fields]
    """Each reference record's other fields. Rows without any share one empty mapping."""
    systems: list[System]
    inputs: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each path that was given, references first, and the files that were read for it."""
    reference_column: str | None = None
    """Its name, if the first input holds hypotheses too."""
    stamps: dict[str, tuple[int, int] | None] = field(default_factory=dict)
    """By source, its `file_stamp` when it was read."""
    audio_root: str = ""
    """The folder that relative audio paths start from."""
    audio_folder: str | None = None
    """Where the user says that the recordings are."""
    notices: list[Notice] = field(default_factory=list)
    """Sentences for every output: what `--missing` touched, files passed over, and so on."""
    missing_pairs: int = 0
    """How many pairs `--missing` skipped or filled."""
    markup_pairs: int = 0
    """How many pairs, over all systems, had labels, times or other markup taken off."""
    turns: MutableMapping[int, Recording] = field(default_factory=dict)
    """By row, where more is known of a reference than its text, which is `text_of` these."""
    recordings: dict[str, list[int]] = field(default_factory=dict)
    """By name, each recording's rows in order of their start. Other rows stand alone."""
    recording_field: str | None = None
    """The input field that names them."""
    alternatives: dict[int, str] = field(default_factory=dict)
    """By row, the references that were written with trn's alternatives."""
    ignored: list[Fields] = field(default_factory=list)
    """The stretches that the references leave out of scoring, as STM does."""
    draft: Draft | None = None
    """None if people wrote the references."""
    corrections: Mapping[int, Sequence[Correction]] = field(default_factory=dict)
    """By row, those that are in `refs`. Their spans are of the references as they were read."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def sources(self) -> list[str]:
        """The files that were read, references first."""
        return [file for _, files in self.inputs for file in files]

    def row_fields(self, system: int, row: int) -> Fields:
        """A row's fields: the reference's, and then the system's own."""
        own = self.systems[system].fields.get(row)
        return {**own, **self.fields[row]} if own else self.fields[row]
