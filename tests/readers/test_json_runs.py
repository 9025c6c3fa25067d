"""JSON of no listed layout, and streams. All of it is model-written."""

import json

import pytest

TURNS = [("Any pain on the left?", 1, 3, "a"), ("No, I take 2.5 mg.", 5, 7, "b")]
SAID = "Any pain on the left? No, I take 2.5 mg."


def turns(make):
    return [make(*turn) for turn in TURNS]


def words(text, start, make):
    return [make(w, start + n * 0.4, start + n * 0.4 + 0.4) for n, w in enumerate(text.split())]


def plain(text, start, end, speaker=None):
    return {"text": text, "start": start, "end": end, "speaker": speaker}


def in_ms(text, start, end):
    return plain(text, round(start * 1000), round(end * 1000))


def in_a_row(messages, indent=None):
    return "\n".join(json.dumps(message, indent=indent) for message in messages)


def flattened(lists):
    return [item for items in lists for item in items]


def sarvam(t, a, b, s):
    return {"transcript": t, "start_time_seconds": a, "end_time_seconds": b, "speaker_id": s}


def deepgram(t, a, b, s, is_final=True):
    heard = words(t, a, lambda w, a, b: {"word": w, "start": a, "end": b, "speaker": s})
    best = {"alternatives": [{"transcript": t, "words": heard}, {"transcript": "On the right."}]}
    return {"type": "Results", "start": a, "duration": b - a, "is_final": is_final, "channel": best}


def assemblyai(t, a, b, s):
    turn = {"type": "Turn", "turn_order": a, "speaker_label": s, "words": words(t, a, in_ms)}
    return [
        turn | {"end_of_turn": False, "transcript": "yes"},
        turn | {"end_of_turn": True, "transcript": t.lower()},
        turn | {"end_of_turn": True, "transcript": t},
    ]


def azure(t, a, b, s):
    times = {"Offset": a * 10**7, "Duration": (b - a) * 10**7, "SpeakerId": s}
    return {"Id": f"x{a}", "RecognitionStatus": "Success", "DisplayText": t, **times}


def aws(t, a, b, s, is_partial):
    times = {"StartTime": a, "EndTime": b, "ChannelId": s}
    result = {"Alternatives": [{"Transcript": t}], "IsPartial": is_partial, **times}
    return {"Transcript": {"Results": [result]}}


DOCUMENTS = {
    "sarvam": {"transcript": SAID, "diarized_transcript": {"entries": turns(sarvam)}},
    "insanely-fast-whisper": {
        "speakers": turns(lambda t, a, b, s: {"speaker": s, "timestamp": [a, b], "text": t}),
        "chunks": turns(lambda t, a, b, s: {"timestamp": [a, b], "text": t}),
        "text": SAID,
    },
    "word-segments": {
        "text": SAID,
        "segments": flattened(
            turns(lambda t, a, b, s: words(t, a, lambda w, a, b: plain(" " + w, a, b, s)))
        ),
    },
    "only-words": turns(
        lambda t, a, b, s: {"participant": {"name": s}, "words": words(t, a, in_ms)}
    ),
    "nested": {
        "audio": {"seconds": 7},
        "result": {
            "text": SAID,
            "sentences": turns(
                lambda t, a, b, s: {"text": t, "beginTime": a * 1000, "endTime": b * 1000, "spk": s}
            ),
            "translation": [plain("Rien.", 1, 7)],
            "mentions": [plain("left", 2, 3)],
        },
    },
    "labels-in-the-whole-text": {
        "text": "\n".join(turns(lambda t, a, b, s: f"Speaker {s}: {t}")),
        "turns": turns(plain),
    },
}
STREAMS = {
    "deepgram": [
        *flattened(turns(lambda t, *rest: [deepgram("Yes", *rest, False), deepgram(t, *rest)])),
        {"type": "Metadata", "duration": 7},
    ],
    "assemblyai": [{"type": "Begin", "id": "x"}, *flattened(turns(assemblyai))],
    "azure": turns(azure),
    "aws": flattened(turns(lambda t, *rest: [aws("Yes", *rest, True), aws(t, *rest, False)])),
    "said-twice": [
        *turns(lambda *turn: plain(*turn) | {"type": "transcript.text.segment"}),
        {"type": "transcript.text.done", "text": SAID},
    ],
}
LAYOUTS = {name: json.dumps(document) for name, document in DOCUMENTS.items()}
for name, messages in STREAMS.items():
    LAYOUTS[name + "-lines"] = in_a_row(messages)
    LAYOUTS[name + "-indented"] = in_a_row(messages, 1)
    LAYOUTS[name + "-array"] = json.dumps(messages)


@pytest.fixture(params=[None, ["r", "h"]], ids=["alone", "folder"])
def read(request, files):
    def read(content, how=files.read):
        text = content if isinstance(content, str) else json.dumps(content)
        return how({"r/a.txt": "x", "h/a.json": text}, request.param)

    return read


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_turns(read, layout):
    [system] = read(LAYOUTS[layout]).systems
    assert [turn[:4] for turn in system.turns[0]] == turns(lambda t, a, b, s: (t, s, a, b))


