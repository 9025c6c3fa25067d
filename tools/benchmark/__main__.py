"""Prints the speed table, with each peer run beside the product.

    python tools/benchmark ../shared [score report million recording screen keys review]

The folder holds `tools/make_load.py` and `corpora/primock57`. Needs a POSIX system.
"""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from terminal import Terminal

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.review import VERDICTS, Entry

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
PRODUCT = str(BIN / "medwer-tui")
PARTS = ("score", "report", "million", "recording", "screen", "keys", "review")
KEYS = {"Moving": "j", "Paging": "\x1b[6~", "Flagging": "f"}
JUDGEMENTS = 50_000
SEEN_WHEN_SCORED = "findings"

Line = tuple[str, str, str, str]


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def run(*command: str, repeats: int = 1) -> Run:
    """The median of whole-process wall times, and the peak of the largest process."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        unit = 1e6 if sys.platform == "darwin" else 1e3
        runs.append(Run(time.perf_counter() - start, usage.ru_maxrss / unit, output))
    return sorted(runs)[len(runs) // 2]


class Benchmark:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self.scratch = shared, scratch
        self.load = cache(self._load)
        self.jiwer = cache(
            lambda: run(sys.executable, str(HERE / "peer_jiwer.py"), *self.load(10**5))
        )
        self.report_on = cache(self._report_on)

    def score(self) -> Iterator[Line]:
        folder = self.shared / "corpora/primock57/consultations"
        consultations = str(folder / "refs.jsonl"), str(folder / "deepgram.jsonl")
        for name, (refs, hyps) in {
            "100,000 pairs": self.load(10**5),
            "55 consultations": consultations,
        }.items():
            ours = run(PRODUCT, "score", refs, hyps, repeats=5)
            peer = run(str(BIN / "medwer"), "score", "--refs", refs, "--hyps", hyps)
            if json.loads(ours.output) != json.loads(peer.output):
                sys.exit(f"the figures differ from medwer's on {name}")
            yield faster(f"`score`, {name}", ours, "`medwer score`", peer)
            if refs != consultations[0]:
                yield faster(f"`score`, {name}", ours, "normaliser + jiwer", self.jiwer())

    def report(self) -> Iterator[Line]:
        ours = self.report_on(self.load(10**5))
        yield faster("`report -o r.json`, 100,000 pairs", ours, "normaliser + jiwer", self.jiwer())

    def million(self) -> Iterator[Line]:
        small, large = (self.report_on(self.load(size)) for size in (10**5, 10**6))
        ours = f"{large.seconds:.0f} s, {large.peak_mb:,.0f} MB"
        ratio = f"{large.seconds / small.seconds:.1f}x the time"
        yield "The same, 1,000,000 pairs", ours, f"100,000 pairs: {small.seconds:.1f} s", ratio

    def recording(self) -> Iterator[Line]:
        short, long = (self._recording(words) for words in (10**4, 10**5))
        times = [self.report_on(files).seconds for files in (long, short)]
        yield against("`report`, one recording of 100,000 words", "10,000 words", *times, "s")
        costs = []
        for files in (long, short):
            with self._explorer(files) as terminal:
                terminal.wait_for("more findings")
                terminal.press("\r")
                terminal.press("\x1b[H")
                costs.append(terminal.latency(KEYS["Paging"], times=40))
        yield against("Paging through it", "10,000 words", *costs, "ms")

    def screen(self) -> Iterator[Line]:
        def first_screen(terminal: Terminal) -> float:
            with terminal:
                return terminal.wait_for("Reading|Scoring")

        files, empty = self.load(10**6), (sys.executable, str(HERE / "peer_empty_app.py"))
        times = [
            (first_screen(self._explorer(files)), first_screen(Terminal(*empty))) for _ in range(7)
        ]
        medians = map(statistics.median, zip(*times, strict=True))
        yield against("First screen, 1,000,000 pairs", "an empty Textual app", *medians, "s")

    def keys(self) -> Iterator[Line]:
        costs, stalls = [], []
        for size in (10**6, 10**3):
            with self._explorer(self.load(size)) as terminal:
                terminal.wait_for(SEEN_WHEN_SCORED)
                terminal.settle(1)
                # Few enough pages that the small table does not run out.
                costs.append(
                    {name: terminal.latency(keys, times=40) for name, keys in KEYS.items()}
                )
                stalls.append(_longest_stall(terminal))
        for name in KEYS:
            yield against(f"{name}, 1,000,000 rows", "1,000 rows", *(c[name] for c in costs), "ms")
        yield against("Slowest key during sorts and a filter", "1,000 rows", *stalls, "ms")

    def review(self) -> Iterator[Line]:
        files, costs = self.load(30_000), []
        for size in (JUDGEMENTS, 0):
            path = self.scratch / f"judged-{size}.sqlite"
            _judge(files, path, size)
            with Terminal(PRODUCT, *files, "--review", str(path)) as terminal:
                terminal.wait_for(SEEN_WHEN_SCORED)
                terminal.settle(1)
                terminal.press("3")
                terminal.settle(3)
                own = {name: terminal.latency(KEYS[name], 40) for name in ("Moving", "Flagging")}
                waits = [(terminal.press("v"), terminal.press("2"))[1] for _ in range(40)]
                costs.append(own | {"A verdict": statistics.median(waits) * 1000})
        for name in costs[0]:
            work = f"{name} in the Findings tab, {JUDGEMENTS:,} judgements"
            yield against(work, "none", *(cost[name] for cost in costs), "ms")

    def _load(self, size: int) -> tuple[str, str]:
        folder = self.scratch / str(size)
        run(sys.executable, str(self.shared / "tools/make_load.py"), str(size), str(folder))
        return str(folder / "refs.jsonl"), str(folder / "hyps.jsonl")

    def _recording(self, words: int) -> tuple[str, str]:
        folder, sides = self.shared / "corpora/primock57/utterances", {"refs": [], "deepgram": []}
        rows = zip(*((folder / f"{n}.jsonl").read_text().splitlines() for n in sides), strict=True)
        said = 0
        for pair in cycle(list(rows)):
            for texts, line in zip(sides.values(), pair, strict=True):
                texts.append(json.loads(line)["text"])
            if (said := said + len(sides["refs"][-1].split())) >= words:
                break
        (self.scratch / f"words-{words}").mkdir()
        paths = [self.scratch / f"words-{words}" / f"{name}.jsonl" for name in sides]
        for path, texts in zip(paths, sides.values(), strict=True):
            path.write_text(json.dumps({"id": "recording", "text": " ".join(texts)}))
        return str(paths[0]), str(paths[1])

    def _report_on(self, files: tuple[str, str]) -> Run:
        return run(PRODUCT, "report", *files, "-o", str(self.scratch / "r.json"), *self._review())

    def _explorer(self, files: tuple[str, str]) -> Terminal:
        return Terminal(PRODUCT, *files, *self._review())

    def _review(self) -> tuple[str, str]:
        return "--review", str(self.scratch / "review.sqlite")


def _judge(files: tuple[str, str], path: Path, size: int) -> None:
    """Verdicts on findings, by as many reviewers as it takes."""
    scored = evaluate(read_corpus(files))
    events = scored.scores[0].findings
    places = list(zip(events.rows.tolist(), events.ranks.tolist(), strict=True))
    for done in range(0, size, len(places)):
        review = Review(scored.corpus, path, f"reviewer {done}")
        review.over(scored)
        given = zip(cycle(VERDICTS), places[: size - done], strict=False)
        review.record("verdict", (Entry("verdict", verdict, 0, *at) for verdict, at in given))
        review.close()


def _longest_stall(terminal: Terminal) -> float:
    """Keeps pressing keys while the table sorts by every column, then while it filters."""
    waits = []
    for _ in range(10):
        terminal.press("s")
        waits += [terminal.press(keys) for keys in "jk" * 15]
    waits += [terminal.press(keys) for keys in "/chest pain wer>0.1 " + " \x7f" * 20]
    return max(waits) * 1000


def faster(work: str, ours: Run, peer_name: str, peer: Run) -> Line:
    ratio = f"{peer.seconds / ours.seconds:.1f}x as fast"
    return work, f"{ours.seconds:.2f} s", f"{peer_name}: {peer.seconds:.1f} s", ratio


def against(work: str, peer_name: str, ours: float, peer: float, unit: str) -> Line:
    digits = 2 if unit == "s" else 1
    ratio = f"{ours / peer:.1f}x the time"
    return work, f"{ours:.{digits}f} {unit}", f"{peer_name}: {peer:.{digits}f} {unit}", ratio


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | medwer-tui | Beside it | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options.shared.resolve(), Path(scratch))
        for part in options.parts:
            for line in getattr(benchmark, part)():
                print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
