"""A draft is voted, its places are settled, and corrections count at once. Model-written."""

import csv
import json
import random
from itertools import permutations

import pytest

from medwer_engine import InputError, Review, evaluate, read_corpus, read_draft
from medwer_engine.corpus.corpus import Correction
from medwer_engine.corpus.corrections import CorrectedText
from medwer_engine.corpus.segment import Segment, Word, text_of
from medwer_engine.review.places import CANNOT_TELL, Places, distinct

TRUE = "Good morning. I take 15 mg of ramipril at night. I have no chest pain. My left knee hurts."
GROUPS = ("A-", "A-", "A+")
HEARD = {
    "a": TRUE.replace("15", "50"),
    "b": TRUE.replace("no chest", "chest"),
    "c": TRUE.replace("left", "right").replace("Good morning", "Um, good morning"),
}


@pytest.fixture
def files(write_jsonl):
    def write(heard=HEARD):
        return [write_jsonl(f"{name}.jsonl", [{"id": "v", "text": heard[name]}]) for name in heard]

    return write


def opened(paths, tmp_path, **options):
    scored = evaluate(read_draft(paths, **options))
    review = Review(scored.corpus, tmp_path / "review.sqlite")
    return review, review.apply(scored)


def place_at(standing, words):
    places = Places(standing)
    return next(place for place in places.all if words in places.words(place.row, place.span))


def serious(standing):
    return [own.total("critical") + own.total("major") for own in standing.evaluation.scores]


def test_the_vote_mends_each_systems_own_error_in_any_order(files):
    assert {read_draft(order).refs[0] for order in permutations(files())} == {TRUE}


@pytest.mark.parametrize(
    ("heard", "draft"),
    [
        (
            ["Take it now. Okay. Bye.", "Take it now. Bye.", "Take it now. Bye."],
            "Take it now. Bye.",
        ),
        (["It is sore.", "It is not sore.", "It is not very sore."], "It is not sore."),
        (["", "I have a rash.", "I have a rash."], "I have a rash."),
        (["i take two a day", "I take two a day.", "i take ten a day"], "I take two a day."),
        (["", "", ""], ""),
    ],
)
def test_the_draft_is_readable(files, heard, draft):
    assert read_draft(files(dict(zip("abc", heard, strict=True)))).refs == [draft]


def test_lone_dissent_is_a_place_and_two_systems_are_enough(files, tmp_path):
    places = Places(opened(files(), tmp_path)[1])
    choices = sorted(places.choices(place.row, place.span) for place in places.all)
    assert choices == [["", "no"], ["15 mg", "50 mg"], ["left", "right"]]
    assert len(evaluate(read_draft(files()[:2])).places) == 2
    with pytest.raises(InputError, match="at least two systems"):
        read_draft(files()[:1])


def test_a_lost_passage_does_not_hide_the_places_within_it(files):
    talk = "We talked for a while about the garden and the weather and the long drive to the coast."
    full = f"Hello there. {talk} {TRUE} Goodbye now."
    heard = {"a": full, "b": full.replace("15", "50"), "c": "Hello there. Goodbye now."}
    scored = evaluate(read_draft(files(heard)))
    words = [scored.corpus.refs[0][slice(*place.span)] for place in scored.places]
    assert any(text.endswith("0 mg") or text == "15 mg" for text in words)
    assert max(map(len, words)) <= 80


def test_readings_that_differ_by_a_pause_are_two():
    assert distinct(["No blood", "no blood", "No, blood"]) == ["No blood", "No, blood"]


def test_settling_moves_the_findings_and_keeps_the_places(files, tmp_path):
    review, standing = opened(files(), tmp_path)
    assert serious(standing) == [1, 1, 1]
    review.settle(*place_at(standing, "15")[:2], "50 mg")
    review.settle(*place_at(standing, "left")[:2], "left")
    standing = review.apply(standing.original)
    assert serious(standing) == [0, 2, 2]
    assert Places(standing).progress() == (3, 2, 0)
    review.settle(*place_at(standing, "no")[:2], CANNOT_TELL)
    assert Places(review.apply(standing.original)).progress() == (3, 3, 1)
    for _ in range(3):
        review.undo()
    assert serious(review.apply(standing.original)) == [1, 1, 1]


def test_what_is_settled_survives_another_vote(files, tmp_path):
    review, standing = opened(files(), tmp_path)
    review.settle(*place_at(standing, "15")[:2], "16 mg")
    other = "Hello, um, so I take 50 mg, uh, of ramipril at night. I have no chest pain."
    review, standing = opened(files({"a": HEARD["a"], "d": other, "e": other + " Ow."}), tmp_path)
    assert "take 16 mg" in standing.evaluation.corpus.refs[0]
    assert Places(standing).settled_as(place_at(standing, "")) != "50 mg"
    assert not review.orphans()


