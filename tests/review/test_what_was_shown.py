"""A verdict covers only what its reviewer was shown, and counts only beside its like."""

import json

import pytest

from medwer_engine import Review, analyze_corpus, changes, evaluate, read_corpus, summarize
from medwer_tui.cli import main

TURNS = ["How much warfarin do you take?", "Five.", "Right. And any bleeding?"]
LOST, MISHEARD = [TURNS[0], "", TURNS[2]], [TURNS[0], "", "Fifty. Right. And any bleeding?"]
STORY = [
    "Good morning, do come in and sit down here.",
    "The headache began after a long drive along the coast with my brother and his three dogs.",
    "I took aspirin 300 mg there.",
    "We stopped at a farm shop and bought apples, and then drove home through the hills slowly.",
    "And I have not been sick at all.",
    "Thank you for telling me, that is really helpful.",
]


@pytest.fixture
def visit(write_jsonl, capsys):
    class Visit:
        def write(self, refs, **systems):
            self.files = [
                write_jsonl(
                    f"{name}.jsonl",
                    [
                        {"id": f"t{n}", "recording": "v", "text": text}
                        for n, text in enumerate(texts)
                    ],
                )
                for name, texts in {"refs": refs, **systems}.items()
            ]

        def run(self, command, *options):
            status = main([command, *self.files, *map(str, options)])
            return status, capsys.readouterr()

        def findings(self, *options):
            return list(
                map(json.loads, self.run("export", "--findings", *options)[1].out.splitlines())
            )

        def judge(self, row, *options, **cells):
            return self.run(
                "import", "--sheet", write_jsonl("sheet.jsonl", [row | cells]), *options
            )

        def judge_its_row_alone(self, system, row, verdict):
            """As a release did whose keys knew nothing of other rows."""
            run = evaluate(read_corpus(self.files))
            review = Review(run.corpus)
            standing = review.over(run)
            own = [found._replace(error=found.in_row) for found in standing.findings(system, row)]
            standing.findings = lambda *place: own if place == (system, row) else ()
            review.judge(system, row, verdict, finding=0)

    return Visit()


def test_a_word_heard_in_the_next_turn_is_no_mere_loss(visit):
    visit.write(TURNS, old=LOST, new=MISHEARD)
    rows = {row["hyp"]: row for row in visit.findings("--blind")}
    assert set(rows) == {"", "Fifty"}
    assert "⟦Fifty⟧. Right." in rows["Fifty"]["hyp_context"]
    visit.judge(rows[""], verdict="no impact")
    assert [row["verdict"] for row in visit.findings()] == ["no_impact", None]
    assert visit.run("report", "--fail-if", "new_critical>0")[0] == 1


def test_a_verdict_on_the_misheard_word_does_not_reach_the_loss(visit):
    visit.write(TURNS, old=LOST, new=MISHEARD)
    visit.judge(next(row for row in visit.findings("--blind") if row["hyp"]), verdict="minor")
    assert [row["verdict"] for row in visit.findings()] == [None, "minor"]


def test_one_error_has_one_key_wherever_its_words_landed(visit):
    visit.write(TURNS, here=[TURNS[0], "Fifty.", TURNS[2]], there=MISHEARD)
    assert len(visit.findings("--blind")) == 1
    rows = map(json.loads, visit.run("export", "--all")[1].out.splitlines())
    assert len({finding["key"] for row in rows for finding in row["findings"]}) == 1


@pytest.mark.parametrize(
    ("verdict", "standing", "is_stale"),
    [
        ("no_impact", None, True),
        ("reference_wrong", None, True),
        ("significant", "significant", False),
    ],
)
def test_an_earlier_verdict_on_a_part_confirms_but_does_not_clear(
    visit, verdict, standing, is_stale
):
    visit.write(TURNS, old=LOST, new=MISHEARD)
    visit.judge_its_row_alone(1, 1, verdict)
    assert [(row["verdict"], row["stale"]) for row in visit.findings()] == [
        (verdict, False),
        (standing, is_stale),
    ]


def test_a_passage_is_shown_whole_with_its_length_and_items(visit):
    visit.write(
        STORY,
        short=[STORY[0], STORY[1], STORY[2], "", "", STORY[5]],
        long=[STORY[0], *[""] * 4, STORY[5]],
    )
    passages = [row for row in visit.findings("--blind") if "apples" in row["ref"]]
    assert len(passages) == 2
    longest = max(passages, key=lambda row: len(row["ref"]))
    assert all(turn.rstrip(".") in longest["ref_context"] for turn in STORY[1:5])
    assert longest["ref_context"].startswith(
        "(48 words in all. Clinical items: headache; three; aspirin; 300 mg; not"
    )