def test_a_notice_says_where_it_was_found(read):
    assert "'diarized_transcript.entries[]'" in str(read(DOCUMENTS["sarvam"]).notices)


@pytest.mark.parametrize(("old", "new"), [("2.5", "25"), ("left", "right"), ("No, ", "")])
def test_an_edit_of_the_whole_text_is_scored(read, old, new):
    corpus = read(DOCUMENTS["sarvam"] | {"transcript": SAID.replace(old, new)})
    assert corpus.systems[0].hyps == [SAID.replace(old, new)]
    assert [turn.speaker for turn in corpus.systems[0].turns[0]] == ["a", "b"]
    assert "other words" in str(corpus.notices)


@pytest.mark.parametrize(("old", "new"), [("2.5", "25"), ("left", "right"), ("No, ", "")])
def test_two_runs_that_differ_are_refused(read, files, old, new):
    other = turns(lambda t, *rest: plain(t.replace(old, new), *rest))
    message = read({"segments": turns(plain), "revised": other}, files.refusal)
    assert "'segments[]', 'revised[]' differ" in message
    assert "pain" not in message


def test_a_short_run_is_not_dropped_for_a_long_one(read, files):
    document = {"doctor": turns(plain), "patient": [plain("No.", 4, 5)]}
    assert "differ" in read(document, files.refusal)


def test_guesses_at_one_recording_are_not_joined(read, files):
    guesses = [{"confidence": n, "words": words(SAID, 0, plain)} for n in (-1, -2)]
    assert "start again" in read({"id": "job", "guesses": guesses}, files.refusal)


@pytest.mark.parametrize(
    "content",
    [
        {"status": "FAILED", "text": ""},
        {"status": "in_progress", "utterances": turns(plain)},
        {"error": {"code": 5}, "transcript": ""},
        in_a_row([*turns(azure), {"RecognitionStatus": "Error", "Offset": 9 * 10**7}]),
    ],
)
def test_a_failure_is_no_silence(read, files, content):
    assert "transcribe it again" in read(content, files.refusal)


def test_a_last_partial_result_is_kept_and_a_repeated_answer_too(read):
    results = [{"partial": "yes"}, {"text": "no"}, {"text": "no"}, {"partial": "le"}]
    corpus = read(in_a_row([*results, {"partial": "left"}], 1))
    assert corpus.systems[0].hyps == ["no no left"]
    assert "the last has none" in str(corpus.notices)


def test_partial_results_alone_are_refused(read, files):
    results = turns(lambda *turn: plain(*turn) | {"is_final": False})
    assert "save the final results" in read(results, files.refusal)


def test_final_results_of_several_clips_stay_a_table(files):
    rows = [{"id": key, "text": key, "is_final": True, "start": 0} for key in "ab"]
    assert files.rows({"r.jsonl": rows, "h.jsonl": rows}) == [("a",) * 3, ("b",) * 3]


@pytest.mark.parametrize("wrap", [str, lambda text: {"text": text, "seconds": 1}])
def test_results_keyed_by_id(files, wrap):
    document = {"model": "m", "results": {"u2": wrap("two"), "u1": wrap("one")}}
    rows = files.rows({"r": "u1 a\nu2 b\n", "h.json": json.dumps(document)})
    assert rows == [("u1", "a", "one"), ("u2", "b", "two")]


def test_a_result_without_the_flag_of_the_final_ones_is_partial(read):
    results = [
        {"alternatives": [{"transcript": "on the right"}], "stability": 0.1},
        {"alternatives": [{"transcript": SAID}], "isFinal": True},
    ]
    assert read(in_a_row({"results": [result]} for result in results)).systems[0].hyps == [SAID]


def test_a_title_or_a_link_is_no_whole_text(read, files):
    document = {"id": "job", "title": {"text": "Visit"}, "turns": turns(plain)}
    assert read(document).systems[0].hyps == [SAID]
    assert "a link" in read({"transcript": "https://example.org/a"}, files.refusal)


def test_a_manifest_in_a_folder_is_passed_over(files):
    rows = [{"audio_filepath": f"{n}.wav", "text": "x y"} for n in range(2)]
    inputs = {"r/a.txt": "x", "h/a.txt": "y", "h/manifest.json": rows}
    assert files.rows(inputs, ["r", "h"]) == [("a", "x", "y")]


def test_an_edited_paragraph_wins_over_the_timed_words_inside_it(read):
    block = {"text": SAID.replace("left", "right"), "data": {"words": words(SAID, 0, plain)}}
    assert read({"id": "job", "blocks": [block]}).systems[0].hyps == [block["text"]]


def test_rows_whose_texts_are_lists_of_turns_stay_a_table(files):
    rows = json.dumps([{"id": key, "transcript": turns(plain)} for key in "ab"])
    assert files.rows({"r": "a x\nb y\n", "h.json": rows}) == [("a", "x", SAID), ("b", "y", SAID)]
