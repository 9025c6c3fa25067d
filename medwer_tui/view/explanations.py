"""Lines that explain a pair: its findings, its differences and its review."""

from collections.abc import Sequence

from medwer_engine.corpus.corpus import Correction
from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.consensus import heard_at, suspicions
from medwer_engine.evaluation.metrics import NOT_MEASURED
from medwer_engine.findings import Finding
from medwer_engine.records.findings import passage_summary
from medwer_engine.review import VERDICTS, Mark
from medwer_engine.review.state import joined
from medwer_engine.semantic import RULES
from medwer_engine.support.wording import NOT_CHECKED, counted
from medwer_engine.tokens.unspaced import has_unspaced
from medwer_tui.view.blocks import NOTHING, SEVERITY_MARKS, Line, percent, width_of
from medwer_tui.view.coverage import WHY_NOT_CHECKED
from medwer_tui.view.diff import Diff, Stop
from medwer_tui.view.widths import short_names

FLAG = "⚑"
RISK_MEANING = "Risk is points for triage: higher is worse, and a critical finding adds 10."
_LONGEST_QUOTE = 44
_SHORT_NAME = 16


def quoted(text: str) -> str:
    """Words on one line, cut to a quotable length; ∅ for none."""
    words = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    return words[: _LONGEST_QUOTE - 1] + "…" if len(words) > _LONGEST_QUOTE else words or NOTHING


def reason(why: str, said: str, heard: str) -> str:
    """`why`, without a clause "this becomes that" which only repeats the words beside it."""

    def repeats(clause: str) -> bool:
        before, becomes, after = clause.partition(" becomes ")
        sides = (before, said), (after, heard)
        return bool(becomes) and any(_bare_words(a) == _bare_words(b) for a, b in sides)

    return ": ".join(clause for clause in why.split(": ") if not repeats(clause))


def finding_line(pair: PairAnalysis, finding: Finding, mark: Mark, with_rule: bool = True) -> Line:
    """One of a pair's findings, with what the row's `mark` says of it."""
    own = mark.on(pair.findings.index(finding)) if mark.findings else Mark()
    said, heard = map(quoted, finding.whole_words)
    why = reason(finding.why, said, heard)
    what = [(f"{said} → {heard}", "strong"), (why and f": {why}", "")]
    if finding.kind == "speaker":  # The words are right, and who said them is the news.
        what = [(finding.why, "strong"), (f": {said}", "")]
    reaches_on = finding.particulars.whole_ref and finding.particulars.items
    items = [(f"   {passage_summary(finding)}", "")] if reaches_on else []
    return [
        (f"{SEVERITY_MARKS[finding.severity]} {finding.kind}  ", finding.severity),
        *what,
        *_finding_mark(own),
        (f"   [{finding.rule}]" if with_rule else "", "muted"),
        *items,
    ]


def _finding_mark(mark: Mark) -> Line:
    verdict = VERDICTS.get(mark.verdict or "")
    if len(mark.verdicts) > 1:
        each = ", ".join(f"{name}: {VERDICTS[given]}" for name, given in mark.verdicts.items())
        verdict = f"{verdict} ({each})"
    parts = [
        (FLAG, "title", mark.flagged),
        (f"verdict: {verdict}", "notice" if mark.is_disagreed else "title", verdict),
        ("stale: judged on other words", "notice", mark.stale),
        (f"note: {mark.note}", "", mark.note),
    ]
    return [("   " + text, role) for text, role, present in parts if present]


def correction_line(ref: str, corrections: Sequence[Correction]) -> Line:
    """The corrections made to a reference, if any."""
    made = (f"{quoted(ref[slice(*fix.span)])} → {quoted(fix.words)}" for fix in corrections)
    return [("reference corrected  ", "title"), (";  ".join(made), "")] if corrections else []


def unchecked_lines(pair: PairAnalysis) -> list[Line]:
    """What stands in place of the findings of a pair that was not checked."""
    return [] if pair.language else [[(WHY_NOT_CHECKED, "notice")]]


def stop_line(diff: Diff, stop: Stop, mark: Mark) -> Line:
    """What differs at a place of the cursor, and why."""
    if stop.finding:
        return finding_line(diff.pair, stop.finding, mark, with_rule=False)
    ref, hyp = map(quoted, diff.texts(stop))
    step = stop.step
    if step and step.kind == "match":
        return [(f"{ref} = {hyp}", "forgiven"), (f": {RULES[step.rule]}", "")]
    if not stop.is_error:
        return [
            (ref if stop.ref else hyp, "strong"),
            (": matches the filter; m goes to the next", ""),
        ]
    if diff.is_protocol:
        why = "a protocol edit, shown here as written"
    elif step and step.kind == "near":
        why = f"a near miss (CER {percent(step.cer, 0)})"
    else:
        why = "replaced" if stop.ref and stop.hyp else "left out" if stop.ref else "added"
    return [(f"{ref} → {hyp}", "strong"), (f": {why}", "")]