def test_a_system_that_causes_most_places_is_named_and_can_be_left_out(write_jsonl):
    rows = [f"Take {n + 2} mg of ramipril." for n in range(25)]
    heard = {"a": rows, "b": rows, "bad": [row.replace("mg", "g") for row in rows]}
    paths = [write_jsonl(f"{k}.jsonl", [{"text": row} for row in heard[k]]) for k in heard]
    notices = "".join(map(str, evaluate(read_draft(paths)).notices()))
    assert "bad alone causes 25 of the 25 places" in notices
    scored = evaluate(read_draft(paths, leave_out=["bad"]))
    assert not scored.places
    assert scored.scores[2].total("critical") == 25


def test_speakers_and_times_come_from_the_system_that_has_them(write_jsonl, tmp_path):
    turns = [("Any pain?", "A", 0, 1), ("No pain at all, doctor.", "B", 1, 3)]
    keys = ("words", "speaker", "start_time", "end_time")
    timed = tmp_path / "timed.json"
    timed.write_text(json.dumps([dict(zip(keys, t, strict=True), session_id="v") for t in turns]))
    plain = [write_jsonl(f"{n}.jsonl", [{"id": "v", "text": "Any pain? No pain."}]) for n in "ab"]
    for paths in [timed, *plain], [*plain, timed]:
        corpus = read_draft(paths)
        assert corpus.ids == ["v"]
        assert [turn[:4] for turn in corpus.turns[0]] == [turns[0], ("No pain.", "B", 1, 3)]


def filled(path, corrections):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    for row in rows:
        row["correction"] = corrections.get(row["ref"], "")
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return rows


def test_places_go_out_and_come_back_and_the_export_is_still_a_draft(run, files, tmp_path):
    given, sheet, refs = ["--hyps", *files()], tmp_path / "places.csv", tmp_path / "draft.jsonl"
    run("export", *given, "--places", "-o", sheet)
    rows = filled(sheet, {"15 mg": "15 mg", "no": "[Nothing]"})
    assert json.loads(rows[0]["readings"]).keys() == HEARD.keys()
    assert "import this sheet first" in run("export", *given, "--places", "-o", sheet).err
    assert "Imported 2 corrections" in run("import", *given, "--sheet", sheet).err
    assert "2 already there" in run("import", *given, "--sheet", sheet).err
    run("export", *given, "--references", "-o", refs)
    again = evaluate(read_corpus([refs, *files()]))
    assert again.corpus.refs == [TRUE.replace("no chest", "chest")]
    assert Places(Review(again.corpus, tmp_path / "none").over(again)).progress() == (3, 2, 0)
    assert "score needs references that people wrote" in run("score", refs, files()[0]).err


def test_a_sheet_sorted_without_its_keys_is_refused(run, files, tmp_path):
    given, sheet = ["--hyps", *files()], tmp_path / "places.csv"
    run("export", *given, "--places", "-o", sheet)
    a, b, _ = (row["key"] for row in filled(sheet, {"15 mg": "5 mg", "no": "no", "left": "left"}))
    sheet.write_text(sheet.read_text().replace(a, "#").replace(b, a).replace("#", b))
    assert "the key is another row's" in run("import", *given, "--sheet", sheet).err


def test_a_correction_on_a_sheet_of_findings_counts_at_once(run, files, write_jsonl, tmp_path):
    given = [write_jsonl("refs.jsonl", [{"id": "v", "text": TRUE}]), files()[0]]
    (finding,) = map(json.loads, run("export", *given, "--findings").out.splitlines())
    row = {"key": finding["key"], "verdict": "reference wrong", "correction": "50 mg"}
    for _ in range(2):
        assert run("import", *given, "--sheet", write_jsonl("sheet.jsonl", [row])).status == 0
    result = run("report", *given, "--fail-if", "wer>0")
    assert result.status == 0
    assert "scored with 1 correction" in result.out
    assert "no longer meet" not in result.out


