"""The bundled lexicon, and a user's own list."""

import pytest

from medwer_engine import Settings, analyze
from medwer_engine.errors import InputError
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import LANGUAGE_DATA
from medwer_engine.lexicon.entries import ENTRIES, TERM_TYPES, entry_key
from medwer_engine.lexicon.search import Lexicon
from medwer_engine.lexicon.user_list import read_user_list
from medwer_engine.tokens.text import Tokens

HINDI = language_for("hi")
ROWS = [line.split("\t") for line in ENTRIES.read_text(encoding="utf-8").splitlines()[1:]]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(HINDI)


def terms(lexicon, text):
    tokens = Tokens(text, HINDI)
    return [(term.entry.term, term.entry.type) for term in lexicon.find(tokens)]


def test_each_entry_has_a_current_key_a_type_and_a_source():
    assert [row for row in ROWS if row[0] != entry_key(row[1], language_for("en"))] == []
    assert {row[2] for row in ROWS} == set(TERM_TYPES) - {"other"}
    assert {row[3] for row in ROWS} == {"supplement", "unii", "icd-10-cm", "protocol"}
    assert HINDI.cues["function"].isdisjoint(row[0] for row in ROWS)


def test_the_build_holds_the_whole_supplement(lexicon):
    for path in [*ENTRIES.parent.glob("supplement/*.txt"), *LANGUAGE_DATA.glob("*/terms.txt")]:
        lines = path.read_text(encoding="utf-8").splitlines()
        lines = [line for line in lines if line and line[0] not in "#["]
        forms = ",".join(lines).translate(str.maketrans("=/", ",,", "~")).split(",")
        assert [form for form in forms if len(terms(lexicon, f"my {form}")) != 1] == []


@pytest.mark.parametrize(
    ("text", "term", "kind"),
    [
        ("Paracetamol", "paracetamol", "drug"),
        ("dofetilide", "dofetilide", "drug"),
        ("vitamin B twelve", "vitamin B12", "drug"),
        ("anti-histamines", "antihistamine", "drug"),
        ("मेटफॉर्मिन", "metformin", "drug"),
        ("heart attacks", "heart attack", "diagnosis"),
        ("Crohn’s", "Crohn's", "diagnosis"),
        ("tumors", "tumour", "diagnosis"),
        ("aplastic anaemia", "aplastic anemia", "diagnosis"),
        ("diarrhea", "diarrhoea", "symptom"),
        ("vomited", "vomit", "symptom"),
        ("my back", "back", "anatomy"),
        ("घुटनों", "घुटना", "anatomy"),
        ("E C G", "ECG", "test"),
        ("biopsies", "biopsy", "test"),
        ("stitches", "stitches", "procedure"),
        ("car crash", "car crash", "injury mechanism"),
    ],
)
def test_terms_in_any_form(lexicon, text, term, kind):
    assert terms(lexicon, text) == [(term, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "water",
        "wife",
        "stairs",
        "come back",
        "keep an eye on it",
        "a pile",
        "or",
        "im ok",
        "मेरा घर",
    ],
)
def test_everyday_words_are_not_terms(lexicon, text):
    assert terms(lexicon, text) == []


def test_known_term(lexicon):
    assert lexicon.known_term("headaches") == "headache"
    assert lexicon.known_term("chest pain") == "chest pain"
    assert lexicon.known_term("table") is None


def own(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "own.txt"
    path.write_bytes(text.encode(encoding))
    return Lexicon(HINDI, read_user_list(str(path)))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zorvex\tdrug\nblue spell\tsymptom\n", "utf-8"),
        ("# ours\n\nZORVEX, Drug  # new\n  Blue  Spell ; SYMPTOMS\n,,\n", "utf-8"),
        ("Our list,,\r\n\r\nType,Term,Notes\r\ndrug,Zorvex,x\r\nsign,blue spell,\r\n", "utf-8-sig"),
        ("Term\tCategory\r\nZorvex\tmedicine\r\nblue spells\tsymptom\r\n", "utf-16"),
        ("Drugs:\n- Zorvex 20 mg\n[symptoms]\n1. blue spell\n", "utf-8"),
        ("Zorvex (drug)\nblue spell: symptom\n", "utf-8"),
        ("| Zorvex | drug |\n| blue spell | symptom |\n", "utf-8"),
        ("Brand,Generic\nZorvex,metformin\nSymptoms,\nblue spell,\n", "utf-8"),
        ("drug|Zorvex\nsymptom|blue spell\n", "utf-8"),
    ],
)
def test_a_list_as_people_type_it(tmp_path, text, encoding):
    found = terms(own(tmp_path, text, encoding), "zorvex for blue spells")
    assert [kind for _, kind in found] == ["drug", "symptom"]


def test_untyped_entries(tmp_path):
    lexicon = own(tmp_path, "Zorvex\nasthma\nquuxolol\n")
    assert [kind for _, kind in terms(lexicon, "zorvex asthma quuxolol")] == [
        "other",
        "diagnosis",
        "drug",
    ]


@pytest.mark.parametrize("line", ["-cough", "! Cough", "coughing, remove"])
def test_removal_takes_every_form_and_spares_other_lexicons(tmp_path, lexicon, line):
    assert terms(own(tmp_path, line), "coughs and coughed") == []
    assert len(terms(lexicon, "coughs and coughed")) == 2


def test_own_drugs_reach_the_findings(tmp_path):
    lexicon = own(tmp_path, "Zorvex,drug,metformin\nMalvex,drug\n")
    ours = Settings().with_files(lexicon=str(tmp_path / "own.txt"))
    assert analyze("on Zorvex", "on Malvex", settings=ours).findings[0].severity == "critical"
    assert analyze("on Zorvex", "on Glycomet", settings=ours).findings[0].severity == "minor"
    assert terms(lexicon, "मालवेक्स") == [("Malvex", "drug")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Zorvex\naspirin, codeine\n", r"own.txt:2: 'codeine' is not a type"),
        ("Zorvex\n???\n", r"own.txt:2: no term on this line"),
        ("# nothing yet\n", r"own.txt: no terms"),
        ("a " * 600, r"own.txt:1: over 1,000 characters"),
    ],
)
def test_bad_lists_name_the_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        own(tmp_path, text)