def test_a_sheet_says_who_was_given_the_words(write_jsonl, capsys):
    ref, hyp = (
        "Doctor: Any cough?\nPatient: I take warfarin.",
        "Patient: Any cough?\nDoctor: I take warfarin.",
    )
    main(["export", write_jsonl("p.jsonl", [{"ref": ref, "hyp": hyp}]), "--findings", "--blind"])
    [row] = map(json.loads, capsys.readouterr().out.splitlines())
    assert row["ref_context"].startswith("(Said by Doctor)")
    assert row["hyp_context"].startswith("(Given to Patient, throughout the recording)")


def test_a_second_sheet_does_not_replace_a_note_unless_it_is_signed(visit):
    visit.write(TURNS, new=MISHEARD)
    [row] = visit.findings("--blind")
    visit.judge(row, note="Ask the pharmacy.")
    status, printed = visit.judge(row, note="Tenfold.")
    assert (status, "--reviewer" in printed.err) == (2, True)
    assert visit.findings()[0]["note"] == "Ask the pharmacy."
    visit.judge(row, "--reviewer", "Bo", note="Tenfold.")
    assert all(note in visit.findings()[0]["note"] for note in ("pharmacy", "Tenfold"))


@pytest.mark.parametrize(
    ("span", "words"), [((4, 15), "two puffs"), ((4, 9), "two"), ((4, 9), "2")]
)
def test_a_correction_clears_every_form_of_the_right_words_and_no_other(span, words):
    heard = {"digit": "2 puffs", "word": "two puffs", "other": "ten puffs", "unit": "2 tablets"}
    run = analyze_corpus(
        ["Use three puffs at night."], {k: [f"Use {v} at night."] for k, v in heard.items()}
    )
    review = Review(run.corpus)
    review.over(run)
    review.correct("digit", 0, span, words)
    corrected = review.apply(run).evaluation
    assert [bool(pair.findings) for pair in corrected.pairs(0)] == [False, False, True, True]


def equal_systems(*names):
    """Each is wrong in 30 rows of its own."""
    refs = [f"Take {n + 2} tablets of metformin." for n in range(30 * len(names))]
    hyps = {
        name: [
            text.replace("metformin", "melatonin") if n // 30 == at else text
            for n, text in enumerate(refs)
        ]
        for at, name in enumerate(names)
    }
    run = analyze_corpus(refs, hyps)
    review = Review(run.corpus)
    review.over(run)
    return run, review


def judge_all(review, system, verdict, first=0):
    for row in range(30 * system + first, 30 * system + 30):
        review.judge(system, row, verdict, finding=0)


def test_reviewing_one_system_does_not_make_it_the_safest():
    run, review = equal_systems("a", "b")
    judge_all(review, 0, "no_impact")
    assert "not reviewed alike" in (safest := summarize(run, review=review).safest).sentence
    assert not safest.is_decided
    judge_all(review, 1, "significant", first=1)
    summary = summarize(run, review=review)
    gap = next(gap for gap in summary.comparisons if gap.metric == "serious_rate")
    assert (gap.difference, gap.better, gap.verdicts_left_out) == (0, None, True)
    assert summary.best["serious_rate"] == ["a", "b"]
    assert summary.systems[0].figures.rates["serious_rate"].part == 0
    assert summary.systems[0].as_compared().figures.rates["serious_rate"].part == 30
    assert [own.compared_recordings.with_critical for own in summary.systems] == [30, 30]


def test_a_system_alone_keeps_its_verdicts_however_few():
    run, review = equal_systems("a")
    judge_all(review, 0, "no_impact", first=20)
    [system] = summarize(run, review=review).systems
    assert system.as_compared().figures.rates["serious_rate"].part == 20


def test_verdicts_decide_between_two_that_are_wholly_reviewed():
    run, review = equal_systems("a", "b", "c")
    judge_all(review, 0, "significant")
    judge_all(review, 1, "no_impact")
    summary = summarize(run, review=review)
    better = {
        (gap.a, gap.b): gap.better for gap in summary.comparisons if gap.metric == "critical_rate"
    }
    assert better == {("a", "b"): "b", ("a", "c"): None, ("b", "c"): None}
    assert summary.best["critical_rate"] == summary.safest.names == ["b", "c"]


def test_a_row_is_not_better_for_being_the_only_one_judged():
    run = analyze_corpus(
        ["Take two tablets."], {"a": ["Take ten tablets."], "b": ["Take six tablets."]}
    )
    review = Review(run.corpus)
    judged = review.over(run).evaluation
    review.judge("b", 0, "no_impact", finding=0)
    assert changes(judged, "a", "b").utterances["better"] == 0
    review.judge("a", 0, "significant", finding=0)
    assert changes(judged, "a", "b").utterances["better"] == 1
