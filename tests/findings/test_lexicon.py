"""The bundled lexicon, and a user's own list."""

from collections import defaultdict

import pytest

from medwer_engine import Settings, analyze
from medwer_engine.errors import InputError
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import LANGUAGE_DATA, text_lines
from medwer_engine.lexicon import ENTRIES, TERM_TYPES, entry_key, listed_entries
from medwer_engine.lexicon.search import Lexicon
from medwer_engine.lexicon.user_list import read_user_list
from medwer_engine.tokens.tokenizer import Tokens

HINDI = language_for("hi")
ROWS = [line.split("\t") for line in ENTRIES.read_text(encoding="utf-8").splitlines()[1:]]


def listed_in(path):
    return list(listed_entries(text_lines(path)))


SUPPLEMENT = [
    entry for path in ENTRIES.parent.glob("supplement/*.txt") for entry in listed_in(path)
]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(HINDI)


def terms(lexicon, text):
    tokens = Tokens(text, lexicon.language)
    return [(term.entry.term, term.entry.type) for term in lexicon.find(tokens)]


def test_each_entry_has_a_current_key_a_type_and_a_source():
    assert [row for row in ROWS if row[0] != entry_key(row[1], language_for("en"))] == []
    assert {row[2] for row in ROWS} == set(TERM_TYPES) - {"other"}
    assert {row[3] for row in ROWS} == {"supplement", "unii", "icd-10-cm", "protocol"}
    assert HINDI.cues["function"].isdisjoint(row[0] for row in ROWS)


def test_the_build_holds_the_whole_supplement(lexicon):
    assert [e.text for e in SUPPLEMENT if len(terms(lexicon, f"my {e.text}")) != 1] == []
    for path in LANGUAGE_DATA.glob("*/terms.txt"):
        own = Lexicon(language_for(path.parent.name))
        assert [
            e.text for e in listed_in(path) if len(terms(own, f"patient my {e.text}")) != 1
        ] == []


def test_no_name_has_two_meanings_or_two_forms():
    senses = defaultdict(set)
    for entry in SUPPLEMENT:
        senses[entry_key(entry.text, HINDI)].add(
            (entry.meaning or entry.term or entry.text, entry.note)
        )
    assert {key: found for key, found in senses.items() if len(found) > 1} == {}


def test_a_combination_names_listed_generics_in_order():
    generics = {entry.text for entry in SUPPLEMENT if entry.type == "drug" and not entry.meaning}
    combinations = [entry.meaning.split(" + ") for entry in SUPPLEMENT if "+" in entry.meaning]
    assert len(combinations) > 200
    assert [parts for parts in combinations if parts != sorted(generics.intersection(parts))] == []


def test_the_listing_format():
    listing = ["[drug]", "a/b = C (modified), D/E (nasal spray), ~F", "a + g = H", "~i = j"]
    assert [(e.text, e.term, e.meaning, e.note) for e in listed_entries(listing)] == [
        ("a", "", "", ""),
        ("b", "a", "", ""),
        ("C", "", "a", "form:modified"),
        ("D", "", "a", "form:nasal spray"),
        ("E", "D", "a", "form:nasal spray"),
        ("F", "", "a", "owned"),
        ("H", "", "a + g", ""),
        ("i", "", "", "owned"),
        ("j", "", "i", "owned"),
    ]


@pytest.mark.parametrize(
    ("text", "meaning", "note"),
    [
        ("Oramorph", "morphine", "form:immediate"),
        ("Zomorph", "morphine", "form:modified"),
        ("Flonase", "fluticasone", "form:nasal"),
        ("Depo-Medrol", "methylprednisolone", "form:depot"),
        ("Humulin N", "isophane insulin", "form:isophane"),
        ("Humulin 70/30", "biphasic insulin", "form:premixed"),
        ("Pan-D", "domperidone + pantoprazole", ""),
        ("Taxim", "cefotaxime", ""),
        ("Taxim O", "cefixime", ""),
        ("MgSO4", "magnesium sulphate", ""),
        ("NGT", "nasogastric tube", ""),
    ],
)
def test_products_and_shorthand(lexicon, text, meaning, note):
    (term,) = lexicon.find(Tokens(text, HINDI))
    assert (term.entry.meaning, term.entry.note) == (meaning, note)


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
        ("tibial", "tibia", "anatomy"),
        ("choroid", "choroid", "anatomy"),
        ("fistulae", "fistula", "diagnosis"),
        ("polymyalgia rheumatica", "polymyalgia rheumatica", "diagnosis"),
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
        "we met",
        "externa",
        "willebrand",
        "folliculorum",
        "मेरा घर",
    ],
)
def test_word_list_are_not_terms(lexicon, text):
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
