"""Labels, times and restated captions are not speech. Headings are."""

import pytest

from medwer_engine.corpus.annotations import keyword_spans
from medwer_engine.corpus.markup import markup_spans
from medwer_engine.corpus.segment import Segment
from medwer_engine.corpus.speakers import role_of


def read(files, *texts, **options):
    return files.read({"p.jsonl": [{"ref": text, "hyp": "x"} for text in texts]}, **options)


def captions(files, *cues, **options):
    blocks = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n" for n, cue in enumerate(cues))
    return files.read({"r.vtt": "WEBVTT\n\n" + "\n".join(blocks), "h.txt": "x"}, **options)


@pytest.mark.parametrize(
    ("text", "speakers", "starts"),
    [
        ("Doctor: Any fever? Patient: No.", ("Doctor", "Patient"), None),
        ("DOCTOR : Any fever?\r\nPATIENT :No.", ("DOCTOR", "PATIENT"), None),
        ("**Doctor:** Any fever?\n\n**Patient**: No.", ("Doctor", "Patient"), None),
        ("- Doctor: Any fever?\n- Patient: No.", ("Doctor", "Patient"), None),
        ("Speaker\xa01:\xa0Any fever? Speaker 2: No.", ("Speaker 1", "Speaker 2"), None),
        ("D: Any fever? P: No.", ("D", "P"), None),
        ("Dr: Any fever?\nPt: No.", ("Dr", "Pt"), None),
        ("Dr. Rao: Any fever?\nMrs Lee: No.", ("Dr. Rao", "Mrs Lee"), None),
        ("[doctor] Any fever? [patient_guest] No.", ("doctor", "patient_guest"), None),
        ("[SPEAKER_00]: Any fever?\n[SPEAKER_01]: No.", ("SPEAKER_00", "SPEAKER_01"), None),
        ("<spk:1> Any fever? <spk:2> No.", ("1", "2"), None),
        ("Any fever? [SPEAKER_TURN] No.", (None, None), None),
        ("[00:12] Any fever?\n[01:02] No.", (None, None), (12, 62)),
        ("[0.50s -> 2.00s] Any fever?\n[2.00s -> 3.00s] No.", (None, None), (0.5, 2)),
        ("0:00\nAny fever?\n0:04\nNo.", (None, None), (0, 4)),
        ("00:00:01 Any fever?\n00:00:04 No.", (None, None), (1, 4)),
        (
            "Speaker 1 (00:12): Any fever?\nSpeaker 2 (00:15): No.",
            ("Speaker 1", "Speaker 2"),
            (12, 15),
        ),
        ("Speaker 1  0:03\nAny fever?\n\nSpeaker 2  0:05\nNo.", ("Speaker 1", "Speaker 2"), (3, 5)),
        ("[00:01] D: Any fever?\n[00:02] P: No.", ("D", "P"), (1, 2)),
        ("00:03:12\nDoctor: Any fever?\n00:15:63\nPatient: No.", ("Doctor", "Patient"), None),
    ],
)
def test_markup_becomes_turns(files, text, speakers, starts):
    corpus = read(files, text)
    assert (corpus.refs, corpus.systems[0].refs) == (["Any fever? No."],) * 2
    assert [turn[:3] for turn in corpus.turns[0]] == list(
        zip(("Any fever?", "No."), speakers, starts or (None, None), strict=True)
    )
    assert corpus.markup_pairs == 1
    assert "outside the protocol" in str(corpus.notices[0])
    kept = read(files, text, keep_markup=True)
    assert (kept.refs, kept.markup_pairs, kept.notices) == ([text], 0, [])


@pytest.mark.parametrize(
    "text",
    [
        "Allergies: none.",
        "Findings: clear.\nImpression: normal.\nFindings: do you see it?\nImpression: I agree.",
        "Patient: Ann Lee.\nAllergies: none.\nPlan: rest.",
        "Patient: Ann Lee\nPhysician: Dr Rao\nDiagnosis: gout",
        "S: I feel hot.\nO: 38.\nA: flu.\nP: rest.",
        "A: viral.\nP: rest, and I will review.",
        "P: 80",
        "A: patent\nB: clear\nC: warm\nD: alert\nE: no rash",
        "Metformin: 500 mg\nRamipril: 5 mg\nMetformin: stop",
        "Metformin: take it with your meals.\nRamipril: take it before you sleep.",
        "Exercise: you should walk.\nPrecautions: keep your leg up.\nExercise: swim.",
        "Warfarin: are you still taking it?",
        "Mother: diabetes.\nFather: gout.",
        "S1: soft.\nS2: loud.",
        "08:00 paracetamol\n12:00 ibuprofen",
        "00:30 morphine given\n04:30 morphine given",
        "10:30",
        "Come back. (10:30) suits me.",
        "I told the doctor: no more.",
        "Sodium 130 [135-145], calcium 2.9 [2.2-2.6].",
        "Hello [patient], sit down.",
        "[inaudible] <UNIN/> <UNSURE>yes</UNSURE>",
    ],
)
@pytest.mark.parametrize("rows", [1, 5])
def test_speech_stays(files, text, rows):
    corpus = read(files, *[text] * rows)
    assert (corpus.refs, corpus.markup_pairs, corpus.turns) == ([text] * rows, 0, {})
    assert markup_spans(text) == []


