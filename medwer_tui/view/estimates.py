"""What people's verdicts on a sample say of all the errors, as sentences and as a table."""

from medwer_engine.stats.audit import Audit, Estimate
from medwer_engine.stats.figures import Figures
from medwer_engine.support.wording import counted
from medwer_tui.view.blocks import Cell, Column, Table, TableRow
from medwer_tui.view.coverage import covering, lower_bounds

_TOO_WIDE = 10
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def estimate_cell(count: Estimate) -> Cell:
    """An estimate with its likely range: `14 (9 to 60)`."""
    likely = f" ({count.low:,} to {count.high:,})" if count.low < count.high else ""
    return Cell(f"{_whole(count):,}{likely}", "strong", count.estimate)


def estimates_table(audit: Audit, figures: Figures) -> Table:
    """One system's errors as people judge them."""
    counts = {
        "could change care": audit.significant,
        "confirmed": audit.confirmed,
        "confirmed, not raised": audit.missed,
    }
    rows = [TableRow([Cell(name), estimate_cell(count)]) for name, count in counts.items()]
    columns = [Column("errors", stretch=1), Column("about (95% range)", numeric=True)]
    note = f"from {audit.sampled:,} of {audit.findings:,} judged; 0 is no all-clear"
    table = Table("Estimated from a sample", columns, rows, note)
    return lower_bounds(covering(table, figures.coverage), [figures])


def harm_sentence(name: str, audit: Audit, total: int, unit: str) -> str:
    """The errors that could change care, in `total` consultations or other units."""
    count, tested = audit.significant, counted(total, unit)
    if not count.estimate:
        rest = f", but there may be up to {count.high:,}" if count.high else ""
        return f"For {name}, no error that could change care was found in {tested}{rest}."
    number, about, likely = _whole(count), "", ""
    if count.low < count.high:
        about, likely = "about ", f" (likely {count.low:,} to {count.high:,})"
    # One consultation can hold many errors, so this is no share of the consultations.
    each = number / total
    if each < 0.6:
        often = f"one for every {_spelled(round(1 / each))} {unit}s"
    else:
        often = f"{round(each, 1 if each < 10 else 0):,g} for each {unit}"
    made = f"{name} made {about}{counted(number, 'error')} that could change care in {tested}"
    if count.high > _TOO_WIDE * number:
        basis = f"{audit.sampled:,} of its {counted(audit.findings, 'finding')}"
        return f"{made}{likely}. That is very uncertain, since only {basis} were judged."
    return f"{made}{likely}{f', about {often}' if total > 1 else ''}."


def rules_sentence(audit: Audit) -> str:
    """How many of the confirmed errors the rules had raised as serious."""
    confirmed, missed = audit.confirmed.estimate, audit.missed.estimate
    if not confirmed:
        return ""
    if not missed:
        rest = f", but may have missed up to {audit.missed.high:,}" if audit.missed.high else ""
        return f"The rules had raised each of its errors that was confirmed{rest}."
    tenths = max(0, round(10 * (1 - missed / confirmed)))
    share = {0: "few or none", 10: "nearly all"}.get(tenths, f"about {tenths} in 10")
    return f"The rules had raised {share} of the confirmed errors."


def _whole(count: Estimate) -> int:
    """A fraction of an error must not round to none."""
    return max(1, round(count.estimate)) if count.estimate else 0


def _spelled(number: int) -> str:
    return _NUMBERS[number - 1] if number <= len(_NUMBERS) else f"{number:,}"
