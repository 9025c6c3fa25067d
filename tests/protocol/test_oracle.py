"""The protocol against `medwer` 1.0.0."""

import json

import medwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medwer_engine.protocol import Normalizer, Scorer
from medwer_engine.support import codes

AWKWARD_WORDS = """
one two six ten twelve twenty fifty hundred thousand million oh o zero ones sixes first second
twentieth hundreds point and and a a half double triple minus plus negative per cent percent
pounds dollars cents um uh mm hmm mhm Um, uh-huh 's 'd ' 'm 't it's he'd let's been gone got gotta
done won't can't n't y'all ma'am dr. st mr cause s th nd 1 0 01 2.1 0.5 1,000 5. .5 21st 10mg b12
$ $0 $5 ¢7 £ € % 5% . .. ... , - / [ ] < > ( ) () [noise] (aside) <30 colour oedema archaeology
insulin glargine metformin chest pain heart failure café İ ΟΣ ß ½ ² ™ ’ … ٣ _ x # \u0301 \u200b
""".split()  # noqa: SIM905
SEPARATORS = [" "] * 12 + ["", "", "  ", "\n", ", ", ". ", "-", "\u00a0"]

awkward_text = st.lists(
    st.tuples(st.sampled_from(AWKWARD_WORDS), st.sampled_from(SEPARATORS)), max_size=12
).map(lambda parts: "".join(word + gap for word, gap in parts))

NORMALISERS = {fold: (Normalizer(fold), medwer.Normalizer(fold)) for fold in (True, False)}
SCORERS = Scorer(), medwer.Scorer()


@settings(max_examples=1500)
@given(awkward_text | st.text(max_size=20), st.booleans())
def test_normaliser_equals_the_whole_string_call(text, fold):
    ours, oracle = NORMALISERS[fold]
    assert ours(text) == oracle(text)


@settings(max_examples=500)
@given(awkward_text)
def test_located_tokens_are_the_same_tokens_in_order(text):
    normaliser = NORMALISERS[True][0]
    located = normaliser.locate(text)
    assert [token for token, _ in located] == normaliser(text).split()
    assert all(0 <= start < end <= len(text) for _, (start, end) in located)
    starts = [start for _, (start, _) in located]
    assert starts == sorted(starts)


@settings(max_examples=500)
@given(awkward_text, awkward_text)
def test_each_pair_scores_as_the_oracle_does(ref, hyp):
    ours, oracle = SCORERS
    expected = oracle.corpus([ref], [hyp])
    assert ours.corpus([ref], [hyp]) == expected
    counts = ours.align(ref, hyp).counts
    assert (counts and counts.edits / counts.ref_words) == expected["wer"]
    if expected["med_ref_words"]:
        assert counts.med_edits / counts.med_ref_words == expected["medical_wer"]


def test_every_mapped_spelling_normalises_as_the_oracle_does():
    ours, oracle = NORMALISERS[True]
    text = " 5 ".join(oracle.spelling_mapping)
    assert ours(text) == oracle(text)


@pytest.mark.parametrize("cut", ["consultations", "utterances"])
def test_primock57_figures_are_exact(shared, cut):
    root = shared / "corpora/primock57"

    def texts(name):
        rows = map(json.loads, (root / name).read_text(encoding="utf-8").splitlines())
        return [row["text"] for row in sorted(rows, key=lambda row: row["id"])]

    refs = texts(f"{cut}/refs.jsonl")
    expected = json.loads((root / "expected.json").read_text())
    names = [name for name in expected if name.startswith(cut)]
    assert len(names) == 8
    for name in names:
        assert SCORERS[0].corpus(refs, texts(name)) == expected[name]


@pytest.mark.parametrize(
    "text", ["two and a half% of", "x and a half. y", "and a half", "1 and a x"]
)
def test_a_half_takes_in_the_words_before_it(text):
    ours, oracle = NORMALISERS[True]
    assert ours(text) == oracle(text)


def test_figures_and_earlier_alignments_outlive_a_change_of_codes(monkeypatch):
    monkeypatch.setattr(codes, "_WORN_AFTER", 5)
    ours, first = Scorer(), ("take two aspirin for chest pain", "take to warfarin for pain")
    alignment, worn = ours.align(*first), ours.norm.coder()
    for word in ("one", "other", "further", "last"):
        refs, hyps = [f"a {word} heart failure {word}s with {word}ed {word}ing"], [f"{word} heart"]
        assert ours.corpus(refs, hyps) == SCORERS[1].corpus(refs, hyps)
    assert ours.norm.coder() is not worn
    assert alignment.ref.keys == ["take", "2", "aspirin", "for", "chest", "pain"]
    assert alignment.mentions() == SCORERS[0].align(*first).mentions()
