"""Rows as turns, and sides that meet by recording."""

import json

import pytest

from medwer_engine.corpus.segment import Segment, text_of

REFS = [
    {"id": "b", "text": "No.", "visit": "v1", "speaker": "patient", "start": 3, "end": 4},
    {"id": "a", "text": "Any fever?", "visit": "v1", "speaker": "doctor", "start": 0, "end": 2},
    {"id": "c", "text": "Sit down.", "visit": "v2", "speaker": "doctor", "start": 0, "end": 1},
]
WHOLE = [{"id": "v1", "text": "any fever no"}, {"id": "v2", "text": "sit down"}]
PARTS = [("v1", 1, 4, "fever no"), ("v1", 0, 1, "any"), ("v2", 0, 1, "sit"), ("v2", 1, 2, "down")]
STM = ";; a comment\nv1 1 doctor 0.0 2.0 <o,f0> Any fever?\nv1 1 patient 3.0 4.0 No.\n"


def segments(key, **more):
    return [
        {key: name, "start": start, "end": end, "text": text} | {k: v[n] for k, v in more.items()}
        for n, (name, start, end, text) in enumerate(PARTS)
    ]


def wholes(corpus, system=0):
    return {name: text_of(turns) for name, turns in corpus.systems[system].whole.items()}


def textgrid(*tiers):
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        0,
        9,
        "<exists>",
        len(tiers),
    ]
    for name, *intervals in tiers:
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, len(intervals)]
        lines += [part for a, b, text in intervals for part in (a, b, f'"{text}"')]
    return "\n".join(map(str, lines))


def test_rows_with_fields_are_turns_of_their_recordings(files):
    corpus = files.read({"r.jsonl": REFS, "h.jsonl": [{"id": r["id"], "text": ""} for r in REFS]})
    assert (corpus.recording_field, corpus.recordings) == ("visit", {"v1": [1, 0], "v2": [2]})
    assert corpus.turns[0] == [Segment("No.", "patient", 3, 4)]
    assert (len(corpus.turns), corpus.systems[0].turns, corpus.systems[0].whole) == (3, {}, {})


def test_one_recording_is_named_but_a_field_that_never_repeats_names_none(files):
    def read(*names):
        return files.read({"p.jsonl": [{"ref": "a", "hyp": "a", "session": n} for n in names]})

    assert (read(7, 7).recordings, read(7, 8).recordings) == ({"7": [0, 1]}, {})


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Offset,Duration", "1.5,2"),
        ("start_ms,end_ms", "1500,3500"),
        ("Start Time,End Time", "0:01.5,0:03.5"),
    ],
)
def test_times_as_tables_have_them(files, header, cells):
    corpus = files.read({"p.csv": f"ref,hyp,{header}\na,a,{cells}\nb,b,,\n"})
    assert dict(corpus.turns) == {0: [Segment("a", None, 1.5, 3.5)]}


@pytest.mark.parametrize(
    "hyps",
    [
        {"h.jsonl": WHOLE},
        {"h.txt": "v1 any fever no\nv2 sit down\n"},
        {"h.jsonl": [{"audio_filepath": f"x/{r['id']}.wav", "text": r["text"]} for r in WHOLE]},
        {"h.jsonl": segments("recording")},
        {"h.jsonl": segments("id")},
        {"h.jsonl": segments("file")},
        {"h.jsonl": segments("visit", id="abcd")},
        {"h.stm": "".join(f"{n} 1 s {a} {b} {t}\n" for n, a, b, t in PARTS)},
        {"h.ctm": "v1 A 0 1 any\nv1 A 1 1 fever .9\nv2 A 0 1 sit\nv1 A 9 1 no\nv2 A 1 1 down\n"},
        {
            "h.json": json.dumps(
                [{"session_id": n + "_mix", "start_time": a, "words": t} for n, a, _, t in PARTS]
            )
        },
        {"h/v1_out.txt": "any fever no", "h/v2_out.json": '{"text": "sit down"}'},
        {"h/v1.txt": "any fever no", "h/v2.json": '[{"speaker": "s", "words": "sit down"}]'},
    ],
)
def test_hypotheses_that_name_recordings_come_whole(files, hyps):
    corpus = files.read({"r.jsonl": REFS} | hyps, ["r.jsonl", next(iter(hyps)).split("/")[0]])
    assert wholes(corpus) == {"v1": "any fever no", "v2": "sit down"}
    assert (corpus.ids, corpus.systems[0].hyps) == (["b", "a", "c"], [""] * 3)


