"""Results as plain JSON values."""

from medwer_engine.records.findings import blind_records, finding_records
from medwer_engine.records.references import reference_records
from medwer_engine.records.results import (
    Record,
    export_records,
    exported_field_names,
    pair_record,
    summary_record,
)

__all__ = [
    "Record",
    "blind_records",
    "export_records",
    "exported_field_names",
    "finding_records",
    "pair_record",
    "reference_records",
    "summary_record",
]
