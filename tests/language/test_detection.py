import csv
import json
import shutil
import subprocess
import sys
import unicodedata
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medwer_engine.language.langid import LANGUAGES, language_of, reading_language, row_language
from medwer_engine.language.langid.classifier import classify
from medwer_engine.support.resources import DATA

ENGLISH = "Take two tablets with your evening meal."
HINDI = "मुझे तीन दिन से बुखार है"
ROMANISED = "mujhe teen din se bukhar hai"
MARATHI = "मला तीन दिवसांपासून ताप आहे"
TAMIL = "நெஞ்சு வலி இல்லை"
SPANISH = "tome una pastilla cada ocho horas"


def covered(code):
    return code if code in LANGUAGES else None


def alone(text, around="en"):
    return row_language(text, None, around)


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("tome 1.000 mg al día", "es"),
        ("NO TENGO DOLOR", "es"),
        ("volte em um mês", "pt"),
        ("die Dosis um 5 mg senken", "de"),
        ("5.000 IE täglich", "de"),
        (unicodedata.normalize("NFD", "5.000 IE täglich"), "de"),
        ("le jeûne est fini", "fr"),
        ("j’ai mal", "fr"),
        ("dard nahi hai", "hi-Latn"),
        ("patient ko fever hai since two days", "hi-Latn"),
        ("mujhe kal se बुखार nahi hai", "hi-Latn"),
        ("enakku nenju vali illai", "ta-Latn"),
        (HINDI, "hi"),
        ("continue the same tablets for two weeks ठीक है", "hi"),
        ("Take the पैरासिटामोल twice a day after food", "hi"),
        (MARATHI, "mr"),
        ("मलाई ज्वरो आएको छ", "ne"),
        ("আমার জ্বর আছে", "bn"),
        ("মোৰ জ্বৰ হৈছে", "as"),
        (TAMIL, "ta"),
        ("I think that the chest pain இல்லை", "ta"),
        ("ఛాతీలో నొప్పి లేదు", "te"),
        ("เขามีไข้", "und"),
        ("Ανοίξτε το στόμα", "und"),
        ("每天服用 metformin 500 mg", "und"),
    ],
)
def test_a_text_tells_its_language_even_among_english(text, code):
    assert classify(text).code == code
    assert alone(text) == covered(code)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "120/80",
        "Um.",
        "do you take the main one",
        "the met for men is a den all ol",
        "pt c/o sob, hx MI, PE, AF, o/e nad",
        "amlodipine ramipril atorvastatin bisoprolol apixaban",
        "dolo telma ecosprin shelcal glycomet pantocid",
        "β-blocker 5 µg",
        "café au lait spots",
        "beta blocker",
        "von willebrand disease",
        "Seen by Dr. José García",
        'She kept saying "dolor" all night',
        'She calls it "बुखार" when she is at home',
        "Her name is written 李明 on the form",
        "Hy- hy- hypothyroidism",
        "BOLANLE OYEKUNLE NWACHUKWU, M.D.",
        "Mrs Nguyen Thi Lan",
        "Mag Citrate",
        "MVI, KCL, HAI, PE, THA, DIN",
        "Kal Din Roz Pharma Ltd",
    ],
)
def test_odd_english_stays_english(text):
    assert alone(text) == "en"


@pytest.mark.parametrize(
    ("ref", "around", "code"),
    [
        ("No.", None, None),
        ("Okay.", "hi", "hi"),
        ("Juan de la Cruz", "hi", "hi"),
        ("Keine Schmerzen", "en", None),
        (ENGLISH, None, "en"),
        (ENGLISH, "hi", "en"),
        ("इन्सुलिन", "en", "hi"),
        ("इन्सुलिन", "mr", "mr"),
        ("इन्सुलिन", None, None),
        (HINDI, None, "hi"),
        ("sujan", "hi-Latn", "hi-Latn"),
    ],
)
def test_the_reference_decides_then_the_corpus(ref, around, code):
    assert alone(ref, around) == code


@pytest.mark.parametrize(
    ("ref", "hyp", "around", "tables"),
    [
        ("metformin 500 mg", "मेटफॉर्मिन 500 एमजी", "en", "hi"),
        ("metformin 500 mg", f"मेटफॉर्मिन {TAMIL}", "en", "hi"),
        (ENGLISH, "इन्सुलिन", "mr", "mr"),
        (ENGLISH, "मलाई ज्वरो आएको छ", "en", "hi"),
        (ENGLISH, "Diolch yn fawr iawn am wylio", "en", "en"),
        (ENGLISH, "谢谢观看", "en", "en"),
        (ENGLISH, "നന്ദി", "en", "en"),
        (ENGLISH, "Dr॰ Rao ।", "en", "en"),
        ("500", "ஐநூறு", "en", "ta"),
        (ROMANISED, HINDI, "en", "hi-Latn"),
        (SPANISH, HINDI, "en", None),
        (HINDI, MARATHI, "en", "hi"),
        (HINDI, ROMANISED, "hi", "hi-Latn"),
        (HINDI, "metformin", "hi", "hi"),
    ],
)
def test_the_hypothesis_only_adds_tables_that_read_it(ref, hyp, around, tables):
    assert reading_language(alone(ref, around), ref, hyp, None, around) == tables


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        *((name, "en") for name in ("en", " EN ", "en-GB", "en_IN", "en-in", "eng", "English")),
        *((name, "en") for name in ("English (India)", "US English", "en-DE", "en_US.UTF-8")),
        *((name, "hi") for name in ("hi", "hindi", "hin", "hi-IN", "hin_Deva", "en-hi", "हिन्दी")),
        *((name, "hi-Latn") for name in ("hi-Latn", "hi_latn", "Hinglish", "Roman Hindi")),
        *((name, None) for name in ("es", "pt-BR", "Klingon", "no", "xx-en", "es-en")),
    ],
)
def test_a_declaration_decides(declared, code):
    for around in ("en", "hi", None):
        assert row_language("metformin 500 mg", declared, around) == covered(code)


