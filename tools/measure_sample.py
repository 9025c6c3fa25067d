"""Simulates the sample with known truth, on real systems' findings: coverage, width and winners.

python tools/measure_sample.py ../shared [TRIALS]
"""

import sys
import tempfile
from itertools import islice, permutations
from pathlib import Path

import numpy as np

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.findings import SERIOUS
from medwer_engine.review.sample import Stratum, drawn, places_in_sheet, strata
from medwer_engine.stats.audit import CONFIRMING, SIGNIFICANT, Judged, audit, has_fewer
from medwer_engine.stats.sampling import SamplingUnits

SYSTEMS = ("deepgram", "assemblyai", "scribe-v2")
# By severity, the chances of a confirmed error and of a significant one.
USUAL = {
    "critical": (0.5, 0.2),
    "major": (0.35, 0.05),
    "unrated": (0.06, 0.004),
    "minor": (0.02, 0),
}
RARE = {
    "critical": (0.1, 0.03),
    "major": (0.03, 0.005),
    "unrated": (0.01, 0.002),
    "minor": (0.01, 0),
}
CASES = {
    "usual": (USUAL, None),
    "rare harms": (RARE, None),
    "top half returned": (USUAL, "half"),
    "a tenth skipped": (USUAL, "skipped"),
    "half of the harmless also cleared": (USUAL, "flattered"),
    "all of the harmless also cleared": (USUAL, "all flattered"),
    "a tenth unsure": (USUAL, "unsure"),
}
RANDOM = np.random.default_rng(1)


def reshuffled(every: list[Stratum]) -> list[Stratum]:
    """As if the keys had other hashes. An error that systems share stays shared."""
    orders = sorted({member.order for own in every for member in own.members})
    new = dict(zip(orders, RANDOM.permutation(orders).tolist(), strict=True))
    return [
        own._replace(members=sorted(old._replace(order=new[old.order]) for old in own.members))
        for own in every
    ]


def true_verdicts(every: list[Stratum], chances: dict) -> dict[str, str]:
    truth = {}
    for own in every:
        confirmed, significant = chances[own.severity]
        for member, draw in zip(own.members, RANDOM.random(len(own.members)), strict=True):
            harm = "significant" if draw < significant else "minor"
            truth.setdefault(member.order, harm if draw < confirmed else "no_impact")
    return truth


def given_verdicts(every: list[Stratum], truth: dict, size: int, how: str | None) -> dict[str, str]:
    places = places_in_sheet(every, set(islice(drawn(every), size)))
    sheet = sorted(places, key=places.get)[: size // 2 if how == "half" else None]
    given = {order: truth[order] for order in sheet}
    for order in sheet if how in ("skipped", "unsure") else ():
        if RANDOM.random() < 0.1:
            given[order] = "unsure" if how == "unsure" else "unreviewed"
    if share := {"flattered": 0.5, "all flattered": 1}.get(how):
        chosen = zip(truth.items(), RANDOM.random(len(truth)) < share, strict=True)
        given |= {order: own for (order, own), is_in in chosen if is_in and own == "no_impact"}
    return given


def judged(every: list[Stratum], system: int, given: dict[str, str]) -> list[Judged] | None:
    found = []
    for own in (own for own in every if own.system == system):
        verdicts = [given.get(member.order, "unreviewed") for member in own.members]
        run = [*verdicts, "unreviewed"].index("unreviewed")
        found.append(Judged(own.severity, verdicts, [member.row for member in own.members], run))
    return found if all(own.run for own in found) else None


def coverage(base: list[Stratum], size: int, case: str, trials: int) -> str:
    covered, ratios, (chances, how) = [], [], CASES[case]
    for _ in range(trials):
        truth = true_verdicts(every := reshuffled(base), chances)
        given = given_verdicts(every, truth, size, how)
        for system in {own.system for own in every}:
            if own := judged(every, system, given):
                result, whole = audit(own), judged(every, system, truth)
                true = [
                    sum(part.count(names) for part in whole) for names in (CONFIRMING, SIGNIFICANT)
                ]
                true += [sum(p.count(CONFIRMING) for p in whole if p.severity not in SERIOUS)]
                ends = result.confirmed, result.significant, result.missed
                covered.append([e.low <= t <= e.high for e, t in zip(ends, true, strict=True)])
                ratios.append(result.confirmed.high / max(1, result.confirmed.low))
    return f"{min(np.mean(covered, axis=0)):.0%}, {np.median(ratios):.1f}x"


def winners(base: list[Stratum], units: SamplingUnits, rows: int, size: int, trials: int) -> float:
    """Systems are made equal by dealing their findings out at random in each recording."""
    systems, won = len(SYSTEMS), 0
    for _ in range(trials):
        deals = [RANDOM.permutation(systems) for _ in range(rows)]
        truth, dealt = true_verdicts(every := reshuffled(base), USUAL), {}
        for own in every:
            for member in own.members:
                dealt.setdefault((deals[member.row][own.system], own.severity), []).append(member)
        every = [Stratum(*key, sorted(members)) for key, members in dealt.items()]
        given = given_verdicts(every, truth, size, None)
        own = [judged(every, system, given) for system in range(systems)]
        tests = 2 * systems * (systems - 1)
        won += any(
            has_fewer(a, b, names, units, rows, tests)
            for a, b in permutations(own, 2)
            for names in (CONFIRMING, SIGNIFICANT)
        )
    return won / trials


def main(shared: str, trials: str = "300") -> None:
    folder = Path(shared, "corpora", "primock57", "consultations")
    scored = evaluate(read_corpus([folder / f"{name}.jsonl" for name in ("refs", *SYSTEMS)]))
    with tempfile.TemporaryDirectory() as scratch:
        standing = Review(scored.corpus, Path(scratch, "review.sqlite")).over(scored)
    three = [own for system in range(len(SYSTEMS)) for own in strata(standing, system)]
    print("Strata:", ", ".join(f"{own.severity} {len(own.members)}" for own in three))
    print("The least coverage of the three counts, and the confirmed count's high over its low")
    for name, base in ("One system", [own for own in three if not own.system]), ("Three", three):
        for case in CASES:
            cells = (coverage(base, size, case, int(trials)) for size in (60, 150, 400))
            print(f"| {name}: {case} | {' | '.join(cells)} |", flush=True)
    units = SamplingUnits(scored, None, None)
    for size in 60, 150, 400, 10**5:
        share = winners(three, units, len(scored), size, int(trials) // (1 if size < 1000 else 3))
        print(f"Equal systems, {size} verdicts: one beats another in {share:.1%} of trials")


if __name__ == "__main__":
    main(*sys.argv[1:])
