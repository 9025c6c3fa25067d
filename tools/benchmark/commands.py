"""The rows for `score`, `report` and `export`."""

import json
import sys
import time
from collections.abc import Iterator
from functools import cache

from loads import Files, Loads
from timing import BIN, HERE, PRODUCT, Line, Run, against, beside, faster, run

from medwer_engine import Normalizer
from medwer_engine.readers import read_corpus
from medwer_engine.recordings.cpwer import Streams, cp_errors

_JIWER = "normaliser + jiwer"


class Commands:
    PARTS = ("score", "report", "million", "texts", "systems", "export", "recordings", "cpwer")

    def __init__(self, loads: Loads, meeteval: str | None) -> None:
        self._loads, self._meeteval = loads, meeteval
        self._jiwer = cache(
            lambda: run(sys.executable, str(HERE / "peer_jiwer.py"), *loads.pairs(10**5)).seconds
        )
        self._report = cache(self._write)

    def score(self) -> Iterator[Line]:
        pairs = self._loads.pairs(10**5)
        consultations = self._loads.real("consultations", "refs", "deepgram")
        for name, (refs, hyps) in ("100,000 pairs", pairs), ("55 consultations", consultations):
            ours = run(PRODUCT, "score", refs, hyps, repeats=5)
            peer = run(str(BIN / "medwer"), "score", "--refs", refs, "--hyps", hyps)
            if json.loads(ours.output) != json.loads(peer.output):
                sys.exit(f"the figures differ from medwer's on {name}")
            yield faster(f"`score`, {name}", ours.seconds, "`medwer score`", peer.seconds)
            if refs == pairs[0]:
                yield faster(f"`score`, {name}", ours.seconds, _JIWER, self._jiwer())

    def report(self) -> Iterator[Line]:
        ours = self._report(self._loads.pairs(10**5))
        yield faster("`report -o r.json`, 100,000 pairs", ours.seconds, _JIWER, self._jiwer())

    def million(self) -> Iterator[Line]:
        small, large = (self._report(self._loads.pairs(size)) for size in (10**5, 10**6))
        yield beside("The same, 1,000,000 pairs", large, "100,000 pairs", small)

    def texts(self) -> Iterator[Line]:
        usual = self._report(self._loads.pairs(20_000)).seconds
        for name, files in self._loads.hard_texts(20_000).items():
            ours = self._report(files).seconds
            yield against(f"{name}, 20,000 pairs", "ordinary text", ours, usual, "s")

    def systems(self) -> Iterator[Line]:
        refs, *hyps = many = self._loads.many_systems(42)
        together = self._report((refs, *hyps[:4])).seconds
        apart = sum(self._report((refs, one)).seconds for one in hyps[:4])
        yield against("Four systems, 6,417 turns", "a run for each", together, apart, "s")
        yield beside(
            "HTML report, 42 systems", self._report(many, "html"), "JSON", self._report(many)
        )

    def export(self) -> Iterator[Line]:
        files = self._loads.pairs(20_000)
        for suffix in ("jsonl", "csv", "md", "html"):
            ours, name = self._write(files, suffix, "export", "--all"), f"`export --all`, {suffix}"
            yield beside(f"{name}, 20,000 pairs", ours, "JSON report", self._report(files))

    def recordings(self) -> Iterator[Line]:
        loads = self._loads
        turns, cut = loads.real("utterances", "refs", "deepgram")
        for work, ours, peer_name, peer in (
            (
                "Whole recordings against 6,417 turns",
                (turns, *loads.real("consultations", "deepgram")),
                *("plain pairs", (loads.plain_turns(), cut)),
            ),
            (
                "Ten hours with 20 speakers",
                loads.long_recording(10, 20),
                *("one hour", loads.long_recording(1, 20)),
            ),
            ("One text of 100,000 words", loads.one_text(10**5), "10,000", loads.one_text(10**4)),
        ):
            times = (self._write(files, repeats=3).seconds for files in (ours, peer))
            yield against(work, peer_name, *times, "s")

    def cpwer(self) -> Iterator[Line]:
        """That step alone, on words that are already normalised."""
        if not self._meeteval:
            return
        corpus = read_corpus([self._loads.primock / name for name in ("textgrid", "multitalker")])
        normalise = Normalizer()

        def words(text: str) -> list[str]:
            return normalise(text).split()

        recordings = [
            (Streams([corpus.turns[row] for row in rows], words), Streams([heard], words))
            for name, rows in corpus.recordings.items()
            if (heard := corpus.systems[0].whole[name])
        ]
        start = time.perf_counter()
        errors = sum(sum(cp_errors(*sides)) for sides in recordings)
        ours, path = time.perf_counter() - start, self._loads.scratch / "streams.json"
        path.write_text(json.dumps([[side.words for side in sides] for sides in recordings]))
        theirs, peer = json.loads(run(self._meeteval, str(HERE / "peer_meeteval.py"), str(path))[2])
        if theirs != errors:
            sys.exit("cpWER differs from meeteval's")
        yield faster("cpWER, 55 recordings", ours, "meeteval", peer)

    def _write(self, files: Files, suffix: str = "json", *command: str, repeats: int = 1) -> Run:
        scratch = self._loads.scratch
        options = "-o", str(scratch / f"out.{suffix}"), "--review", str(scratch / "review.sqlite")
        return run(PRODUCT, *(command or ["report"]), *files, *options, repeats=repeats)
