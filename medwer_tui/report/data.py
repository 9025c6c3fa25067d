"""What a report is made from: the results, and the inputs by name and hash."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from medwer_engine.corpus.corpus import Corpus
from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review import Review, Standing
from medwer_engine.stats.summary import Summary, SystemSummary
from medwer_engine.support.textfile import file_stamp, shown_path
from medwer_engine.support.wording import counted


class InputRecord(NamedTuple):
    """A file by name and hash. No path leaves the machine in a report."""

    name: str
    sha256: str | None
    """None where what was read cannot be read again: a pipe, or a file edited since."""


@dataclass(frozen=True)
class ReportData:
    """The results that a report is about, for the rows in `mask`."""

    standing: Standing
    summary: Summary
    review: Review
    mask: Mask | None

    @property
    def evaluation(self) -> Evaluation:
        return self.standing.evaluation

    @property
    def noun(self) -> str:
        return self.evaluation.row_noun

    @property
    def unit(self) -> str:
        """What a system's `recordings` count: whole consultations, or else rows."""
        in_recordings = sum(map(len, self.evaluation.corpus.recordings.values()))
        is_whole = self.noun == "recording" or 2 * in_recordings > len(self.evaluation)
        return "consultation" if is_whole else self.noun

    @property
    def is_sampled(self) -> bool:
        """Whether people judged a sample. A system with no findings has an audit without one."""
        return any(system.audit and system.audit.sampled for system in self.summary.systems)

    @property
    def is_unsettled(self) -> bool:
        """Whether it is of a draft that can rank no system yet."""
        return bool(self.summary.draft and self.summary.draft.left)

    @cached_property
    def order(self) -> list[int]:
        """The systems' numbers: the possibly safest first, then by serious errors or semWER."""

        def standing(number: int) -> tuple[bool, bool, float]:
            system = self.summary.systems[number]
            rate = system.compared["serious_rate"].rate.value
            order = system.figures.rates["sem_wer"].value if rate is None else rate
            return system.name not in self.summary.safest.names, rate is None, order or 0

        as_given = list(range(len(self.summary.systems)))
        return as_given if self.is_unsettled else sorted(as_given, key=standing)

    @cached_property
    def ranked(self) -> list[SystemSummary]:
        return [self.summary.systems[number] for number in self.order]

    @cached_property
    def files(self) -> list[InputRecord]:
        return input_files(self.evaluation.corpus)


def input_files(corpus: Corpus) -> list[InputRecord]:
    """Each file that was read. Files of one name are told apart by their folder's."""
    paths = [Path(source) for source in corpus.sources]
    uses = Counter(path.name for path in set(paths))
    files = []
    for source, path in zip(corpus.sources, paths, strict=True):
        folder = shown_path(path.absolute().parent.name)
        name = (f"{folder}/" if uses[path.name] > 1 else "") + shown_path(path.name)
        if file_stamp(source) != corpus.stamps.get(source):
            files.append(InputRecord(f"{name} (changed since it was read)", None))
            continue
        digest = None if source == "-" else _sha256(path)
        files.append(InputRecord(name if digest or not name.isdigit() else "a pipe", digest))
    return files


def by_input(files: Sequence[InputRecord], corpus: Corpus) -> list[InputRecord]:
    """One for each input, the references first. A folder's files stand together."""
    remaining, merged = iter(files), []
    for path, read in corpus.inputs:
        own = list(islice(remaining, len(read)))
        folder = shown_path(Path(path).resolve().name)
        merged.append(own[0] if read == [path] else together(own, f" in {folder}/"))
    return merged


def together(files: Sequence[InputRecord], where: str = "") -> InputRecord:
    """Several files as one, whose hash is that of their hashes, sorted, one a line."""
    hashes = sorted(file.sha256 for file in files if file.sha256)
    digest = hashlib.sha256("".join(f"{line}\n" for line in hashes).encode()).hexdigest()
    return InputRecord(
        counted(len(files), "file") + where, digest if len(hashes) == len(files) else None
    )


def _sha256(path: Path) -> str | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
