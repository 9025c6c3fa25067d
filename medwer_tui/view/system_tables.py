"""One system's tallies as tables."""

from collections.abc import Sequence
from dataclasses import replace

from medwer_engine.evaluation.metrics import LOST_RATE, METRICS, RECALLS, Metric, Rate
from medwer_engine.findings import SEVERITIES
from medwer_engine.query import condition
from medwer_engine.semantic import RULES
from medwer_engine.stats.figures import Band
from medwer_engine.stats.sampling import UTTERANCE, Resampling
from medwer_engine.stats.summary import SystemTallies
from medwer_engine.stats.terms import ConfusionTally, TermTally
from medwer_engine.support.wording import counted
from medwer_tui.view.blocks import (
    NOTHING,
    SEVERITY_MARKS,
    Bar,
    Cell,
    Column,
    Table,
    TableRow,
    bar_cell,
    count_cell,
    percent,
    rate_cell,
)
from medwer_tui.view.coverage import (
    covering,
    is_unknown,
    lower_bounds,
    metric_cell,
    metric_title,
    shown_metrics,
    unchecked_note,
)

SEVERITY_MEANINGS = {
    "critical": "As written, it gives another drug, dose, side or fact, or hides a passage.",
    "major": "Clinical content is lost or garbled.",
    "unrated": "A word is changed, lost or added, and no rule can say whether it matters.",
    "minor": "A plural, a recognisable misspelling, or a brand for its generic.",
}
KIND_MEANINGS = {
    "drug": "A drug is lost, garbled, invented, or becomes another drug.",
    "number": "A value, sign, range or comparator changes.",
    "unit": "A unit changes or is lost, units of time included.",
    "frequency": "A schedule changes, such as weekly to daily.",
    "negation": "A negation is lost, added or moved, and a statement flips.",
    "laterality": "Left and right swap, or a body part loses its side.",
    "answer": "A yes or no answer flips or is lost.",
    "term": "Another clinical term is lost, invented or replaced.",
    "history": "A condition passes to another person: a relative, or the patient.",
    "certainty": "A possible or past condition reads as sure or present, or the reverse.",
    "dropped": "A passage is missing.",
    "loop": "The hypothesis repeats a passage that the reference does not.",
    "invented": "There is speech where the reference has none.",
    "speaker": "Clinical content is given to the wrong person.",
    "other": "Any other word with content is changed, lost or added.",
}
SAID = Column("said", "How often the references have it.", numeric=True)
MISSED = Column("missed", "How often the hypothesis has other words there, or none.", numeric=True)
INVENTED = Column("invented", "How often a hypothesis has it where it was not said.", numeric=True)
RECALL = Column("recall", "The share of what was said that came through.", numeric=True)
HEARD_AS = Column("heard as", f"What stood in its place; {NOTHING} is nothing.", stretch=2)
CHART = Column("", optional=2)
_SEVERITY_COLUMNS = [
    Column(f"{SEVERITY_MARKS[name]} {name}", SEVERITY_MEANINGS[name], numeric=True)
    for name in SEVERITIES
]
_PROTOCOL_ROWS = {
    "substitutions": ("substitutions>0", "Reference words replaced by another word."),
    "deletions": ("deletions>0", "Reference words with nothing in their place."),
    "insertions": ("insertions>0", "Hypothesis words with no reference word."),
    "skipped": (
        "is:skipped",
        "Pairs whose reference normalises to nothing. They count in no protocol figure, "
        "but are still checked for invented speech.",
    ),
}


def system_tables(
    system: SystemTallies, resampling: Resampling, most: int, noun: str = "row"
) -> list[Table]:
    """The summary of one system, with at most `most` rows in each list of words."""
    coverage = system.figures.coverage
    missed = _missed_terms("Most missed terms", system.missed_terms[:most], "missed", "invented")
    if system.figures.is_of_draft:
        tables = _findings(system), missed, rule_table(system.findings_by_rule, most)
        counts = (lower_bounds(covering(table, coverage), [system.figures]) for table in tables)
        return [
            rates_table(system, resampling, noun),
            *counts,
            confusion_table(system.confusions[:most]),
        ]
    protocol = _missed_terms(
        "Most missed protocol terms", system.missed_protocol_terms[:most], "protocol_missed"
    )
    if not system.figures.rates["medical_wer"].whole:
        protocol = replace(protocol, empty="Nothing on the protocol's list was said.")
    return [
        rates_table(system, resampling, noun),
        *(covering(table, coverage) for table in (_findings(system), _types(system), missed)),
        confusion_table(system.confusions[:most]),
        covering(protocol, coverage),
        _histogram(system.wer_histogram, noun),
        covering(_keywords(system.keywords_by_category), coverage),
        _forgiven(system.forgiven),
        covering(rule_table(system.findings_by_rule, most), coverage),
    ]


