"""The rows for `score`, `report` and `export`."""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from loads import Files, Loads
from timing import BIN, HERE, PRODUCT, Command, Line, against, beside, faster, in_turn, run

from medwer_engine import Normalizer, analyze_corpus, flat_figures
from medwer_engine.readers import pair_inputs
from medwer_engine.recordings.speakers import Streams, cp_errors

_VOTERS = ("deepgram", "assemblyai", "scribe-v2")


class Commands:
    PARTS = ("score", "report", "million", "texts", "systems", "export", "recordings", "cpwer")
    PARTS += ("draft", "rover")

    def __init__(self, loads: Loads, meeteval: str | None, earlier: Path | None) -> None:
        self._loads, self._meeteval, self._earlier = loads, meeteval, earlier

    def score(self) -> Iterator[Line]:
        consultations = self._loads.real("consultations", "refs", "deepgram")
        for name, (refs, hyps) in (
            ("100,000 pairs", self._loads.pairs(10**5)),
            ("55 consultations", consultations),
        ):
            ours, peer = in_turn(
                (PRODUCT, "score", refs, hyps),
                (str(BIN / "medwer"), "score", "--refs", refs, "--hyps", hyps),
            )
            if json.loads(ours.output) != json.loads(peer.output):
                sys.exit(f"the figures differ from medwer's on {name}")
            yield faster(f"`score`, {name}", ours.seconds, "`medwer score`", peer.seconds)

    def report(self) -> Iterator[Line]:
        for name, files in (
            ("100,000 pairs", self._loads.pairs(10**5)),
            (
                "6,417 sentences",
                (self._loads.plain_turns(), *self._loads.real("utterances", "deepgram")),
            ),
            ("55 consultations", self._loads.real("consultations", "refs", "deepgram")),
        ):
            jiwer = sys.executable, str(HERE / "peer_jiwer.py"), *files
            ours, peer = (one.seconds for one in in_turn(self._writing(files), jiwer))
            yield faster(f"`report -o r.json`, {name}", ours, "normaliser + jiwer", peer)
        few = self._loads.pairs(3)
        ours, peer = (own.seconds for own in in_turn(self._writing(few), (PRODUCT, "score", *few)))
        yield against("`report -o r.json`, three pairs", "`score`", ours, peer, "s")

    def million(self) -> Iterator[Line]:
        small, large = in_turn(*(self._writing(self._loads.pairs(n)) for n in (10**5, 10**6)))
        yield beside("`report -o r.json`, 1,000,000 pairs", large, "100,000 pairs", small)

    def texts(self) -> Iterator[Line]:
        hard = self._loads.hard_texts(20_000)
        usual, *runs = in_turn(*map(self._writing, (self._loads.pairs(20_000), *hard.values())))
        for name, ours in zip(hard, runs, strict=True):
            work = f"{name}, 20,000 pairs"
            yield against(work, "ordinary text", ours.seconds, usual.seconds, "s")

    def systems(self) -> Iterator[Line]:
        refs, *hyps = many = self._loads.many_systems(42)
        four = (refs, *hyps[:4]), *((refs, one) for one in hyps[:4])
        together, *apart = (one.seconds for one in in_turn(*map(self._writing, four)))
        yield against("Four systems, 6,417 turns", "a run for each", together, sum(apart), "s")
        commands = [self._writing(many, "html"), self._writing(many)]
        if self._earlier:
            commands.append(("env", f"PYTHONPATH={self._earlier}", *commands[-1]))
        page, record, *earlier = in_turn(*commands)
        yield beside("HTML report, 42 systems", page, "JSON", record)
        yield from (
            beside("JSON report, 42 systems", record, "the last release", e) for e in earlier
        )

    def export(self) -> Iterator[Line]:
        for size, suffixes in (20_000, ("jsonl", "csv", "md", "html")), (10**5, ("html",)):
            files = self._loads.pairs(size)
            exports = (self._writing(files, suffix, "export", "--all") for suffix in suffixes)
            report, *runs = in_turn(self._writing(files), *exports)
            for suffix, ours in zip(suffixes, runs, strict=True):
                work = f"`export --all`, {suffix}, {size:,} pairs"
                yield beside(work, ours, "JSON report", report)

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
            times = (one.seconds for one in in_turn(self._writing(ours), self._writing(peer)))
            yield against(work, peer_name, *times, "s")

    def cpwer(self) -> Iterator[Line]:
        """That step alone, on words that are already normalised."""
        if not self._meeteval:
            return
        corpus = pair_inputs([self._loads.primock / name for name in ("textgrid", "multitalker")])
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

    def draft(self) -> Iterator[Line]:
        loads = self._loads
        _, *hyps = files = loads.real("consultations", "refs", *_VOTERS)
        ours, peer = in_turn(self._writing(("--hyps", *hyps)), self._writing(files))
        yield beside("Report on a draft, three systems", ours, "with references", peer)
        joined = (("--hyps", *(loads.joined(path, size) for path in hyps)) for size in (55, 6))
        ours, peer = in_turn(*map(self._writing, joined), rounds=1)
        yield beside("The same, as one recording of nine hours", ours, "of one hour", peer)

    def rover(self) -> Iterator[Line]:
        """On ten consultations, since it is slow. Both drafts are scored against the references."""
        if not shutil.which("sctk"):
            return
        files = self._loads.real("consultations", "refs", *_VOTERS)
        refs, *hyps = (self._loads.first(path, 10) for path in files)
        ours = run(PRODUCT, "export", "--references", "--hyps", *hyps)
        peer = run(sys.executable, str(HERE / "peer_rover.py"), *hyps)
        said = [json.loads(line)["text"] for line in Path(refs).read_text().splitlines()]
        drafts = [json.loads(line)["text"] for line in ours.output.splitlines()]
        rates = [
            flat_figures(analyze_corpus(said, texts))["sem_wer"]
            for texts in (drafts, json.loads(peer.output))
        ]
        work = f"A draft of 10 consultations, with a semWER of {rates[0]:.1%}"
        yield faster(work, ours.seconds, f"NIST's `rover`, {rates[1]:.1%}", peer.seconds)

    def _writing(self, files: Files, suffix: str = "json", *command: str) -> Command:
        scratch = self._loads.scratch
        options = "-o", str(scratch / f"out.{suffix}"), "--review", str(scratch / "review.sqlite")
        return PRODUCT, *(command or ["report"]), *files, *options
