import json

from medwer_engine import Review, analyze_corpus, select
from medwer_engine.stats.keyterms import Keyterm, keyterms, write_keyterms

PAIRS = [
    ("Mrs Jones has diarrhoea.", "Mrs Jones has dire rear."),
    ("Diarrhoea again.", "Dire rear again."),
    ("She takes Dioralyte.", "She takes dial a light."),
    ("Start metformin.", "Start melatonin."),
    ("Stay on metformin and aspirin.", "Stay on metformin and aspirin."),
]


def scored():
    refs, hyps = zip(*PAIRS, strict=True)
    return analyze_corpus(refs, {"perfect": refs, "ours": hyps})


def test_missed_terms_come_as_written_with_the_most_harmful_first():
    assert keyterms(scored(), "perfect") == []
    assert keyterms(scored(), "ours") == [
        Keyterm("metformin", "drug", "critical", 1, 2),
        Keyterm("Dioralyte", "drug", "major", 1, 1),
        Keyterm("diarrhoea", "symptom", "major", 2, 2),
    ]


def test_a_filter_and_a_review_narrow_them(tmp_path):
    evaluation = scored()
    review = Review(evaluation.corpus, tmp_path / "review.sqlite")
    review.judge(1, 3, "reference_wrong", finding=0)
    mask = select(evaluation, "kind:drug", 1).mask
    left = keyterms(review.over(evaluation).evaluation, 1, mask)
    assert [one.term for one in left] == ["Dioralyte"]


def test_files_hold_terms_and_nothing_that_acts(tmp_path):
    terms = keyterms(
        analyze_corpus(["Has chest\npain now.", "Take =warfarin."], ["Has now.", "Take."])
    )
    for suffix in ("txt", "csv", "JSON"):
        write_keyterms(tmp_path / f"terms.{suffix}", terms)
    assert (tmp_path / "terms.txt").read_text() == "warfarin\nchest pain\n"
    assert (tmp_path / "terms.csv").read_text("utf-8-sig").splitlines()[:2] == [
        "term,type,severity,missed,said",
        "warfarin,drug,major,1,1",
    ]
    assert json.loads((tmp_path / "terms.JSON").read_text())[0]["missed"] == 1


def test_only_a_names_own_apostrophe_stays():
    terms = keyterms(
        analyze_corpus(["My asthma's bad.", "I have Crohn's."], ["My bad.", "I have."])
    )
    assert {one.term for one in terms} == {"asthma", "Crohn's"}


def test_drugs_and_rare_terms_come_before_everyday_ones():
    refs = ["There is bruising."] * 3 + ["He has cholangiocarcinoma.", "Start caspofungin."]
    hyps = ["There is cruising."] * 3 + ["He has colin.", "Start caspofungen sow."]
    terms = [found.term for found in keyterms(analyze_corpus(refs, hyps))]
    assert terms == ["caspofungin", "cholangiocarcinoma", "bruising"]
