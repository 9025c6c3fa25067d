"""Reads a review of format 1 as judgements.

Format 1 kept no place in the reference. Its verdicts carry an `old_key`, until their corpus is
opened and `adoption` restates them with anchors.
"""

import json
import sqlite3
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from medwer_engine.review.judgement import VERDICTS, Deed, Judgement, Source, Spot, gravest
from medwer_engine.support.output_file import replace_file

TABLES = ("marks", "rules", "outputs")
WHOLE_ROW = "row"
"""The `old_key` of a verdict that was given on a row."""
DERIVED = "derived"
"""That of a row's verdict which only sums up those on its findings.

A finding's is `kind:hash:hash:earlier/twins`.
"""


def read(db: sqlite3.Connection, reviewer: str) -> Iterator[Judgement]:
    sources = {
        number: Source(name, first_rows=[[int(one, 16) for one in side.split()] for side in sides])
        for number, name, *sides in db.execute("SELECT number, name, refs, hyps FROM outputs")
    }
    marks = db.execute(
        "SELECT id, ref_hash, hyp_hash, flagged, verdict, note, finding_verdicts, output"
        " FROM marks ORDER BY rowid"
    )
    for name, ref, hyp, flagged, verdict, note, findings, output in marks:
        on_findings = json.loads(findings)
        if output not in sources or not {verdict, *on_findings.values()} <= {None, "", *VERDICTS}:
            raise ValueError
        is_derived = on_findings and verdict == gravest(on_findings.values())
        # Blank parts are kept: they hide what an earlier state of the texts was given.
        parts: list[tuple[Deed, str, str]] = [
            ("flag", "flagged" * flagged, ""),
            ("note", note, ""),
            ("verdict", verdict or "", DERIVED if is_derived else WHOLE_ROW),
        ]
        words = [key.rpartition(":")[0] for key in on_findings]
        parts += [
            ("verdict", given, f"{key}/{words.count(key.rpartition(':')[0])}")
            for key, given in on_findings.items()
            if given
        ]
        spot = Spot(name, ref, hyp)
        for deed, value, key in parts:
            yield Judgement(deed, value, sources[output], spot, old_key=key, reviewer=reviewer)
    nowhere = Source("", first_rows=[[], []])
    for ref, hyp, *spot_key in db.execute("SELECT * FROM rules ORDER BY rowid"):
        yield Judgement("accept", f"{ref}\t{hyp}", nowhere, Spot(*spot_key), reviewer=reviewer)


def is_on_finding(judgement: Judgement) -> bool:
    return judgement.old_key not in ("", WHOLE_ROW, DERIVED)


def keep_copy(content: bytes, path: Path) -> None:
    """Beside the file, and never over an earlier copy."""
    for number in count(1):
        copy = path.with_name(f"{path.name}.format-1" + f".{number}" * (number > 1))
        if not copy.exists():
            with replace_file(copy) as stream:
                stream.buffer.write(content)
        if copy.is_file() and copy.read_bytes() == content:
            return
