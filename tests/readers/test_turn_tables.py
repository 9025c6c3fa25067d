"""Tables of one recording's turns: their order, their speakers, and what they pair with."""

import pytest
from rapidfuzz.distance import Levenshtein

from medwer_engine.corpus.segment import Segment
from medwer_engine.recordings.corpora import protocol_pairs, read_corpus
from medwer_engine.recordings.words import TurnOrder
from medwer_engine.support.notices import Bearing

TURNS = ["Any wheeze at night?", "No only when it is cold.", "Take 5 mg of this.", "Twice a day?"]
PLANTED = [text.replace("5", "50") for text in TURNS]
RECUT = ["Any wheeze", "at night? No only when it is cold. Take", "50 mg", "of this. Twice a day?"]
FEWER = [RECUT[0], RECUT[1], " ".join(RECUT[2:])]
WHOLE = " ".join(TURNS)
SPEAKERS = ["Doctor", "Patient"] * 3
LABELLED = "\n".join(map("{}: {}".format, SPEAKERS, TURNS))


def table(header, row, texts=TURNS):
    rows = (row.format(n=n, speaker=SPEAKERS[n], text=text) for n, text in enumerate(texts))
    return "\n".join([header, *rows, ""])


def read(files, inputs):
    files.write(inputs)
    return read_corpus(list(dict.fromkeys(name.split("/")[0] for name in inputs)))


def errors(files, inputs):
    corpus = read(files, inputs)
    pairs = (zip(*protocol_pairs(corpus, system), strict=True) for system in corpus.systems)
    return [sum(Levenshtein.distance(a.split(), b.split()) for a, b in own) for own in pairs]


REFS = {
    "r.txt": WHOLE,
    "labelled.txt": LABELLED,
    "r/visit.txt": WHOLE,
    "named.csv": f"id,text\nvisit,{WHOLE}\n",
    "turns.csv": table("speaker,text", "{speaker},{text}"),
    "numbered.csv": table("job_id,id,speaker,start,text", "7,{n},{speaker},{n},{text}"),
    "r.stm": table(";;", "v 1 {speaker} {n}.0 {n}.9 {text}"),
}


@pytest.mark.parametrize("ref", REFS)
@pytest.mark.parametrize("texts", [RECUT, FEWER], ids=["as many", "fewer"])
@pytest.mark.parametrize(
    ("header", "row"),
    [("text,confidence", "{text},0.9{n}"), ("id,start,text", "{n},{n}.5,{text}")],
)
def test_rows_beside_one_recording_are_its_segments(files, ref, texts, header, row):
    assert errors(files, {ref: REFS[ref], "h.csv": table(header, row, texts)}) == [1]


def test_bare_rows_on_either_side(files):
    rows = table("text", "{text}", RECUT)
    assert errors(files, {"r.txt": WHOLE, "h.csv": rows}) == [1]
    assert errors(files, {"r.csv": rows, "h.txt": WHOLE}) == [1]
    assert "same number" in files.refusal({"r.csv": rows, "h.txt": "Any wheeze"})


def test_rows_are_systems_only_if_each_repeats_the_reference(files):
    halves = [" ".join(PLANTED[:2]), " ".join(PLANTED[2:])]
    for texts, expected in ((halves, [1]), ([WHOLE, " ".join(PLANTED)], [0, 1])):
        inputs = {"r.txt": WHOLE, "h.csv": table("run,text", "run{n},{text}", texts)}
        assert errors(files, inputs) == expected
    assert "same number" in files.refusal({"r.txt": WHOLE, "h.csv": f"text\n{WHOLE}\n{WHOLE}\n"})


def test_clips_stay_rows(files):
    refs = {"r.csv": REFS["turns.csv"]}
    for texts in PLANTED, PLANTED[::-1]:
        assert files.read(refs | {"h.csv": table("text", "{text}", texts)}).systems[0].hyps == texts
    assert "same number" in files.refusal(refs | {"h.csv": table("text", "{text}", TURNS[:3])})


def test_a_shared_key_wins_over_joining(files):
    header, *rows = table("take,speaker,text", "t{n},{speaker},{text}").splitlines()
    inputs = {"r.csv": "\n".join([header, *rows]), "h.csv": "\n".join([header, *rows[1:]])}
    assert "no hypothesis in h.csv: 't0'" in files.refusal(inputs)


