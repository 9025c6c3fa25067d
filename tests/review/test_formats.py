"""A review file saved by a release opens, whole, in every later one."""

import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from medwer_engine import InputError, Review, read_corpus
from medwer_engine.review import default_review_path, migrate, store

DOSES = "Take {} mg of codeine in the morning. Then rest a while, and take {} mg of it at night."
REFS = [DOSES.format(15, 15), "Ring the surgery tomorrow.", "It is my left knee."]
REFS += ["Take warfarin 5 mg, then.", "Start the zorvex today."]
HYPS = [DOSES.format(50, 50), "Ring the clinic tomorrow.", "It is my right knee."]
HYPS += ["Take warfarin 5 mg, them.", "Start the blenny today."]


def load(name):
    (path := default_review_path()).parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.executescript((Path(__file__).parent / name).read_text(encoding="utf-8"))
    return path


def test_format_1_opens_whole(clinic):
    load("format_1.sql")
    review = Review(read_corpus(clinic))
    assert review.rules == (("surgery", "clinic"),)
    assert review.mark(0, 2).verdict == "minor"
    assert list(review.mark(0, 0).record().values()) == [True, "significant", "दवा बदल गई", False]
    assert (review.mark(0, 0).on(0).verdict, review.orphans()) == ("significant", [])


def test_migration_keeps_a_copy_stale_marks_and_corpora_that_are_not_open(desk, other_desk):
    path = load("format_1_two_corpora.sql")
    with closing(sqlite3.connect(path)) as db:
        before = list(db.iterdump())
    desk.write(REFS, a=[*HYPS[:3], "Take warfarin 50 mg, then.", HYPS[4]])
    assert desk.verdicts("--reviewer", "Ann")[:4] == [None, "minor", "significant", None]
    assert [row["review"]["verdict"] for row in desk.export("--where", "is:stale")] == ["no_impact"]
    assert (desk.review().rules, desk.export("--orphaned")) == ((("surgery", "clinic"),), [])
    assert "Ann" not in desk.export("--findings")[1]["verdicts"]
    copy = path.with_name("reviews.sqlite.format-1")
    with closing(sqlite3.connect(copy)) as db:
        assert (list(db.iterdump()), stat.S_IMODE(copy.stat().st_mode)) == (before, 0o600)
    lines = ["Hello.", "Any bleeding?", "No.", "Thank you, that is all."]
    other_desk.write(lines, a=[line.replace("No", "Yes") for line in lines])
    (row,) = other_desk.export("--where", "is:reviewed")
    assert (row["id"], row["review"]["note"], other_desk.review().rules) == (
        "3",
        "second corpus",
        (),
    )


def test_old_verdicts_gain_anchors_and_cover_nothing_that_a_lexicon_adds(desk, tmp_path):
    load("format_1_two_corpora.sql")
    (lexicon := tmp_path / "ours.txt").write_text("zorvex, drug\nblenny, drug\n")
    assert desk.write(REFS, a=HYPS).verdicts("--lexicon", lexicon)[-1] is None
    desk.write(["Hi.", DOSES.format(50, 15), *REFS[1:]], a=["Hi.", *HYPS])
    assert (desk.verdicts()[:2], len(desk.review().rules)) == (["minor", "significant"], 1)


def test_an_old_key_meets_a_finding_with_another_kind_and_span(desk):
    path = load("format_1_two_corpora.sql")
    old, new = (":".join(map(migrate._hash, pair)) for pair in [("15 mg", "50 mg"), ("15", "50")])
    with closing(sqlite3.connect(path)) as db, db:
        change = "UPDATE marks SET finding_verdicts = replace(finding_verdicts, ?, ?)"
        db.execute(change, [f"number:{old}", f"dose:{new}"])
        assert "dose:" in "".join(db.iterdump())
    assert desk.write(REFS, a=HYPS).verdicts()[:2] == [None, "minor"]


@pytest.mark.parametrize(
    ("systems", "shown", "why"),
    [
        ({"a": "Yeah."}, "significant", "its finding is not raised"),
        ({"b": "Nope."}, None, "its system is not open"),
    ],
)
def test_an_old_verdict_waits_for_its_texts(desk, systems, shown, why):
    load("format_1_two_corpora.sql")
    before, after = ["Any bleeding?"], ["Thank you, that is all."]
    refs = [*before, "No.", *after]
    desk.write(refs, **{name: [*before, text, *after] for name, text in systems.items()})
    mark = desk.review().mark(0, 1)
    assert (mark.verdict, mark.counted_verdict) == (shown, None)
    verdicts = [row for row in desk.export("--orphaned") if row["deed"] == "verdict"]
    assert [(row["on"], row["why"]) for row in verdicts] == [("finding", why)]
    assert desk.write(refs, a=[*before, "Yes.", *after]).verdicts() == ["significant"]


def test_a_migration_that_fails_leaves_the_file_as_it_was(desk, monkeypatch):
    before = (path := load("format_1_two_corpora.sql")).read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(store, "_SCHEMA", (*store._SCHEMA, "SELECT the disk is full"))
        with pytest.raises(InputError, match="left as it was"):
            desk.write(REFS, a=HYPS).review()
    assert path.read_bytes() == before
    assert (desk.verdicts()[1], len(list(path.parent.iterdir()))) == ("minor", 2)


def test_a_read_only_file_of_format_1_opens(desk, monkeypatch):
    before = (path := load("format_1_two_corpora.sql")).read_bytes()
    monkeypatch.setattr(store.os, "access", lambda *_: False)
    review = desk.write(REFS, a=HYPS).review()
    assert review.mark(0, 0).on(1).verdict == "minor"
    with pytest.raises(InputError, match="read-only"):
        review.flag(0, [0])
    assert path.read_bytes() == before


@pytest.mark.parametrize("above", [[], ["Hello."]])
def test_format_2_opens_whole(desk, above):
    load("format_2.sql")
    desk.write(
        [*above, REFS[0] + " Yes." * len(above), *REFS[1:]],
        a=[*above, HYPS[0] + " Yes." * len(above), *HYPS[1:]],
    )
    first, second, knee, *_ = desk.export("--findings")
    assert (first["verdict"], first["flagged"], first["note"]) == (None, True, "दवा")
    assert second["verdicts"] == {"ann": "minor", "bob": "significant"}
    assert (knee["verdict"], desk.review().rules) == ("no_impact", (("surgery", "clinic"),))
    assert desk.export("--references")[-1]["text"] == "Start the blenny today."
    assert desk.export("--orphaned") == []
