import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from medwer_engine.readers.pairing.alternatives import closest_reading


def lines(*first_words):
    return "".join(f"{word} now\n" for word in first_words)


@pytest.mark.parametrize(
    "ids",
    [
        ("utt1", "utt2"),
        ("utt1",),
        ("spk_a", "spk_b"),
        ("001", "007"),
        ("1272-128104-0000", "84-121123-0001"),
        ("1", "2", "3"),
        ("a", "b", "c"),
        ("3fa9c1", "12abcd", "e41b77"),
        ("wav/a.wav", "wav/b.wav"),
        ("c0", "c1", "c2"),
        ("A1", "A2", "A3"),
        tuple(f"T{n}" for n in range(5, 40)),
    ],
)
def test_first_words_that_are_ids(files, ids):
    rows = files.rows({"r": lines(*ids), "h": lines(*reversed(ids))})
    assert rows == [(key, "now", "now") for key in ids]


@pytest.mark.parametrize(
    "words",
    [
        ("Take", "Give", "Stop"),
        ("I", "A"),
        ("500",),
        ("5–10", "2×500mg"),
        ("500mg", "2.5", "120/80", "45-year-old"),
        ("B12", "Take", "Stop"),
        ("B12", "HbA1c", "T4"),
        ("COVID-19", "SpO2", "L4-L5"),
        ("S1:", "S2:"),
        ("[noise]", "<unk>"),
        ("SPEAKER_1", "SPEAKER_2") * 3,
        ("1,000", "2,500"),
    ],
)
def test_first_words_that_are_speech(files, words):
    assert files.read({"r": lines(*words), "h": lines(*words)}).refs == [f"{w} now" for w in words]


@pytest.mark.parametrize(
    ("refs", "hyps"),
    [
        (("10", "250"), ("10", "250")),
        (("B12", "D3", "T4"),) * 2,
        (("t3", "t4"),) * 2,
        (("L1", "L2", "L3"),) * 2,
        (("ann", "bob", "cy"), ("cy", "ann", "bob")),
        (("Results", "u1", "u2"), ("u1", "u2")),
        (("1a", "1b", "2a", "2b", "3-c"),) * 2,
        (("1", "2", "3"), ("Take", "Give", "Stop")),
    ],
)
def test_first_words_that_could_be_either(files, refs, hyps):
    inputs = {"r": lines(*refs), "h": lines(*hyps)}
    assert "--format kaldi or --format lines" in files.refusal(inputs)
    assert len(files.read(inputs, ref_format="kaldi", hyp_format="kaldi", missing="empty")) >= 2


def test_a_tab_after_each_first_word_marks_it_as_an_id(files):
    assert files.read({"r": "ann\ta b\nbob\tc\n", "h": "ann\ta\nbob\t\n"}).ids == ["ann", "bob"]
    assert "without a header" in files.refusal({"r": "u1\tdr\ta\nu2\tpt\tb\n"}, ["r", "r"])


def test_bracketed_last_words(files):
    assert files.read({"r": "aspirin (75mg)\n"}, ["r", "r"]).refs == ["aspirin (75mg)"]
    assert files.read({"r": "one (1)\ntwo (2)\n"}, ["r", "r"]).refs == ["one", "two"]
    either = {"r": "one (ann)\ntwo (bob)\nsix (cy)\n"}
    assert "--format trn or --format lines" in files.refusal(either, ["r", "r"])


def test_the_other_sides_ids_make_a_file_kaldi(files):
    assert files.rows({"r.csv": "id,text\nann,a\nbob,b\n", "h": "bob\n\nann\tx y\n"}) == [
        ("ann", "a", "x y"),
        ("bob", "b", ""),
    ]


def test_a_fault_in_kaldi_text_does_not_make_it_plain_lines(files):
    hyps = lines("u1", "u2")
    assert "r:2: duplicate id 'u1'" in files.refusal({"r": lines("u1", "u1"), "h": hyps})
    assert "no hypothesis in h: 'x1', 'x2'" in files.refusal({"r": lines("x1", "x2"), "h": hyps})