def mark_line(mark: Mark) -> Line:
    """A row's flag, verdict and notes."""
    verdict = f"row's verdict: {VERDICTS.get(mark.verdict or '')}"
    parts = [
        (f"{FLAG} flagged", "title", mark.flagged),
        (f"stale {verdict}" if mark.stale else verdict, "title", mark.verdict),
        (f"{counted(mark.owed, 'finding')} still to judge", "notice", mark.owed),
        ("stale: a text was edited after this mark", "notice", mark.stale),
        (f"note: {joined(mark.notes)}", "", mark.notes),
    ]
    return [(text + "   ", role) for text, role, present in parts if present]


def readings(
    diff: Diff, stop: Stop, pairs: Sequence[PairAnalysis], names: Sequence[str]
) -> dict[str, list[str]]:
    """What the systems heard at a stop, the commonest first, and which of them did."""
    place = diff.reach(stop)
    heard: dict[str, tuple[str, list[str]]] = {}
    for name, pair in zip(names, pairs, strict=True):
        if pair.ref == diff.pair.ref:
            text = quoted(pair.hyp[slice(*heard_at(pair.semantic, place.start, place.stop))])
            heard.setdefault(" ".join(_bare_words(text)), (text, []))[1].append(name)
    return dict(sorted(heard.values(), key=lambda reading: -len(reading[1])))


def readings_line(heard: dict[str, list[str]], width: int) -> Line:
    """The words and their counts, then as many of the systems' names as there is room for."""
    names = [name for systems in heard.values() for name in systems]
    short = dict(zip(names, short_names(names, _SHORT_NAME), strict=True))
    for most, shown in ((len(names), {}), (len(names), short), (2, short), (1, short), (0, short)):
        line = [("heard  " if most >= len(names) else "heard (h: by whom)  ", "muted")]
        for text, systems in heard.items():
            who = ", ".join(shown.get(name, name) for name in systems)
            line += [(text, ""), (f" ×{len(systems)}", "accent")]
            line.append((f" {who}   " if len(systems) <= most else "   ", "muted"))
        if width_of(line) - 3 <= width:
            break
    return [*line[:-1], (line[-1][0].rstrip(), "muted")]


def _bare_words(text: str) -> list[str]:
    return [word.rstrip(",.?!").strip("“”") for word in text.casefold().split()]


def suspect_lines(pairs: Sequence[PairAnalysis], places: Sequence[range]) -> list[Line]:
    """Where most systems agree against these ranges of reference tokens."""
    lines: list[Line] = []
    for start, stop, steps in suspicions(pairs):
        # An insertion has no reference tokens, and counts at either edge of a place.
        if any(max(start, at.start) < min(stop, at.stop) + (start == stop) for at in places):
            system, step = next(iter(steps.items()))
            ref, hyp = pairs[system].semantic.ref, pairs[system].semantic.hyp
            said = quoted(ref.text[slice(*ref.span(start, stop))])
            heard = quoted(hyp.text[slice(*hyp.span(step.hyp_start, step.hyp_stop))])
            votes = f"{len(steps)} of {len(pairs)} systems agree on {said} → {heard}"
            lines.append([("? reference disputed  ", "notice"), (votes, "")])
    return lines


def pair_figures(
    pair: PairAnalysis, noun: str, is_of_draft: bool = False
) -> list[tuple[str, list[tuple[str, str]]]]:
    """How each of a pair's figures comes about, under headings."""

    def ratio(part: int, whole: int, parts: str, wholes: str) -> str:
        rate = percent(part / whole if whole else None)
        return f"{rate} = {counted(part, parts)} / {counted(whole, wholes)}"

    semantic, counts = pair.semantic, pair.protocol.counts
    rates = [("WER", "skipped, as the reference normalises to nothing")]
    if counts:
        edits = "substituted {}, deleted {}, inserted {}".format(*counts[-3:])
        medical = ratio(counts.med_edits or 0, counts.med_ref_words or 0, "edit", "term")
        rates = [
            ("WER", f"{ratio(counts.edits, counts.ref_words, 'edit', 'word')} ({edits})"),
            ("medical-WER", medical if pair.language else NOT_CHECKED),
        ]
    keywords = ratio(pair.keywords.errors, pair.keywords.keywords, "error", "keyword")
    unit = "character" if has_unspaced(pair.ref) else "word"
    sem_wer = "semWER", ratio(semantic.errors, semantic.ref_words, "error", unit)
    rates.insert(len(rates) if pair.language else 0, sem_wer)
    rates += [
        ("kwWER", keywords if pair.language else NOT_CHECKED),
        ("weighted CER", ratio(semantic.char_edits, semantic.ref_chars, "edit", "character")),
    ]
    if is_of_draft:
        rates = [("WER and the like", NOT_MEASURED)]
    parts = [(f"+{points:g}", name) for name, points in pair.risk_parts.items() if points]
    if pair.language is None:
        return [(f"This {noun}", [*rates, ("findings, risk", WHY_NOT_CHECKED)])]
    rates.append(("language", pair.language))
    rules = [
        (finding.rule, f"{finding.severity}: {finding.why} ({quoted(finding.ref or finding.hyp)})")
        for finding in pair.findings
    ]
    return [(f"This {noun}", rates), (f"Risk {pair.risk:g}", parts), ("Findings, by rule", rules)]