def test_segments_are_the_turns_of_a_reference_that_is_whole(files):
    [system] = files.read({"r.jsonl": WHOLE, "h.jsonl": segments("recording")}).systems
    assert (system.hyps, system.whole) == (["any fever no", "sit down"], {})
    assert system.turns[0] == [Segment("any", None, 0, 1), Segment("fever no", None, 1, 4)]


@pytest.mark.parametrize("name", ["r.stm", "r.txt"])
def test_one_recording_needs_no_name(files, name):
    corpus = files.read({name: STM, "h.txt": "any fever\nno"})
    assert (corpus.ids, wholes(corpus)) == (["v1#1", "v1#2"], {"v1": "any fever\nno"})
    assert corpus.fields[1] == {
        "recording": "v1",
        "speaker": "patient",
        "start": 3,
        "end": 4,
        "channel": "1",
    }


def test_a_table_of_turns_beside_one_recording(files):
    table = "speaker,start,text\nA,0,Any fever?\nB,3,No.\n"
    captions = "1\n00:00:00,000 --> 00:00:04,000\nany fever no\n"
    assert wholes(files.read({"t.csv": table, "c.srt": captions})) == {"t": "any fever no"}
    assert files.rows({"c.srt": captions, "t.csv": table}) == [
        ("c", "any fever no", "Any fever? No.")
    ]


def test_recordings_with_other_names_are_not_paired(files):
    assert "same ids" in files.refusal({"r.stm": STM, "h.stm": STM.replace("v1", "v2")})


def test_missing_works_by_recording(files):
    inputs = {"r.jsonl": REFS, "h.jsonl": [WHOLE[1], {"id": "v3", "text": "hello"}]}
    assert "1 id with no hypothesis in h.jsonl: 'v1'" in files.refusal(inputs)
    skipped, filled = (files.read(inputs, missing=way) for way in ("skip", "empty"))
    assert (skipped.recordings, wholes(skipped)) == ({"v2": [0]}, {"v2": "sit down"})
    assert wholes(filled) == {"v1": "", "v2": "sit down", "v3": "hello"}
    assert (filled.recordings["v3"], filled.refs[3], filled.missing_pairs) == ([3], "", 2)


def test_a_skipped_turn_takes_its_recording_along_if_any_system_is_whole(files):
    inputs = {"r.jsonl": REFS, "cut.jsonl": REFS[1:], "whole.jsonl": WHOLE}
    corpus = files.read(inputs, missing="skip")
    assert (corpus.ids, corpus.systems[0].hyps) == (["c"], ["Sit down."])
    assert (wholes(corpus), wholes(corpus, 1)) == ({}, {"v2": "sit down"})


def test_a_stray_row_beside_a_whole_system(files):
    inputs = {"r.jsonl": REFS, "cut.jsonl": [*REFS, {"id": "z", "text": "hi"}], "w.jsonl": WHOLE}
    corpus = files.read(inputs, missing="empty")
    assert [system.hyps[3] for system in corpus.systems] == ["hi", ""]


def test_turns_that_name_no_recording_get_no_advice_to_fill_them(files):
    refs = [{"id": f"v1_{n}", "text": "a"} for n in range(3)]
    message = files.refusal({"r.jsonl": refs, "h.jsonl": WHOLE[:1]})
    assert message.startswith("Name each reference's recording")


def test_alternatives_are_chosen_against_the_whole_hypothesis(files):
    ref = "v 1 a 0 1 take { 5 / five }\nv 1 a 1 2 (um) { mg / milligrams }\n"
    corpus = files.read({"r.stm": ref, "h.txt": "take five milligrams"})
    assert corpus.systems[0].refs == ["take five", "milligrams"]
    assert [text_of(corpus.turns[row]) for row in (0, 1)] == corpus.refs == ["take 5", "um mg"]


def test_ignored_stretches_are_not_scored(files):
    ref = (
        STM
        + "v1 1 x 2.0 3.0 IGNORE_TIME_SEGMENT_IN_SCORING\n"
        + "v9 1 x 0 9 ignore_time_segment_in_scoring\n"
    )
    hyp = "v1 1 1.5 .4 fever\nv1 1 2.2 .4 aside\nv1 1 3 .4 no\nv9 1 1 1 aside\n"
    corpus = files.read({"r.stm": ref, "h.ctm": hyp})
    assert (corpus.refs, wholes(corpus)) == (["Any fever?", "No."], {"v1": "fever no"})
    assert "dropped 1 word" in str(corpus.notices[-1])
    assert "without times" in str(files.read({"r.stm": ref, "h.txt": "fever aside no"}).notices[-1])