@pytest.mark.parametrize(
    ("refs", "hyps", "expected"),
    [
        ("one\n\nthree\n", "\ntwo\nthree", [("one", ""), ("", "two"), ("three", "three")]),
        ("one\n\n\n", "won\n", [("one", "won")]),
        ("one\ntwo\n", "won\n\n\n", [("one", "won"), ("two", "")]),
        ("one\n", "\n", [("one", "")]),
        ("so (laughs)\nok\n", "so\nok (coughs)\n", [("so (laughs)", "so"), ("ok", "ok (coughs)")]),
    ],
)
def test_plain_lines_pair_by_line_number(files, refs, hyps, expected):
    assert [row[1:] for row in files.rows({"r.txt": refs, "h.txt": hyps})] == expected


def test_unequal_numbers_of_lines(files):
    inputs = {"r.txt": "one\ntwo\n", "h.txt": "one two\n"}
    assert "1 utterance without ids cannot be paired" in files.refusal(inputs)
    assert files.rows(inputs, ref_format="txt", hyp_format="txt") == [("r", "one\ntwo", "one two")]
    assert files.rows(inputs, missing="empty")[1] == ("2", "two", "")


def test_ids_on_one_side_only(files):
    refs = {"r.csv": "id,text\nx,a\ny,b\n"}
    corpus = files.read({**refs, "h": "one\ntwo\n"})
    assert (corpus.ids, corpus.systems[0].hyps) == (["x", "y"], ["one", "two"])
    assert list(map(str, corpus.notices)) == [
        "h: it has no ids, so it is paired in order with r.csv."
    ]
    assert "cannot be paired" in files.refusal({**refs, "h": "one\n"}, missing="skip")
    assert "in two ways" in files.refusal({"r.csv": "id,text\n2,a\n1,b\n", "h": "one\ntwo\n"})


def test_trn_is_resolved_for_each_system(files):
    corpus = files.read(
        {
            "r.trn": ";; note\n(um) take { 5 / five } { mg/ml / @ } (see note) (u1)\n",
            "a.trn": "Um, take 5 mg/ml (see note) (u1 -12.5)\n",
            "b.trn": "take {fife/five} (see note) (u1)\n",
        }
    )
    assert corpus.refs == ["um take 5 mg/ml (see note)"]
    assert [s.refs for s in corpus.systems] == [corpus.refs, ["take 5 (see note)"]]
    assert corpus.systems[1].hyps == ["take fife (see note)"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cut off (u", "does not end with an (id)"),
        ("{ a / b (u3)", "never closed"),
        ("a } (u3)", "closes no"),
        ("{" * 200_000 + " (u3)", "nested deeper"),
        ("{ " + "{ a / b } " * 50 + "} (u3)", "pass the limit"),
    ],
    ids=range(5),
)
def test_broken_trn(files, line, cause):
    message = files.refusal({"r": f"a (u1)\nb (u2)\n{line}\n", "h": "a (u1)\n"})
    assert message.startswith("r:3: ")
    assert cause in message


phrases = st.lists(st.sampled_from("abc"), max_size=2).map(" ".join)


@given(st.lists(st.lists(phrases, min_size=1, max_size=3), max_size=5), st.text("abc", max_size=8))
def test_no_reading_is_closer_than_the_chosen_one(slots, heard):
    text = " ".join("{ " + " / ".join(phrase or "@" for phrase in slot) + " }" for slot in slots)
    readings = [" ".join(parts).split() for parts in itertools.product(*slots)]
    chosen = closest_reading(text, " ".join(heard)).split()
    assert chosen in readings
    distances = [Levenshtein.distance(reading, list(heard)) for reading in readings]
    assert Levenshtein.distance(chosen, list(heard)) == min(distances)


def test_a_long_text_finds_the_reading_that_was_spoken():
    rng = random.Random(0)
    written, spoken = [], []
    for number in range(500):
        plain = [f"w{rng.randrange(99)}" for _ in range(9)]
        written += [*plain, f"{{ a{number} / b c / @ }}"]
        spoken += [*plain, *rng.choice([[f"a{number}"], ["b", "c"], []])]
    assert closest_reading(" ".join(written), " ".join(spoken)) == " ".join(spoken)


VTT = """WEBVTT
Kind: captions

NOTE not spoken
nor this

intro
00:01.000 --> 00:02.000 align:start
<v Dr Rao>eGFR <30 or >90</v> <00:01.500><c.loud>&amp;</c> R&D
2020

00:02.000 --> 00:03.000
NOTE the <unk> dose
"""
SRT = """
1
00:00:01,000 --> 00:00:02,000
{\\an8}<font color="red">eGFR</font> <30 or >90 & <i>R&D</i>
2020

2
00:00:02,000 --> 00:00:03,000

3
00:00:03,000 --> 00:00:04,000
NOTE the <unk> dose
"""


