"""Which rows go together by chance: those of one recording, or else those of one speaker."""

import re
import zlib
from dataclasses import dataclass

import numpy as np

from medwer_engine.corpus.fields import PERSON_FIELDS, fields_called
from medwer_engine.corpus.speakers import role_of
from medwer_engine.errors import InputError
from medwer_engine.evaluation.columns import Column, Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.stats.permutation_test import FEWEST_UNITS, FLIPS, SEED

UTTERANCE = "utterance"
# Independent units pooled at random have the same sampling variance, and cost far less.
_MOST_BLOCKS = 2_000
_MEMBER = re.compile(r"""[^\s,"'\[\]][^,"'\[\]]*""")


@dataclass(frozen=True)
class Resampling:
    """What was resampled, and how, for a report to state."""

    unit: str
    units: int
    resamples: int = FLIPS
    seed: int = SEED


class SamplingUnits:
    """The chosen rows, by their independent units."""

    def __init__(self, evaluation: Evaluation, mask: Mask | None, group_by: str | None) -> None:
        self.rows = slice(None) if mask is None else mask
        self.field = resampling_field(evaluation, group_by)
        hashes = _unit_hashes(evaluation, self.field)[self.rows]
        distinct, self.units = np.unique(hashes, return_inverse=True)
        self.resampling = Resampling(self.field or UTTERANCE, len(distinct))
        self.size = max(1, min(len(distinct), _MOST_BLOCKS))
        self.blocks: Column = self.units % self.size
        self.noun = _noun(evaluation, self.field)

    def sums(self, column: Column) -> Column:
        """Whole numbers, so that they are exact in whatever order they are added."""
        return np.bincount(self.blocks, column[self.rows], self.size)


def resampling_field(evaluation: Evaluation, group_by: str | None) -> str | None:
    """The field that names the independent units, or None for single rows."""
    if group_by is None:
        people = None if evaluation.recording_field else people_field(evaluation)
        is_many = people and len(evaluation.field(people).values) >= FEWEST_UNITS
        return people if is_many else evaluation.recording_field
    if name := evaluation.field_named(group_by):
        return name
    if group_by.casefold() in ("id", "none", UTTERANCE):
        return None
    choices = ", ".join([*evaluation.field_names, UTTERANCE])
    raise InputError(f"--group-by: the input has no field '{group_by}'; choose from {choices}")


def people_field(evaluation: Evaluation) -> str | None:
    """The field that tells one person from another throughout the corpus."""
    for name in fields_called(PERSON_FIELDS, evaluation.field_names):
        labels = [label for label in evaluation.field(name).values if label]
        are_roles = len(labels) < FEWEST_UNITS and all(role_of(label, labels) for label in labels)
        if not are_roles and not _recur(evaluation, name):
            return name
    return None


def _noun(evaluation: Evaluation, field: str | None) -> str:
    if field is None:
        return evaluation.row_noun
    if field == evaluation.corpus.recording_field:
        return "recording"
    return "speaker" if field == people_field(evaluation) else f"{field} group"


def _recur(evaluation: Evaluation, field: str) -> bool:
    """Whether the labels start again in each recording, as A and B do."""
    index = evaluation.field(field)
    return bool(evaluation.recording_field) and any(
        len(set(index.codes[rows].tolist())) == len(index.values) > 1
        for rows in evaluation.corpus.recordings.values()
    )


def _joined_by_members(values: list[str]) -> list[str]:
    """Lists of people that share someone, such as a doctor, are one unit, and get one name."""
    if not any(value.startswith("[") for value in values):
        return values
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while (next_up := leaders.setdefault(name, name)) != name:
            leaders[name], name = leaders[next_up], next_up
        return name

    members = [_MEMBER.findall(value) or [value] for value in values]
    for names in members:
        found = list(map(leader, names))
        leaders |= dict.fromkeys(found, min(found))
    return [leader(names[0]) for names in members]


def _unit_hashes(evaluation: Evaluation, field: str | None) -> Column:
    """A number for each row's unit that does not depend on the order of the rows."""

    def hashes(names: list[str]) -> Column:
        encoded = map(str.encode, names)
        numbers = (zlib.crc32(name) << 31 ^ zlib.adler32(name) for name in encoded)
        return np.fromiter(numbers, np.int64, len(names))

    if field is None:
        return hashes(evaluation.corpus.ids)
    index = evaluation.field(field)
    shared = hashes(_joined_by_members(index.values))[index.codes]
    named = np.array([bool(value) for value in index.values])[index.codes]
    return shared if named.all() else np.where(named, shared, hashes(evaluation.corpus.ids))
