import pytest
from cases import aligned

from medwer_engine.language.language import language_for
from medwer_engine.semantic import score_keywords
from medwer_engine.support.spans import KeywordSpan
from medwer_engine.tokens.quantities import Amount, Schedule, Timing, figure
from medwer_engine.tokens.tokenizer import Tokens


def differences(ref, hyp, **settings):
    alignment = aligned(ref, hyp, **settings)
    return [
        (
            step.rule or step.kind,
            ref[slice(*alignment.ref.span(step.ref_start, step.ref_stop))],
            hyp[slice(*alignment.hyp.span(step.hyp_start, step.hyp_stop))],
        )
        for step in alignment.steps
        if step.kind != "equal"
    ]


def keywords(ref, hyp, *marked):
    spans = [KeywordSpan(ref.index(k), ref.index(k) + len(k), name) for k, name in marked]
    return score_keywords(aligned(ref, hyp), spans, ())


@pytest.mark.parametrize(
    ("rule", "ref", "hyp"),
    [
        ("quantity", "375", "three hundred and seventy-five"),
        ("unit", "mg", "milligrams"),
        ("abbreviation", "BP", "blood pressure"),
        ("abbreviation", "COPD", "C O P D"),
        ("spelling", "oedema", "edema"),
        ("contraction", "don't", "do um not"),
        ("compound", "heartburn", "heart burn"),
        ("script", "test", "टेस्ट"),
        ("filler", "erm", "[clears throat]"),
        ("near", "warfarin", "warfare in"),
        ("near", "dizzy", "fizzy"),
        ("substitute", "diabetes", "cancer"),
        ("substitute", "mm-hmm", "no"),
    ],
)
def test_each_step_names_its_rule_and_place(rule, ref, hyp):
    assert differences(f"Well, “{ref}” then.", f"well {hyp} then") == [(rule, ref, hyp)]


@pytest.mark.parametrize(
    ("ref", "hyp", "errors", "words"),
    [
        ("um, take - it [noise] mm-hmm", "take it", 0, 2),
        ("take 500mg", "take fifty grams", 1, 2),
        ("take five hundred mg", "take 50 mg", 2, 4),
        ("take it", "take it three hundred and five", 1, 2),
        ("take it", "take it 500mg day-to-day", 2, 2),
        ("a chest x-ray", "a chest", 1, 3),
        ("take warfarin", "take warfare in", 1, 2),
        ("take paracetamol", "take paracetamols now", 2, 2),
        ("", "start warfarin", 2, 0),
    ],
)
def test_errors_and_reference_words(ref, hyp, errors, words):
    alignment = aligned(ref, hyp)
    assert (alignment.errors, alignment.ref_words) == (errors, words)


def test_weighted_cer_counts_only_what_does_not_match():
    alignment = aligned("Okay, I feel dizzy", "OK I feel fizzy")
    assert (alignment.char_edits, alignment.ref_chars) == (1, len("okay i feel dizzy"))


def test_a_dropped_passage_keeps_the_matches_at_its_ends():
    passage = " ".join(f"w{chr(97 + n % 26)}{chr(97 + n // 26)}x" for n in range(400))
    steps = differences(f"so don't {passage} it's fine", "so do not it is fine")
    assert [step[0] for step in steps] == ["contraction", "delete", "contraction"]


def test_a_long_stretch_without_an_equal_word_still_matches():
    assert aligned("it's " * 300, "it is " * 300).errors == 0
    assert aligned("blood test " * 100, "ब्लड टेस्ट " * 100).errors == 0


def test_the_cer_threshold_decides_what_is_near():
    assert differences("dizzy", "fizzy", cer_threshold=0.1) == [("substitute", "dizzy", "fizzy")]


