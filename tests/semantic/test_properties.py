from functools import partial
from itertools import pairwise

import pytest
from cases import aligned
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from medwer_engine import Settings
from medwer_engine.evaluation.analysis import analyzer_for
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import lines
from medwer_engine.semantic import ERROR_KINDS, RULES, score_keywords
from medwer_engine.tokens.kinds import FREE
from medwer_engine.tokens.tokenizer import Tokens

align = partial(aligned, glm=(("heart attack", "MI"),))

ATOMS = """
one two five twenty fifty hundred thousand point oh and a half quarter second to past over by
times x per every day daily mg mm m tablets 0 1 5 05 2.5 1/2 8:30 1-0-1 2,5 10⁹ ½ < ≥ - / + % $
. , ? um er ER mm-hmm uh-uh no not yes it's it is has don't do [noise] ( ) type II I March of
the at pm C O heart attack MI burn heartburn warfarin warfare in दो सौ साढ़े पौने आधा बजे एमजी
नहीं टेस्ट test hourly double first k few cap
comma colon period slash hyphen {slash} new line n't 's t q. III 0600
"""
PARTS = st.tuples(
    st.sampled_from(ATOMS.split()), st.sampled_from([" ", " ", " ", " ", "", "-", ", "])
)
SPEECH = st.lists(PARTS, max_size=14).map(lambda parts: "".join(map("".join, parts)))
TEXTS = SPEECH | st.text(max_size=30)

NAMES = {
    language: {line.left: line.items[0] for line in lines("numbers", (language,))}
    for language in ("en", "hi")
}


def in_english(number, conjunction):
    names = NAMES["en"]
    for scale in (1_000_000, 1000, 100):
        if number >= scale:
            head, rest = divmod(number, scale)
            words = f"{in_english(head, conjunction)} {names[f'{scale} x']}"
            joint = conjunction if rest < 100 else " "
            return words + joint + in_english(rest, conjunction) if rest else words
    if number < 20:
        return names[str(number)]
    tens = names[f"{number // 10 * 10} t"]
    return f"{tens}-{names[str(number % 10)]}" if number % 10 else tens


def in_hindi(number):
    for scale in (10_000_000, 100_000, 1000, 100):
        if number >= scale:
            head, rest = divmod(number, scale)
            words = f"{in_hindi(head)} {NAMES['hi'][f'{scale} x']}"
            return f"{words} {in_hindi(rest)}" if rest else words
    return NAMES["hi"][str(number)]


@given(TEXTS)
def test_a_text_matches_itself(text):
    alignment = align(text, f" {text} ")
    assert (alignment.errors, alignment.char_edits) == (0, 0)
    assert {step.kind for step in alignment.steps} <= {"equal", "free"}


@given(st.integers(0, 2000) | st.integers(0, 999_999_999), st.integers(0, 2000))
def test_a_number_matches_its_spoken_forms_and_no_other_number(number, other):
    for spoken in (in_english(number, " "), in_english(number, " and "), in_hindi(number)):
        for written in (str(number), f"{number:,}"):
            assert align(f"{written} mg", f"{spoken} mg").errors == 0
        for wrong in {other, number + 1, number * 10, number // 10} - {number}:
            assert align(f"{wrong} mg", f"{spoken} mg").errors == 1


@given(st.integers(0, 999), st.text("0123456789", min_size=1, max_size=4))
def test_a_decimal_matches_its_spoken_form(whole, places):
    spoken = " ".join([in_english(whole, " "), "point", *(NAMES["en"][d] for d in places)])
    assert align(f"{whole}.{places} mg", f"{spoken} mg").errors == 0
    assert align(f"{whole}.{places}1 mg", f"{spoken} mg").errors == 1


@given(TEXTS, TEXTS)
def test_the_denominators_ignore_the_hypothesis(ref, hyp):
    reader = analyzer_for(Settings()).pipelines["hi"]
    alignment, silence = (reader.align(reader.prepare(ref), reader.prepare(h)) for h in (hyp, ""))
    assert (alignment.ref_words, alignment.ref_chars) == (silence.ref_words, silence.ref_chars)
    # In `er-` or `comma-two`, the word is counted with its silent part, yet losing it is an error.
    parts = pairwise(silence.ref.items)
    assume(not any(a.kind in FREE and b.kind not in FREE and not b.weight for a, b in parts))
    assert (silence.errors, silence.char_edits) == (silence.ref_words, silence.ref_chars)
    assert (
        score_keywords(alignment, None, ()).keywords == score_keywords(silence, None, ()).keywords
    )


@settings(max_examples=400)
@given(TEXTS, TEXTS)
def test_the_steps_cover_both_texts_in_order(ref, hyp):
    alignment = align(ref, hyp)
    at = (0, 0)
    for step in alignment.steps:
        assert (step.ref_start, step.hyp_start) == at
        assert (step.ref_stop, step.hyp_stop) > at
        at = step.ref_stop, step.hyp_stop
        assert (step.rule in RULES) == (step.kind in ("match", "free"))
        assert step.kind in ERROR_KINDS or not step.errors
        if step.kind == "equal":
            words = alignment.ref.words[step.ref_start : step.ref_stop]
            assert words == alignment.hyp.words[step.hyp_start : step.hyp_stop]
    assert at == (len(alignment.ref), len(alignment.hyp))
    assert sum(step.errors for step in alignment.steps) == alignment.errors
    assert bool(alignment.errors) == any(step.kind in ERROR_KINDS for step in alignment.steps)


@settings(max_examples=300)
@given(TEXTS, st.sampled_from(["en", "hi", None]))
def test_tokens_and_quantities_lie_in_order(text, code):
    tokens = Tokens(text, language_for(code))
    offsets = [offset for span in tokens.spans for offset in span]
    assert offsets == sorted(offsets)
    assert len(tokens.spans) == len(tokens)
    assert all(0 <= start < end <= len(text) for start, end in tokens.spans)
    edges = [edge for quantity in tokens.quantities for edge in quantity[:2]]
    assert edges == sorted(edges)
    assert set(tokens.kinds) <= set("wnuflcsxyzm_t")


@pytest.mark.parametrize(
    "runaway",
    ["7" * 6000, "one " * 5000, "nine hundred thousand " * 500, "<3 " * 3000, "thank you " * 3000],
    ids=["digits", "number words", "scales", "symbols", "loop"],
)
def test_a_runaway_hypothesis_is_scored(runaway):
    alignment = align("take warfarin, thank you", f"take warfarin {runaway}")
    assert alignment.errors >= 2
    assert alignment.steps[-1].hyp_stop == len(alignment.hyp)