def test_a_heading_inside_a_turn_is_speech(files):
    text = "Doctor: Warfarin: stop it.\nAllergies: none.\nRamipril: do you take it?\nPatient: Yes."
    assert read(files, text).refs == [
        "Warfarin: stop it.\nAllergies: none.\nRamipril: do you take it? Yes."
    ]


def test_names_that_take_turns(files):
    lines = ["Ann: Any fever?", "Raj: No.", "Ann: A cough?", "Raj: Yes."]
    assert [turn.speaker for turn in read(files, "\n".join(lines)).turns[0]] == ["Ann", "Raj"] * 2
    assert read(files, *lines).turns[3] == [Segment("Yes.", "Raj")]
    assert captions(files, *lines, "At night.").turns[0][4] == Segment("At night.", "Raj", 4, 5)


def test_headings_that_open_captions_stay(files):
    cues = ["Metformin: 500 mg", "Ramipril: 5 mg", "Impression: stable"]
    assert captions(files, *cues).refs == [" ".join(cues)]


def test_labelled_files_that_cannot_pair_by_line_are_recordings(files):
    inputs = {"r.txt": "D: Any fever?\n\nP: No.\n", "h.txt": "any fever no\n"}
    assert files.rows(inputs) == [("r", "Any fever? No.", "any fever no")]


def test_annotations_follow_the_text(files):
    text = "Doctor: Any fever?\nPatient: A dry cough."
    entities = [
        ["fever", "sign", [[12, 17]]],
        ["dry cough", "sign", [[30, 39]]],
        ["Patient", "x", [[19, 26]]],
    ]
    corpus = files.read({"p.jsonl": [{"ref": text, "hyp": "x", "medical_entities": entities}]})
    spans = keyword_spans(corpus.refs[0], corpus.fields[0])
    assert [corpus.refs[0][start:end] for start, end, _ in spans] == ["fever", "dry cough"]


def test_a_printed_list_of_turns(files):
    text = "[{'speaker': 'A', 'text': \"It's sore.\", 'start': 1}]"
    assert read(files, text).turns[0] == [Segment("It's sore.", "A", 1)]
    assert read(files, text, keep_markup=True).refs == [text]


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (
            ["<u>no</u> pain", "no pain", "no <u>pain</u>", "<u>no</u> pain", "no <u>pain</u>"],
            "no pain no pain",
        ),
        (
            ["it hurts", "it hurts\nat night", "at night\nand at rest"],
            "it hurts at night and at rest",
        ),
        (["it", "it hurts", "it hurts here"], "it hurts here"),
        (["Thank you."] * 4, "Thank you. " * 3 + "Thank you."),
        (["<b>No.</b>"] * 2, "No. No."),
        (["No.", "No. Never."], "No. No. Never."),
        (["<v A>Pain?</v>\n<v B>No.</v>"], "Pain? No."),
    ],
)
def test_only_restated_captions_are_said_once(files, cues, text):
    assert captions(files, *cues).refs == [text]


def test_restated_captions_can_be_kept(files):
    cues = ["<u>no</u> pain", "no <u>pain</u>"]
    assert captions(files, *cues).markup_pairs == 1
    assert captions(files, *cues, keep_markup=True).refs == ["no pain no pain"]


def test_decoder_tokens_are_tags_and_stay_in_the_text(files):
    text = "language Hindi<asr_text>no !SIL <sos/eos> <|im_end|>"
    found = [text[start:end] for start, end in markup_spans(text)]
    assert found == ["language Hindi<asr_text>", "!SIL", "<sos/eos>", "<|im_end|>"]
    assert read(files, text).refs == [text]


@pytest.mark.parametrize(
    ("labels", "roles"),
    [
        ("doctor Dr CLINICIAN_0 Physician", ["clinician"] * 4),
        ("D P", ["clinician", "patient"]),
        (
            "PATIENT_0 patient_guest Nurse interpreter",
            ["patient", "relative", "nurse", "interpreter"],
        ),
        ("A B C D", [None] * 4),
        ("P1 P2 SPEAKER_00", [None] * 3),
    ],
)
def test_roles(labels, roles):
    assert [role_of(label, labels.split()) for label in labels.split()] == roles
