"""Results as plain JSON values."""

from medwer_engine.records.results import Record, summary_record
from medwer_engine.records.rows import pair_record, reference_records

__all__ = [
    "Record",
    "pair_record",
    "reference_records",
    "summary_record",
]