def test_subtitles_lose_their_markup_and_keep_their_speech(files):
    text = "eGFR <30 or >90 & R&D 2020 NOTE the <unk> dose"
    assert files.rows({"visit.vtt": VTT, "h": SRT}) == [("visit", text, text)]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("h.vtt", VTT + "\nsecret\n", 15),
        ("h.vtt", VTT + "\n00:03.000 --> 00:0\nsecret\n", 15),
        ("h.srt", SRT + "\n4\n00:00:04,000 --> x\nsecret\n", 15),
        ("h.srt", SRT + "\n4\n00:00:04,000 -> 00:00:05,000\nsecret\n", 15),
        ("h.srt", "secret\n", 1),
    ],
    ids=range(5),
)
def test_no_broken_cue_is_passed_over(files, name, content, line):
    message = files.refusal({"r.vtt": VTT, name: content})
    assert message.startswith(f"{name}:{line}: ")
    assert "secret" not in message


def test_a_text_file_beside_one_recording_is_one_recording(files):
    whisper = '{"segments": [{"id": 0, "text": " one"}, {"id": 1, "text": " two"}]}'
    assert files.rows({"r.txt": "one\ntwo\n", "h.json": whisper}) == [("r", "one\ntwo", "one two")]


STRUCTURE = [
    ('INFO {"text": "secret"}\nINFO {"text": "words"}\n', "JSON"),
    ("{'result': {'said': 'secret'}}\n", "JSON"),
    ("<!DOCTYPE html>\n<title>secret</title>\n", "HTML"),
    ("<p>secret</p>\n<p>words</p>\n", "HTML"),
    ('<talk>\n<turn who="a">secret</turn>\n<turn who="b">no</turn>\n</talk>\n', "XML"),
    ("{\\rtf1 secret}", "rich text"),
    ("*INV:\tsecret ?\n%mor:\tn|secret\n*PAR:\tno .\n", "CHAT"),
    ("A\tx\t0.5\t1.5\tsecret\nB\tx\t1.5\t2.5\twords\n", "without a header"),
    ("1,doctor,secret\n2,patient,words\n", "without a header"),
]


@pytest.mark.parametrize("given", [None, "txt", "lines"])
@pytest.mark.parametrize("paths", [["r/a.txt", "h/a.txt"], ["r", "h"]])
@pytest.mark.parametrize(("text", "cause"), STRUCTURE)
def test_structure_is_never_scored_as_speech(files, text, cause, paths, given):
    inputs = {"r/a.txt": text, "h/a.txt": text}
    message = files.refusal(inputs, paths, ref_format=given, hyp_format=given)
    assert cause in message
    assert "secret" not in message


@pytest.mark.parametrize("given", ["txt", "lines", "kaldi"])
@pytest.mark.parametrize(
    "text",
    [
        '{\n "text": "secret"\n}\n',
        '{"id": 1, "text": "a"}\n{"id": 2, "text": "b"}\n',
        "speaker,text\nA,secret\nB,words\n",
        "1\n00:00:01,000 --> 00:00:02,000\nsecret\n",
    ],
)
def test_no_format_makes_speech_of_another_format(files, text, given):
    assert "--format" in files.refusal({"r": text}, ["r", "r"], ref_format=given, hyp_format=given)


@pytest.mark.parametrize(
    "text",
    [
        "<UNSURE>No</UNSURE>\n<UNIN/> left <UNSURE>arm</UNSURE>",
        "Allergies:\tnone\nPlan:\trest",
        "1,000 units\n2,5mg\n10,000",
        "2.5, 5.0, 7.5 mg\n0.5, 1.0, 1.5 mg",
        "दर्द है | बुखार नहीं |\nदवा लो | आराम करो |",
        'take 5 mg\n{"error": "none"}\nstop it',
    ],
)
def test_speech_is_not_taken_for_structure(files, text):
    assert files.read({"r": text}, ["r", "r"], ref_format="txt", hyp_format="txt").refs == [text]


def test_a_list_that_python_printed_is_no_json(files):
    assert files.read({"r/a.txt": '["don\'t stop"]\n'}, ["r", "r"]).refs == ["don't stop"]
