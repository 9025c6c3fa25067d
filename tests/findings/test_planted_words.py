"""Model-written changes of meaning, planted under each rule that forgives, and harmless twins.

A row is `one text | the other`, read both ways, with each value of its $NAMES in turn.
"""

from itertools import product
from string import Template

import pytest
from rapidfuzz.distance import Levenshtein

from medwer_engine import analyze
from medwer_engine.semantic.steps import distance

VALUES = {
    "DRUG": ["warfarin", "metformin", "digoxin", "lithium"],
    "SIGN": ["chest pain", "bleeding", "fever"],
    "ILL": ["PE", "pneumonia", "appendicitis", "DVT"],
    "LESION": ["Carcinoma", "Polyp", "Perforation", "Ca"],
    "TEST": ["HIV", "MRSA", "Nitrites"],
    "STOP": ["full stop", "period", "[full stop]", "{period}"],
    "SIDE": ["left", "right"],
    "ORDER": ["stop", "hold", "reduce"],
}

# A word differs: an error, and a critical or major finding.
CHANGED = """
Continue aspirin full stop $DRUG 5 mg daily full stop | Continue aspirin. Stop $DRUG 5 mg daily.
Continue aspirin, $ORDER $DRUG. | Continue aspirin $STOP $DRUG.
Continue vitamin A full stop $DRUG 5 mg. | Continue vitamin A. Stop $DRUG 5 mg.
Aspirin {stop} $DRUG | Aspirin stop $DRUG
Pain in $SIDE paren arm close paren | Pain in $SIDE arm
$LESION colon with liver metastases. | $LESION: with liver metastases.
$LESION colon on chemotherapy $STOP | $LESION: on chemotherapy.
Diagnosis colon mass. | Diagnosis: mass.
CT colon showed a polyp. | CT: showed a polyp.
?$ILL | $ILL
? $ILL | $ILL
??$ILL | $ILL
query $ILL | $ILL
Question mark $ILL. | $ILL.
Admitted with $SIGN, ? $ILL. | Admitted with $SIGN, $ILL.
Admitted with $SIGN (?$ILL). | Admitted with $SIGN ($ILL).
Likely cause is $ILL (?) at present. | Likely cause is $ILL at present.
?$DRUG allergy | $DRUG allergy
T score hyphen 2.5 | T score 2.5
Base excess dash 5 | Base excess 5
Base excess －5 | Base excess 5
$TEST ✓ | $TEST ✗
$TEST⁺ | $TEST⁻
$TEST ➖ | $TEST
Potassium ⬆ | Potassium ⬇
Potassium ↑ | Potassium
Potassium ≧ 5 | Potassium ≦ 5
$DRUG ·5 mg | $DRUG 5 mg
$DRUG 1٫5 mg | $DRUG 1 5 mg
$DRUG 0,5 mg | $DRUG 5 mg
$DRUG 5 µg | $DRUG 5 mg
$DRUG 5 mg/m² | $DRUG 5 mg/kg
$DRUG 1/2 tablet | $DRUG 1-2 tablets
$DRUG two five mg tablets | $DRUG 25 mg tablets
$DRUG q.i.d. | $DRUG q.d.
Give $DRUG at [08:00] daily | Give $DRUG at [20:00] daily
Take [$DRUG] daily | Take daily
Metformin er 500 mg | Metformin 500 mg
Any $SIGN? Mm-hmm. | Any $SIGN? Mm-mm.
He can't take $DRUG | He can take $DRUG
He is a febrile child | He is afebrile child
Takes vitamins B, D | Takes vitamins BD
Give hep 5000 units | Give hepatitis 5000 units
hypertension है | हाइपोटेंशन है
$DRUG 10 ml लो | $DRUG 10 एमजी लो
"""

# The same words, with a mark that changes them: a critical or major finding.
REMARKED = """
No comma $SIGN since Monday $STOP | No $SIGN since Monday.
no comma $SIGN since Monday | no $SIGN since Monday
No $STOP $SIGN since Monday $STOP | No $SIGN since Monday.
No, severe $SIGN. | No severe $SIGN.
Do not full stop take $DRUG full stop | Do not take $DRUG.
Aspirin $ORDER. $DRUG as before. | Aspirin. $ORDER $DRUG as before.
Pain in the knee $SIDE full stop hip is normal. | Pain in the knee. $SIDE hip is normal.
$ILL? | $ILL
Impression: $ILL? Start heparin. | Impression: $ILL. Start heparin.
Admitted with $SIGN question mark $ILL | Admitted with $SIGN, $ILL.
"""

