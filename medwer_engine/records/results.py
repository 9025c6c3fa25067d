"""A report as one record."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from medwer_engine.evaluation.batch import FindingEvent
from medwer_engine.evaluation.metrics import METRICS, Rate
from medwer_engine.review import Mark
from medwer_engine.stats.costs import AGGREGATES
from medwer_engine.stats.figures import Figures
from medwer_engine.stats.safest import Safest
from medwer_engine.stats.summary import Summary

Record = dict[str, Any]

_SCALARS = {str, int, float, bool, type(None)}
_CHECKED_TALLIES = (
    *("findings_by_kind", "findings_by_rule", "top_findings", "worst_rows"),
    *("terms_by_type", "missed_terms", "missed_protocol_terms", "keywords_by_category", "compared"),
)
_MEASURED_TALLIES = ("protocol", "wer_histogram", "keywords_by_category")


def summary_record(summary: Summary) -> Record:
    """A summary as JSON values, with null, not zero or an empty list, for what was not checked."""
    record: Record = _plain(summary)
    del record["notices"]
    record["gates"] = _plain(list(summary.gates))
    if not record.pop("in_order"):
        record["trends"] = None
    costs = summary.costs
    for number, system in enumerate(record["systems"]):
        del system["row_costs"]
        system |= dict.fromkeys(AGGREGATES) | _plain(costs[system["name"]])
        if system["findings"] is None:
            system |= dict.fromkeys(_CHECKED_TALLIES)
            for term in record["terms"] + record["protocol_terms"]:
                term["systems"][number] = None
    if all(system["findings"] is None for system in record["systems"]):
        record["terms"] = record["protocol_terms"] = None
    if summary.draft:
        for system in record["systems"]:
            system |= dict.fromkeys(_MEASURED_TALLIES)
        for change in record["changes"]:
            change["utterances"] = None
        record["best"] = {key: names or None for key, names in record["best"].items()}
        record["suspect_references"] = None
    return record


def _plain(value: Any) -> Any:
    kind: type = type(value)
    if kind in _SCALARS:
        return value
    if kind is list:
        return list(map(_plain, value))
    if isinstance(value, Figures):
        added = _field_names(kind)[len(_field_names(Figures)) :]
        counts = {
            key: rate._asdict() if value.has(METRICS[key]) else None
            for key, rate in value.rates.items()
        }
        return {
            "utterances": value.utterances,
            "unchecked": value.unchecked,
            **{key: rate.value for key, rate in value.rates.items()},
            "counts": counts,
            "findings": value.findings,
            "serious": value.serious,
            **{name: getattr(value, name) for name in added},
        }
    if kind in (Mark, FindingEvent):
        return value.record()
    if isinstance(value, Safest):
        keys = ("names", "is_decided", "sentence", "units_needed")
        return {key: getattr(value, key) for key in keys}
    if isinstance(value, Rate):
        return {**value._asdict(), "rate": value.value}
    if names := _field_names(kind):
        record = {name: _plain(getattr(value, name)) for name in names}
        # A system's figures, and a finding's words, stand beside its name or id.
        inner = record.pop("figures", {}) | record.pop("finding", {})
        return record | inner
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value._asdict() if hasattr(value, "_asdict") else value


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else []
