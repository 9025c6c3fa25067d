"""The rows for the explorer, driven on a pseudo-terminal."""

import statistics
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from loads import Files, Loads
from terminal import Terminal
from timing import HERE, PRODUCT, Line, against

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.evaluation.scoring import rescore
from medwer_engine.review import VERDICTS
from medwer_engine.support.workers import default_jobs

KEYS = {"Moving": "j", "Paging": "\x1b[6~", "Flagging": "f"}
JUDGEMENTS = 50_000
SEEN_WITH_ROWS = "findings"


class Explorer:
    PARTS = ("screen", "rows", "keys", "paging", "review", "settling", "equivalence")

    def __init__(self, loads: Loads) -> None:
        self._loads = loads

    def screen(self) -> Iterator[Line]:
        def first_screen(terminal: Terminal) -> float:
            with terminal:
                return terminal.wait_for("Reading|Scoring")

        files, empty = self._loads.pairs(10**6), (sys.executable, str(HERE / "peer_empty_app.py"))
        times = [
            (first_screen(self._explorer(files)), first_screen(Terminal(*empty))) for _ in range(7)
        ]
        medians = map(statistics.median, zip(*times, strict=True))
        yield against("First screen, 1,000,000 pairs", "an empty Textual app", *medians, "s")

    def rows(self) -> Iterator[Line]:
        for size in (10**5, 10**6):
            firsts = []
            for attempt in range(5):
                with self._explorer(self._loads.pairs(size)) as terminal:
                    firsts.append(terminal.wait_for(SEEN_WITH_ROWS))
                    whole = _wait_until_scored(terminal, size) if attempt == 4 else 0
            first = statistics.median(firsts)
            yield against(f"First rows, {size:,} pairs", "all of them", first, whole, "s")
            yield f"The explorer's peak, {size:,} pairs", f"{terminal.peak_mb:,.0f} MB", "", ""

    def keys(self) -> Iterator[Line]:
        costs, stalls = [], []
        for size in (10**6, 10**3):
            with self._explorer(self._loads.pairs(size)) as terminal:
                _wait_until_scored(terminal, size)
                # Few enough pages that the small table does not run out.
                costs.append(
                    {name: terminal.latency(keys, times=40) for name, keys in KEYS.items()}
                )
                stalls.append(_slowest_keys(terminal))
        for name in KEYS:
            yield against(f"{name}, 1,000,000 rows", "1,000 rows", *(c[name] for c in costs), "ms")
        for name in stalls[0]:
            yield against(
                f"Slowest key during {name}", "1,000 rows", *(s[name] for s in stalls), "ms"
            )

    def review(self) -> Iterator[Line]:
        files, costs = self._loads.pairs(30_000), []
        for size in (JUDGEMENTS, 0):
            path = self._loads.scratch / f"judged-{size}.sqlite"
            _judge(files, path, size)
            with Terminal(PRODUCT, *files, "--review", str(path)) as terminal:
                _wait_until_scored(terminal, 30_000)
                terminal.press("3")
                terminal.settle(3)
                own = {name: terminal.latency(KEYS[name], 40) for name in ("Moving", "Flagging")}
                waits = [(terminal.press("v"), terminal.press("2"))[1] for _ in range(40)]
                costs.append(own | {"A verdict": statistics.median(waits) * 1000})
        for name in costs[0]:
            work = f"{name} in the Findings tab, {JUDGEMENTS:,} judgements"
            yield against(work, "none", *(cost[name] for cost in costs), "ms")

    def settling(self) -> Iterator[Line]:
        """`z` always changes the draft, so its consultation is scored again for every system."""
        hyps = self._loads.real("consultations", "deepgram", "assemblyai", "scribe-v2")
        with self._explorer(("--hyps", *hyps)) as terminal:
            terminal.wait_for("0 settled")
            terminal.settle(2)
            waits = [[terminal.until_still(keys) for keys in "jz"] for _ in range(20)]
        moving, settling = map(statistics.median, zip(*waits, strict=True))
        work = "Settling a place, until the figures follow"
        yield against(work, "moving to another", settling, moving, "ms")

    def equivalence(self) -> Iterator[Line]:
        corpus, start = read_corpus(self._loads.pairs(10**5)), time.perf_counter()
        scored, middle = evaluate(corpus, jobs=default_jobs()), time.perf_counter()
        rescore(scored, (("tummy", "stomach"),), default_jobs())
        times = time.perf_counter() - middle, middle - start
        yield against("Accepting an equivalence, 100,000 pairs", "scoring them", *times, "s")

    def paging(self) -> Iterator[Line]:
        costs = []
        for words in (10**5, 10**4):
            with self._explorer(self._loads.one_text(words)) as terminal:
                terminal.wait_for("more findings")
                terminal.press("\r")
                terminal.press("\x1b[H")
                costs.append(terminal.latency(KEYS["Paging"], times=40))
        yield against("Paging through one text of 100,000 words", "10,000", *costs, "ms")

    def _explorer(self, files: Files) -> Terminal:
        return Terminal(PRODUCT, *files, "--review", str(self._loads.scratch / "review.sqlite"))


def _wait_until_scored(terminal: Terminal, size: int) -> float:
    seconds = terminal.wait_for(f"  {size:,} (utterances|rows)")
    terminal.settle(1)
    return seconds


def _judge(files: Files, path: Path, size: int) -> None:
    """Verdicts on findings, by as many reviewers as it takes."""
    scored = evaluate(read_corpus(files))
    events = scored.scores[0].findings
    places = list(zip(events.rows.tolist(), events.ranks.tolist(), strict=True))
    for done in range(0, size, len(places)):
        review = Review(scored.corpus, path, f"reviewer {done}")
        review.over(scored)
        given = zip(cycle(VERDICTS), places[: size - done], strict=False)
        review.record("verdict", (review.judgement("verdict", v, 0, *at) for v, at in given))
        review.close()


def _slowest_keys(terminal: Terminal) -> dict[str, float]:
    """Keeps pressing keys while the table sorts by every column, then while it filters."""
    terminal.settle(6)  # A message that fades would pass for the answer to an idle key.
    waits = []
    for _ in range(10):
        waits += [terminal.press(keys) for keys in "s" + "jk" * 15]
    typing = [terminal.press(keys) for keys in "/chest pain wer>0.1 " + " \x7f" * 20]
    return {"sorts": max(waits) * 1000, "a search": max(typing) * 1000}
