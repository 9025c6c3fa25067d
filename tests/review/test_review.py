import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from medwer_engine import InputError, Review, evaluate, read_corpus, summarize


@pytest.fixture
def path(tmp_path):
    return tmp_path / "review.sqlite"


def shown(review, system=0, row=0):
    """The parts of a mark that are set."""
    return {name: value for name, value in review.mark(system, row).record().items() if value}


def edit(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))


def test_reading_makes_no_file_and_writing_makes_a_private_one(clinic, path):
    review = Review(read_corpus(clinic), path)
    assert not path.exists()
    review.flag(0, [0])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert b"metformin" not in path.read_bytes()


def test_a_mark_follows_its_texts_not_their_files(clinic, path, tmp_path):
    Review(read_corpus(clinic[:2]), path).flag(0, [0])
    moved = shutil.move(clinic[1], tmp_path / "renamed.jsonl")
    review = Review(read_corpus([clinic[0], clinic[2], str(moved)]), path)
    assert (review.marks[0], shown(review, 1)) == ({}, {"flagged": True})


def test_systems_with_the_same_words_share_a_mark(clinic, path):
    review = Review(read_corpus(clinic), path)
    review.flag(0, [3])
    assert [3 in marks for marks in review.marks] == [True, True, False]
    assert Review(review.corpus, path).marks == review.marks


@pytest.mark.parametrize(("side", "renamed"), [(0, False), (1, False), (1, True)])
def test_an_edit_makes_a_mark_stale_and_keeps_it(clinic, path, tmp_path, side, renamed):
    files = clinic[:2]
    Review(read_corpus(files), path).annotate(0, 0, "wrong drug")
    if renamed:
        files[1] = str(shutil.move(files[1], tmp_path / "second-try.jsonl"))
    edit(files[side], "I take", "I took")
    review = Review(read_corpus(files), path)
    assert shown(review) == {"note": "wrong drug", "stale": True}
    review.flag(0, [0])
    assert shown(review) == {"flagged": True, "note": "wrong drug"}
    edit(files[side], "I took", "I take")
    assert Review(read_corpus(files), path).mark(0, 0).note == "wrong drug"


def test_another_vendor_alone_inherits_nothing(clinic, path):
    Review(read_corpus(clinic[:2]), path).flag(0, [0])
    assert Review(read_corpus([clinic[0], clinic[2]]), path).marks == [{}]


def test_two_reviewers_lose_nothing(clinic, path):
    corpus = read_corpus(clinic[:2])
    first, other = Review(corpus, path), Review(corpus, path)
    first.flag(0, [0])
    other.judge(0, 0, "significant")
    first.annotate(0, 0, "mine")
    other.annotate(0, 0, "theirs")
    assert first.refresh()
    assert not first.refresh()
    assert shown(first) == {"flagged": True, "verdict": "significant", "note": "mine | theirs"}
    assert [first.undo(), first.undo(), first.undo()] == ["note", "flag", None]
    assert shown(first) == {"verdict": "significant", "note": "mine | theirs"}


def test_undo_restores_each_row_of_a_bulk_change(clinic, path):
    review = Review(read_corpus(clinic[:2]), path)
    review.flag(0, [1])
    review.flag(0, range(8))
    review.undo()
    assert Review(review.corpus, path).marks == review.marks
    assert list(review.marks[0]) == [1]


@pytest.mark.parametrize(
    ("first", "meanwhile", "second", "finally_"),
    [
        ("no_impact", None, "minor", "minor"),
        ("significant", "significant", "no_impact", "significant"),
    ],
)
def test_a_pair_is_reviewed_only_when_each_serious_finding_is(
    write_jsonl, path, first, meanwhile, second, finally_
):
    pairs = [write_jsonl("p.jsonl", [{"ref": "take warfarin 5 mg", "hyp": "take heparin 50 mg"}])]
    review = Review(read_corpus(pairs), path)
    review.judge(0, 0, first, finding=0)
    assert (review.mark(0, 0).verdict, review.mark(0, 0).is_reviewed) == (meanwhile, False)
    review.judge(0, 0, second, finding=1)
    mark = Review(review.corpus, path).mark(0, 0)
    assert (mark.verdict, mark.is_reviewed) == (finally_, True)
    assert [mark.on(0).verdict, mark.on(1).verdict] == [first, second]
    for index in (0, 1):
        review.judge(0, 0, None, index)
    assert review.mark(0, 0).is_blank