def resampling_note(resampling: Resampling, noun: str) -> str:
    """Says what the intervals were sampled by. `noun` is what a row is called."""
    unit = noun if resampling.unit == UTTERANCE else resampling.unit
    return f"95% intervals, by {unit} ({resampling.units:,})"


def interval_cell(metric: Metric, interval: tuple[float, float] | None) -> Cell:
    """An interval as a cell, in its metric's unit."""
    if interval is None:
        return Cell("–", "muted")
    digits = 1 if metric.per == 100 else 2
    low, high = (f"{end * metric.per:.{digits}f}" for end in interval)
    # Beyond an error for every word, the digits only say that there is little data.
    high = f"{metric.per}+" if interval[0] < 1 < interval[1] else high
    return Cell(f"{low}–{high}", "muted", interval[0])


def metric_query(metric: Metric) -> str:
    """The filter for the rows that count against a metric."""
    if metric is METRICS["medical_wer"]:
        return "med_edits>0"
    return f"{metric.key}<1" if metric.higher_is_better else f"{metric.key}>0"


def heard_as(tally: TermTally, most: int = 4) -> str:
    """What stood in a term's place: the `most` commonest readings, with their counts."""
    readings = list(tally.heard_as.items())[:most]
    return ", ".join((text or NOTHING) + (f" ×{n}" if n > 1 else "") for text, n in readings)


def _missed_terms(title: str, terms: Sequence[TermTally], *keys: str) -> Table:
    rows = [
        TableRow(
            [
                *(Cell(term.term), count_cell(term.missed), count_cell(term.said)),
                *(count_cell(term.invented), Cell(heard_as(term), "muted")),
            ],
            " or ".join(condition(key, term.term) for key in keys),
            f"'{term.term}' was said {counted(term.said, 'time')}, missed {term.missed:,} "
            f"and invented {term.invented:,}.",
        )
        for term in terms
    ]
    columns = [Column("term", stretch=1), MISSED, SAID, INVENTED._replace(optional=1), HEARD_AS]
    return Table(title, columns, rows, empty="No term was missed.")


def confusion_table(confusions: Sequence[ConfusionTally]) -> Table:
    """What was said, what was heard for it, and how often."""
    rows = [
        TableRow(
            [count_cell(confusion.count), Cell(confusion.said), Cell(confusion.heard)],
            f"{condition('said', confusion.said)} {condition('heard', confusion.heard)}",
        )
        for confusion in confusions
    ]
    columns = [
        Column("times", "Substitutions of up to three words, clinical or not.", numeric=True),
        Column("said", stretch=1),
        Column("heard", stretch=1),
    ]
    return Table("Frequent confusions", columns, rows, empty="No word was replaced by another.")


def rule_table(rules: dict[str, dict[str, int]], most: int | None = None) -> Table:
    """Findings by rule and severity, for the first `most` rules."""
    rows = [
        _severity_row(rule, counts, condition("rule", rule), f"Findings that {rule} raised.")
        for rule, counts in list(rules.items())[:most]
    ]
    note = f"the first {len(rows)} of {len(rules)}" if len(rows) < len(rules) else ""
    columns = [Column("rule", stretch=1), *_SEVERITY_COLUMNS]
    return Table("Findings by rule", columns, rows, note, "No findings.")


def rates_table(system: SystemTallies, resampling: Resampling, noun: str) -> Table:
    """One system's rates, each with its interval and counts."""
    rows, note = [], resampling_note(resampling, noun)
    for metric in (*shown_metrics([system.figures]), LOST_RATE):
        rate, interval = system.figures.rates[metric.key], system.intervals[metric.key]
        count = Cell(f"{rate.part:,} / {rate.whole:,} {metric.unit}", "muted")
        if is_unknown(system.figures, metric):
            count = Cell("")
        elif metric.needs_tables and (unchecked := system.figures.unchecked):
            count = Cell(f"{rate.part:,} / {rate.whole:,}; {unchecked_note(unchecked)}", "notice")
        cells = [
            Cell(metric_title(metric)),
            metric_cell(system.figures, metric, "strong"),
            interval_cell(metric, interval),
            count,
        ]
        rows.append(TableRow(cells, metric_query(metric), metric.explanation))
        if metric.key == "wer":
            rows += _protocol_edits(system)
    columns = [
        Column("metric"),
        Column("rate", numeric=True),
        Column("interval", note + ".", numeric=True),
        Column("count", stretch=1),
    ]
    table = Table("Rates", columns, rows, "" if system.figures.is_of_draft else note)
    return lower_bounds(table, [system.figures])