@pytest.mark.parametrize("blank", ["", "n/a"])
@pytest.mark.parametrize("key", ["recording", "id"])
@pytest.mark.parametrize("has_ends", [False, True])
@pytest.mark.parametrize("untimed", [{0}, {2}, {3}, {7}, {2, 5}])
@pytest.mark.parametrize("order", [range(8), [0, 2, 4, 6, 1, 3, 5, 7]], ids=["time", "speaker"])
def test_a_turn_without_a_start_keeps_its_place(files, blank, key, has_ends, untimed, order):
    rows = [
        f"v,{'AB'[n % 2]},{blank if n in untimed else 5 * n},{5 * n + 4 if has_ends else ''},w{n}"
        for n in order
    ]
    refs = "\n".join([f"{key},speaker,start,end,text", *rows])
    corpus = read(files, {"r.csv": refs, "h/v.txt": "w0"})
    is_guessed = any(notice.bearing is Bearing.MISLEADING for notice in corpus.notices)
    assert is_guessed == (order != range(8))
    spoken = [corpus.refs[row] for row in corpus.recordings["v"]]
    if is_guessed and not has_ends and untimed in ({0}, {7}):
        # Nothing bounds a speaker's first or last turn, so only the others' order is known.
        spoken.remove(lost := f"w{min(untimed)}")
        assert spoken == [f"w{n}" for n in range(8) if f"w{n}" != lost]
    else:
        assert spoken == [f"w{n}" for n in range(8)]


def test_a_turn_without_times_leaves_the_others_overlapping():
    turns = [Segment("a", "A", 0, 4), Segment("b", "B", 1, 2), Segment("c", "A", 5), Segment("d")]
    assert TurnOrder(turns).overlaps == [True, True, False, False]


def test_letter_case_and_spaces_part_no_speaker(files):
    names = ["Speaker 1", "Speaker 2", "speaker  1", "SPEAKER2"]
    rows = [{"visit": "v", "speaker": n, "text": t} for n, t in zip(names, TURNS, strict=True)]
    segments = [{**row, "start": n, "end": n + 1} for n, row in enumerate(rows)]
    corpus = read(
        files, {"r.jsonl": rows, "h.jsonl": [{"id": "v", "text": WHOLE, "segments": segments}]}
    )
    for turns in corpus.turns, corpus.systems[0].turns:
        assert [turn.speaker for row in range(4) for turn in turns[row]] == names[:2] * 2


@pytest.mark.parametrize("ref", REFS)
@pytest.mark.parametrize("hyp", [{"h.txt": ""}, {"h.csv": "start,text\n"}, {"h.json": "[]"}])
def test_an_empty_hypothesis_of_one_recording_is_silence(files, ref, hyp):
    assert errors(files, {ref: REFS[ref], **hyp}) == [len(WHOLE.split())]


def test_words_heard_in_a_silent_clip_are_kept(files):
    assert errors(files, {"r.txt": "", "h.txt": "Take 5 mg"}) == [3]


def test_an_empty_file_beside_many_utterances_is_refused(files):
    assert "h.txt: empty" in files.refusal({"r.csv": "id,text\na,x\nb,y\n", "h.txt": ""})
    assert "h.txt: empty" in files.refusal({"r.txt": "x\ny\n", "g.txt": "x\ny\n", "h.txt": ""})


def test_a_clock_that_starts_again_is_reported(files):
    corpus = files.read({"r.txt": "a b c", "h.csv": "start,text\n0,a\n20,b\n3,c\n"})
    assert [notice.bearing for notice in corpus.notices] == [Bearing.MISLEADING]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("start_time\tstop_time\tspeaker\tvalue", "{n}.0\t{n}.9\t{speaker}\t{text}"),
        ("Start (s),End (s),Segment", "{n}.0,{n}.9,{text}"),
        ("Line,Time,Content", "{n},00:0{n},{text}"),
    ],
)
def test_other_names_for_the_speech_in_a_table_of_turns(files, header, row):
    assert errors(files, {"r.txt": WHOLE, "h.csv": table(header, row, [*PLANTED, ""])}) == [1]