def test_match_cer_forgives_closeness_but_never_a_fact():
    assert aligned("paracetamol", "paracetemol").errors == 1
    assert differences("paracetamol", "paracetemol", match_cer=0.5)[0][0] == "cer"
    for ref, hyp in [
        ("prednisone", "prednisolone"),
        ("10000", "100000"),
        ("5 milligrams", "5 micrograms"),
        ("could", "couldn't"),
        ("symptomatic", "asymptomatic"),
        ("hypertonic", "hypotonic"),
    ]:
        assert (
            aligned(ref, hyp, match_cer=0.5).errors == aligned(hyp, ref, match_cer=0.5).errors == 1
        )


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("less than 2.5 mg/kg", {"value": figure("2.5"), "unit": "mg per kg", "comparator": "<"}),
        ("minus two point five", {"value": figure("-2.5")}),
        ("140/90 mmHg", {"value": figure("140/90"), "unit": "mmhg"}),
        ("two to three tabs", {"value": figure("2-3"), "form": "tablet"}),
        ("five hundred, um, milligrams", {"value": figure("500"), "unit": "mg"}),
        ("125mg/5ml", {"value": figure("125"), "unit": "mg per 5 ml"}),
        ("3+", {"value": figure("3+")}),
        ("सौ से कम", {"value": figure("100"), "comparator": "<"}),
        ("TDS", {"timing": Timing(times="3", period="day")}),
        ("three times a day", {"timing": Timing(times="3", period="day")}),
        ("दिन में तीन बार", {"timing": Timing(times="3", period="day")}),
        ("q6h", {"timing": Timing(every="6", period="hour")}),
        ("one", {"value": figure("1"), "vague": True}),
    ],
)
def test_quantities(text, fields):
    tokens = Tokens(text, language_for("hi"))
    (quantity,) = tokens.quantities
    assert quantity == (Amount if "value" in fields else Schedule)(0, len(tokens), **fields)


@pytest.mark.parametrize("space", [" ", "  ", "\r\n", "\t \u00a0"])
@pytest.mark.parametrize("margin", ["", " ", "\n\n"])
def test_tokens_keep_their_places_however_the_words_are_spaced(space, margin):
    text = margin + space.join(["Take", "(twenty", "five", "mg),", "then", "5ml."]) + margin
    written = [text[start:end] for start, end in Tokens(text, language_for("en")).spans]
    assert written == ["Take", f"twenty{space}five", "mg", "then", "5", "ml"]


def test_the_worked_example():
    ref = "स्टारक्लेव 625mg 10 टैबलेट्स की स्ट्रिप"
    hyp = "स्टारक्लाव छह सौ पच्चीस एमजी टेन टैबलेट्स की स्ट्रिप"
    alignment = aligned(ref, hyp)
    assert (alignment.errors, alignment.ref_words) == (1, 6)
    assert keywords(ref, hyp, ("स्टारक्लेव 625mg", "drug"), ("10 टैबलेट्स", "drug"))[:2] == (1, 3)


def test_keyword_spans_may_nest_repeat_and_cut_a_word():
    marked = [("cough syrup", "drug"), ("cough syrup", "drug"), ("oug", "sign"), ("10 ml", "dose")]
    counts = keywords("a cough syrup, 10 ml", "a calf syrup ten ml", *marked)
    assert counts == (1, 3, {"drug": (1, 2), "sign": (1, 1), "dose": (0, 1)})


def test_keywords_are_read_by_position():
    assert keywords("fever then a rash", "cold then a fever", ("fever", "sign"))[:2] == (1, 1)


def test_an_insertion_that_changes_a_quantity_makes_it_wrong():
    assert keywords("give 5 mg", "give 5 to 10 mg", ("5 mg", "dose"))[:2] == (1, 1)
    assert keywords("give 5 mg", "give her 5 mg", ("5 mg", "dose"))[:2] == (0, 1)


def test_without_spans_the_keywords_are_the_terms_and_quantities():
    alignment = aligned("that one, metformin 500 mg", "that one metformin 50 mg")
    counts = score_keywords(alignment, None, [(2, 3, "drug")])
    assert counts == (1, 2, {"drug": (0, 1), "quantity": (1, 1)})
    assert score_keywords(alignment, [], [(2, 3, "drug")]) == (0, 0, {})


def test_a_match_beside_the_unsearched_middle_of_a_passage_keeps_its_place():
    ref = "so " * 38 + "heart burn " + "so " * 300 + "then pain"
    steps = differences(ref, "heartburn than pain")
    assert ("compound", "heart burn", "heartburn") in steps
    assert steps[-1] == ("near", "then", "than")