@pytest.mark.parametrize("row", [{"ref": "No.", "hyp": "Nope."}, {"ref": "Sure.", "hyp": "Yeah."}])
def test_an_unrelated_corpus_with_the_same_id_and_short_text_inherits_nothing(
    clinic, path, write_jsonl, row
):
    Review(read_corpus(clinic[:2]), path).annotate(0, 2, "Mrs Jones")
    other = write_jsonl("other/alpha.jsonl", [{"id": "u3", **row}])
    assert Review(read_corpus(other), path).marks == [{}]


@pytest.mark.parametrize(
    "rule", [("5 mg", "50 mg"), ("no pain", "pain"), ("metformin", "melatonin"), ("the", "")]
)
def test_dangerous_equivalences_are_refused(clinic, path, rule):
    review = Review(read_corpus(clinic), path)
    with pytest.raises(InputError):
        review.accept(rule, 0, 0, evaluate(review.corpus))
    assert review.rules == ()


def test_rules_in_the_default_file_stay_with_their_corpus(clinic, write_jsonl):
    review = Review(read_corpus(clinic))
    review.accept(("surgery", "clinic"), 0, 5, evaluate(review.corpus))
    other = write_jsonl("other.jsonl", [{"id": "u6", "ref": "knee surgery", "hyp": "knee clinic"}])
    assert Review(read_corpus(clinic[:2])).rules == (("surgery", "clinic"),)
    assert Review(read_corpus([other])).rules == ()
    review.withdraw(("surgery", "clinic"))
    assert review.rules == ()
    review.undo()
    assert review.rules == (("surgery", "clinic"),)


def sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as db:
            db.execute(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (sql("PRAGMA user_version = 99"), "newer"),
        (sql("PRAGMA application_id = 1"), "not a medwer-tui review"),
        (lambda path: path.write_text("id,text\n" * 50), "not a database"),
        (lambda path: path.write_text("x"), "not a"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "malformed|damaged"),
    ],
)
def test_an_unusable_file_is_refused_and_left_alone(clinic, path, spoil, cause):
    review = Review(read_corpus(clinic), path)
    review.flag(0, [0])
    review.close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        Review(review.corpus, path)
    assert path.read_bytes() == before


def test_the_log_only_grows(clinic, path):
    review = Review(read_corpus(clinic), path, reviewer="ann")
    review.judge(0, 0, "minor")
    review.judge(0, 0, "significant")
    review.undo()
    with closing(sqlite3.connect(path)) as db:
        log = db.execute("SELECT reviewer, deed FROM judgements").fetchall()
    assert log == [("ann", "verdict"), ("ann", "verdict"), ("ann", "undo")]
    assert Review(review.corpus, path).mark(0, 0).verdict == "minor"


def test_a_review_leaves_the_evaluation_as_it_was(clinic, path):
    scored = evaluate(read_corpus(clinic))
    review = Review(scored.corpus, path)
    review.judge(0, 0, "no_impact")
    judged, plain = (summarize(scored, review=own).systems[0].figures for own in (review, None))
    assert judged.rates["critical_rate"].part == plain.rates["critical_rate"].part - 1


@pytest.mark.parametrize(("span", "words"), [((1, 1), "没"), ((1, 2), "没有")])
def test_a_correction_keeps_its_place_among_characters(desk, span, words):
    desk.write(["我有胸痛。"], a=["我没有胸痛。"]).review().correct(0, 0, span, words)
    assert [row["text"] for row in desk.export("--references")] == ["我没有胸痛。"]