@pytest.mark.parametrize(
    "blank", [None, "", " ", float("nan"), "NaN", "auto", "Unknown", "und", "mixed", 3, ["hi"]]
)
def test_a_blank_declaration_leaves_it_to_the_text(blank):
    told = [row_language(text, blank, "en") for text in (ENGLISH, HINDI, SPANISH)]
    assert told == ["en", "hi", None]


@pytest.mark.parametrize(
    ("text", "declared", "code"),
    [
        (ROMANISED, "hi", "hi-Latn"),
        (TAMIL, "en", "ta"),
        (TAMIL, "hi", "ta"),
        (HINDI, "en", "hi"),
        (HINDI, "Hinglish", "hi"),
        (MARATHI, "en", "mr"),
        (MARATHI, "hi", "hi"),
        (SPANISH, "en", "en"),
    ],
)
def test_only_the_script_overrules_a_declaration(text, declared, code):
    assert row_language(text, declared, "en") == covered(code)


@pytest.mark.parametrize(
    ("texts", "otherwise", "code"),
    [
        ([], "hi", "hi"),
        (["No.", "120"], None, None),
        (["No.", "No.", "Um.", SPANISH], "en", "es"),
        ([ENGLISH, ENGLISH, TAMIL], None, "en"),
        ([ENGLISH, SPANISH], "en", "es"),
        ([MARATHI, "इन्सुलिन", "मेटफॉर्मिन"], "en", "mr"),
        (["इन्सुलिन"], "en", "hi"),
        (["इन्सुलिन"], None, None),
        ([ENGLISH, SPANISH, SPANISH] * 1000, "en", "es"),
    ],
)
def test_a_corpus_has_the_language_of_most_of_its_texts(texts, otherwise, code):
    assert language_of(iter(texts), otherwise) == covered(code)


def test_a_long_text_is_not_judged_by_its_opening():
    assert alone(f"{ENGLISH} " * 20 + f"{SPANISH} " * 300) is None
    assert alone(f"{SPANISH} " + f"{ENGLISH} " * 300) == "en"


@given(st.text(), st.text(), st.none() | st.text(), st.sampled_from([None, *LANGUAGES]))
def test_any_text_gets_an_answer(ref, hyp, declared, around):
    code = row_language(ref, declared, around)
    assert code in (None, *LANGUAGES)
    assert reading_language(code, ref, hyp, declared, around) in (LANGUAGES if code else [None])
    assert language_of([ref, hyp], around) in (None, *LANGUAGES)


def test_a_folder_of_tables_is_all_that_covers_a_language(tmp_path):
    shutil.copytree(DATA / "languages", tmp_path / "languages")
    (tmp_path / "languages" / "es").mkdir()
    (tmp_path / "languages" / "es" / "words.txt").touch()
    program = (
        "import pathlib, sys; from medwer_engine.support import resources;"
        "resources.DATA = pathlib.Path(sys.argv[1]);"
        "from medwer_engine.language.langid import row_language;"
        "print(row_language(sys.argv[2], None, 'en'))"
    )
    command = [sys.executable, "-c", program, tmp_path, SPANISH]
    assert subprocess.check_output(command, text=True) == "es\n"


def test_model_written_sentences():
    with (Path(__file__).parent / "sentences.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    right = defaultdict(list)
    for row in rows:
        is_long = len(row["text"].split()) > 5
        right[is_long].append(alone(row["text"]) == covered(row["language"]))
    assert sum(right[True]) >= 0.97 * len(right[True])
    assert sum(right[False]) >= 0.85 * len(right[False])


def test_no_row_of_primock_is_taken_for_another_language(shared):
    rows = read_jsonl(shared / "corpora/primock57/utterances/refs.jsonl")
    assert {alone(row["text"]) for row in rows} == {"en"}


def test_the_language_cases_are_told_as_corpora(shared):
    rows = read_jsonl(shared / "cases/languages.jsonl")
    for row in rows:
        around = language_of(own["ref"] for own in rows if own["language"] == row["language"])
        if covered(row["language"]) is None:
            around = "en"
        told = alone(row["ref"], around)
        assert reading_language(told, row["ref"], row["hyp"], None, around) == covered(
            row["language"]
        ), row