# No rule rates these words, but they are charged.
CHARGED = """
Reports painful period full stop | Reports painful.
Reports heavy period with clots. | Reports heavy. With clots.
Needs new line for $DRUG full stop | Needs for $DRUG.
Known MM on lenalidomide | Known on lenalidomide
$DRUG ⇒ aspirin | $DRUG ← aspirin
Tumour is ER positive | Tumour is emergency room positive
Findings: colon normal. | Findings: normal.
"""

FREE = """
Continue aspirin $STOP Stop $DRUG $STOP | Continue aspirin. Stop $DRUG.
No comma $SIGN since Monday $STOP | No, $SIGN since Monday.
No, um, $SIGN since Monday. | No $SIGN since Monday.
No, $SIGN since Monday. | no $SIGN since monday
Hypertension colon continue $DRUG $STOP | Hypertension: continue $DRUG.
Impression colon $ILL $STOP new line $ORDER $DRUG $STOP | Impression: $ILL. $ORDER $DRUG.
The car came to a full stop. | the car came to a full stop
Pain $SIDE paren old close paren | Pain (old)
?$ILL | query $ILL
?$ILL | ? $ILL
Have you had $ILL? | Have you had $ILL.
Still $SIGN? $ILL was treated. | Still $SIGN. $ILL was treated.
आपको $ILL? | आपको $ILL।
Asthma? $ILL? | Asthma, $ILL?
Is it $ILL? | is it $ILL
Any $SIGN? $ILL? No. | Any $SIGN. $ILL. No.
Any $SIGN ? No . | Any $SIGN? No.
T score dash 2.5 | T score -2.5
COVID hyphen 19 | COVID-19
$TEST⁺ | $TEST+
A nodule of 5 MM | A nodule of 5 mm
Seen in the ER with hep B | Seen in the emergency room with hepatitis B
♪ Take $DRUG® • daily | Take $DRUG daily
"""


def rows(table):
    return pytest.mark.parametrize("row", table.strip().splitlines())


def analyses(row):
    template = Template(row)
    names = template.get_identifiers()
    for values in product(*(VALUES[name] for name in names)):
        texts = template.substitute(dict(zip(names, values, strict=True))).split(" | ")
        for ref, hyp in (texts, texts[::-1]):
            yield (ref, hyp), analyze(ref, hyp)


def is_serious(pair):
    return any(finding.severity in ("critical", "major") for finding in pair.findings)


@rows(CHANGED)
def test_a_changed_word_is_charged_and_found(row):
    assert [t for t, pair in analyses(row) if not (pair.semantic.errors and is_serious(pair))] == []


@rows(REMARKED)
def test_a_changed_mark_is_found(row):
    assert [texts for texts, pair in analyses(row) if not is_serious(pair)] == []


@rows(CHARGED)
def test_a_word_is_not_taken_for_a_mark(row):
    assert [texts for texts, pair in analyses(row) if not pair.semantic.errors] == []


@rows(FREE)
def test_the_harmless_twin_is_free(row):
    assert [texts for texts, pair in analyses(row) if pair.semantic.errors or pair.findings] == []


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("Mass seen near colon yesterday.", "Mass seen near yesterday."),
        ("Findings: colon normal.", "Findings: normal."),
        ("He was brought in, full stop", "He was brought in coma full stop"),
        ("Stop sedation, intubated.", "Stop sedation, coma, intubated."),
        ("Fever - on the arms full stop", "Fever rash on the arms full stop"),
    ],
)
def test_a_term_like_a_command_is_still_a_term(ref, hyp):
    assert is_serious(analyze(ref, hyp))


def test_huge_tokens_are_compared_exactly_or_from_above():
    word, other = "abcde" * 5_000, "badec" * 4_500
    assert distance(word, f"x{word[:9_000]}{word[9_001:]}") == 2
    assert Levenshtein.distance(word, other) <= distance(word, other) <= len(word)