def _findings(system: SystemTallies) -> Table:
    rows = [
        _severity_row(kind, counts, f"kind:{kind}", KIND_MEANINGS[kind])
        for kind, counts in system.findings_by_kind.items()
        if any(counts.values())
    ]
    if rows and (totals := system.figures.findings):
        everything = f"severity:{','.join(SEVERITIES)}"
        rows.append(_severity_row("all", totals, everything, "Findings of every kind."))
    columns = [Column("kind", stretch=1), *_SEVERITY_COLUMNS]
    return Table("Findings", columns, rows, empty="No findings.")


def _severity_row(name: str, counts: dict[str, int], query: str, explanation: str) -> TableRow:
    cells = [count_cell(counts[severity], severity) for severity in SEVERITIES]
    return TableRow([Cell(name), *cells], query, explanation)


def _types(system: SystemTallies) -> Table:
    rows = [
        TableRow(
            [
                *(Cell(name), rate_cell(tally.recall, "strong")),
                *map(count_cell, (tally.missed, tally.said, tally.invented)),
            ],
            condition("missed_type", name),
            RECALLS[name].explanation,
        )
        for name, tally in system.terms_by_type.items()
    ]
    columns = [Column("type", stretch=1), RECALL, MISSED, SAID, INVENTED]
    return Table("Terms by type", columns, rows, empty="No lexicon term occurs.")


def _histogram(bands: Sequence[Band], noun: str) -> Table:
    tallest = max(1, *(band.utterances for band in bands))
    rows = []
    for band in bands:
        low, high = percent(band.low, 0), percent(band.high, 0)
        if band.low is None:
            name, query = "0%", "wer=0"
        elif band.high is None:
            name, query = f"over {low}", f"wer>{low}"
        else:
            name, query = f"{band.low * 100:.0f}–{high}", f"wer>{low} wer<={high}"
        label = Cell(name, order=band.low if band.low is not None else -1)
        cells = [label, count_cell(band.utterances), bar_cell(Bar(band.utterances / tallest))]
        rows.append(TableRow(cells, query, f"{noun.capitalize()}s whose own WER is {name}."))
    columns = [Column("WER", numeric=True), Column(f"{noun}s", numeric=True), CHART]
    return Table(f"WER by {noun}", columns, rows)


def _protocol_edits(system: SystemTallies) -> list[TableRow]:
    rows = []
    for name, count in system.protocol.items():
        share = Rate(count, system.figures.rates["wer"].whole)
        label, rate = f"  {name}", rate_cell(share.value)
        if name == "skipped":
            label, rate = "  skipped pairs", Cell("")
        cells = [Cell(label), rate, Cell(""), Cell(f"{count:,}", "muted")]
        rows.append(TableRow(cells, *_PROTOCOL_ROWS[name]))
    return rows


def _keywords(categories: dict[str, Rate]) -> Table:
    rows = [
        TableRow(
            [Cell(name), rate_cell(rate.value, "strong"), *map(count_cell, rate)],
            condition("keyword_error", name),
            METRICS["kw_wer"].explanation,
        )
        for name, rate in categories.items()
    ]
    numbers = (Column(title, numeric=True) for title in ("kwWER", "wrong", "keywords"))
    columns = [Column("category", stretch=1), *numbers]
    return Table("kwWER by category", columns, rows, empty="No keywords.")


def _forgiven(counts: dict[str, int]) -> Table:
    rows = [
        TableRow(
            [Cell(rule), count_cell(count), Cell(RULES[rule], "muted")],
            condition("forgiven", rule),
            f"Differences that semWER does not count: {RULES[rule]}.",
        )
        for rule, count in counts.items()
    ]
    columns = [Column("rule"), Column("times", numeric=True), Column("why", stretch=1)]
    return Table("Forgiven differences", columns, rows, empty="Nothing was forgiven.")