def test_a_stretch_is_ignored_on_its_own_channel(files):
    ref = "v a x 0 2 IGNORE_TIME_SEGMENT_IN_SCORING\nv b y 0 1 yes\nv b y 1 2 no\n"
    corpus = files.read({"r.stm": ref, "h.ctm": "v A 0 1 aside\nv B 0 1 yes\n"})
    assert wholes(corpus) == {"v": "yes"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_textgrid_has_a_speaker_in_each_tier(files, encoding):
    grid = textgrid(
        ("Ann - words", (3, 4, "No <UNIN/>")),
        ("Ann - phones", (3, 4, "n")),
        ("Doctor", (0, 2, "Any fever?"), (2, 9, "")),
    )
    corpus = files.read({"a.TextGrid": grid.encode(encoding), "b.txt": "x"})
    assert list(corpus.turns.values()) == [
        [Segment("Any fever?", "Doctor", 0, 2)],
        [Segment("No <UNIN/>", "Ann", 3, 4)],
    ]


def test_textgrids_with_a_file_for_each_speaker(files):
    inputs = {
        "r/v1_doctor.TextGrid": textgrid(("Speaker", (0, 2, "Any fever?"), (5, 6, "Good."))),
        "r/v1_patient.TextGrid": textgrid(("Speaker", (3, 4, "No."))),
        "h/v1.txt": "x",
    }
    corpus = files.read(inputs, ["r", "h"])
    assert [fields["speaker"] for fields in corpus.fields] == ["doctor", "patient", "doctor"]
    assert corpus.recordings == {"v1": [0, 1, 2]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.TextGrid", textgrid(("x", (0, 1, "a"), (1, 2, "b")))[:-4], "cut-off"),
        ("a.TextGrid", "secret", "not a TextGrid"),
        ("a.stm", STM + "v1 1 secret\n", "a.stm:4: not STM"),
        ("a.ctm", "v 1 0 1 secret words\n", "a.ctm:1: not CTM"),
        ("a.nlp", "token|speaker\nsecret\n", "a.nlp:2: not Rev's nlp"),
        ("a.rttm", "SPEAKER v 1 0 1 <NA> <NA> a <NA> <NA>\n", "RTTM"),
        ("a.txt", "SPEAKER v 1 0 1 <NA> <NA> a <NA> <NA>\n", "RTTM"),
    ],
)
@pytest.mark.parametrize("folder", [False, True])
def test_refusals(files, name, content, cause, folder):
    message = files.refusal({f"r/{name}": content, "h/a.txt": "x"}, ["r", "h"] if folder else None)
    assert cause in message
    assert "secret" not in message


def test_two_systems_in_one_folder_are_refused(files):
    inputs = {"r.stm": STM, "h/one.stm": STM, "h/two.stm": STM}
    assert "a folder or file of its own" in files.refusal(inputs, ["r.stm", "h"])


def test_whispers_tsv_is_one_recording_but_a_table_in_seconds_is_not(files):
    corpus = files.read({"r.txt": "a b", "h.tsv": "start\tend\ttext\n0\t900\ta\n900\t2000\tb\n"})
    assert corpus.systems[0].turns[0] == [Segment("a", None, 0, 0.9), Segment("b", None, 0.9, 2)]
    assert len(files.read({"r.tsv": "start\tend\ttext\n0\t1\ta\n1\t2\tb\n", "h.txt": "a\nb"})) == 2


def test_whispers_tsv_saved_again_by_a_spreadsheet(files):
    corpus = files.read({"r.txt": "a b", "h.csv": "text;start;end\na;0;900\nb;900;2000.0\n"})
    assert corpus.systems[0].turns[0] == [Segment("a", None, 0, 0.9), Segment("b", None, 0.9, 2)]


def test_revs_nlp(files):
    nlp = "token|speaker|ts|endTs|punctuation\nFever|1|0|1|?\nNo|2|1|2|.\n"
    turns = files.read({"r.nlp": nlp, "h.txt": "x"}).turns[0]
    assert [turn[:4] for turn in turns] == [("Fever?", "1", 0, 1), ("No.", "2", 1, 2)]