def test_a_verdict_outlives_a_correction_beside_it(files, write_jsonl, tmp_path):
    refs = write_jsonl("refs.jsonl", [{"id": "v", "text": TRUE}])
    scored = evaluate(read_corpus([refs, files()[2]]))
    review = Review(scored.corpus, tmp_path / "review.sqlite")
    review.over(scored)
    review.correct(0, 0, (0, 12), "Um, a very good morning")
    shown = review.apply(scored).original
    review.judge(0, 0, "significant", finding=0)
    review.correct(0, 0, (0, 23), "Good morning")
    standing = review.apply(shown)
    assert not standing.corrections
    assert standing.mark(0, 0).on(0).verdict == "significant"


def test_corrections_of_corrections_give_the_text_that_was_typed():
    rng = random.Random(3)
    for _ in range(400):
        turns = [
            Segment(" ".join(f"w{t}{n}" for n in range(3)), str(t), words=[Word((4, 7), t, t + 1)])
            for t in range(3)
        ]
        old, made = text_of(turns), []
        for at in sorted(rng.sample(range(0, 9, 2), 3)):
            span = 4 * at, min(len(old), 4 * at + rng.choice([0, 3, 7]))
            made.append(Correction(span, rng.choice(["", "x", "y z"])))
        shown = CorrectedText(old, made)
        assert text_of(new := shown.turns(turns)) == shown.text == " ".join(shown.text.split())
        assert all(turn.text[slice(*word.span)].strip() for turn in new for word in turn.words)
        word = rng.choice(shown.text.split())
        start = shown.text.index(word)
        (first, last), _ = again = shown.unmoved(Correction((start, start + len(word)), "q"))
        kept = [own for own in made if not first <= own.span[0] <= own.span[1] <= last]
        assert CorrectedText(old, sorted([*kept, again])).text == shown.text.replace(word, "q", 1)


def test_a_sign_is_settled_with_its_word(files, tmp_path):
    heard = {
        name: f"Her blood group is {group} today."
        for name, group in zip("abc", GROUPS, strict=True)
    }
    review, standing = opened(files(heard), tmp_path)
    (place,) = (places := Places(standing)).all
    review.settle(*place[:2], places.readings(*place[:2])["c"])
    standing = review.apply(standing.original)
    assert standing.evaluation.corpus.refs == [heard["c"]]
    assert Places(standing).progress().left == 0


@pytest.mark.parametrize("cell", ["can’t tell", "nothing", "?", "b", "N/A", "Jan-90", "TRUE"])
def test_a_remark_is_not_taken_for_speech(run, files, tmp_path, cell):
    given, sheet = ["--hyps", *files()], tmp_path / "places.csv"
    run("export", *given, "--places", "-o", sheet)
    filled(sheet, {"no": cell})
    assert "looks like a remark" in run("import", *given, "--sheet", sheet).err
    filled(sheet, {"no": '"nothing"'})
    assert run("import", *given, "--sheet", sheet).status == 0
    assert "have nothing chest" in run("export", *given, "--references").out


def test_an_earlier_answer_is_not_replaced_in_silence(run, files, tmp_path):
    given, sheet = ["--hyps", *files()], tmp_path / "places.csv"
    run("export", *given, "--places", "-o", sheet)
    for words, status in ("left", 0), ("right", 2):
        filled(sheet, {"left": words})
        assert run("import", *given, "--sheet", sheet).status == status
    assert "1 replaced" in run("import", *given, "--sheet", sheet, "--reviewer", "Ann").err


def test_what_nobody_could_tell_blames_no_system_and_passes_no_gate(run, files, tmp_path):
    passage = (
        "Then take two tablets of warfarin every single night with food, and stop the aspirin."
    )
    paths = files({"a": f"{TRUE} {passage} Bye.", "b": f"{HEARD['a']} Bye."})
    given, sheet, refs = ["--hyps", *paths], tmp_path / "places.csv", tmp_path / "draft.jsonl"
    places = run("export", *given, "--places").rows
    rows = "".join(f"{place['key']},[can't tell]\n" for place in places)
    sheet.write_text(f"key,correction\n{rows}")
    run("import", *given, "--sheet", sheet)
    assert run("export", *given, "--findings").rows == []
    assert run("report", *given, "--fail-if", "worse").status == 1
    run("export", *given, "--references", "-o", refs)
    again = evaluate(read_corpus([refs, *paths]))
    assert Places(Review(again.corpus, tmp_path / "none").over(again)).progress() == (2, 2, 2)


def test_a_widened_answer_leaves_words_in_their_turns():
    turns = [Segment("In the left knee.", "A"), Segment("Okay then.", "B")]
    shown = CorrectedText(text_of(turns), [Correction((3, 22), "the right knee. Okay")])
    assert [turn.text for turn in shown.turns(turns)] == ["In the right knee.", "Okay then."]
