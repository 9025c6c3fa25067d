"""One model-written exchange in each recogniser's layout."""

import json
import math

import pytest

# Word, start, end, speaker.
WORDS = [("Any", 0.5, 1, 1), ("fever?", 1, 1.5, 1), ("No,", 2, 2.5, 2), ("none.", 2.5, 3, 2)]
TURNS = [("Any fever?", 0.5, 1.5, 1), ("No, none.", 2, 3, 2)]


def words(make, speaker=None):
    return [make(*word) for word in WORDS if speaker in (None, word[3])]


def turns(make):
    return [make(*turn) for turn in TURNS]


def pieces(word, mark):
    """For layouts in which punctuation is an item of its own."""
    items = []
    for text, *rest in WORDS:
        items.append(word(text.rstrip("?,."), *rest))
        items += [mark(text[-1], *rest)] * (text[-1] in "?,.")
    return items


def ms(time):
    return int(time * 1000)


def plain(w, a, b, _):
    return {"word": w, "start": a, "end": b, "confidence": 0.5}


def deepgram(speaker):
    heard = words(lambda w, a, b, s: plain("x", a, b, s) | {"punctuated_word": w}, speaker)
    return {"alternatives": [{"transcript": "", "words": heard}]}


def aws(**keys):
    return pieces(
        lambda w, a, b, s: (
            {
                "type": "pronunciation",
                "start_time": str(a),
                "end_time": str(b),
                "alternatives": [{"content": w, "confidence": "0.5"}],
            }
            | {k: str(s) for k in keys}
        ),
        lambda w, *_: {
            "type": "punctuation",
            "alternatives": [{"content": w, "confidence": "0.0"}],
        },
    )


def google_v1(w, a, b, s):
    end = {"seconds": str(int(b)), "nanos": int(b % 1 * 1e9)}
    return {"word": w, "startTime": f"{a}s", "endTime": end, "confidence": 0.5, "speakerTag": s}


def google_v2(w, a, b, s):
    return {
        "word": w,
        "start_offset": f"{a}s",
        "end_offset": f"{b}s",
        "confidence": 0.5,
        "speaker_label": str(s),
    }


def ticks(a, b):
    return {"offsetInTicks": a * 1e7, "durationInTicks": (b - a) * 1e7}


def millis(text, a, b, _):
    return {
        "text": text,
        "offsetMilliseconds": ms(a),
        "durationMilliseconds": ms(b - a),
        "confidence": 0.5,
    }


def scribe(a, b):
    return {"BeginAudioTime": a, "EndAudioTime": b}


def segment(t, a, b, s):
    return {"text": " " + t, "start": a, "end": b, "speaker": s}


LAYOUTS = {
    "deepgram": {
        "results": {
            "channels": [
                {"alternatives": [{"words": words(lambda *w: plain(*w) | {"speaker": w[3]})}]}
            ]
        }
    },
    "deepgram-channels": {"results": {"channels": [deepgram(0), deepgram(1), deepgram(2)]}},
    "assemblyai": {
        "id": "job",
        "text": "Any fever? No, none.",
        "words": words(
            lambda w, a, b, s: {
                "text": w,
                "start": ms(a),
                "end": ms(b),
                "confidence": 0.5,
                "speaker": str(s),
            }
        ),
    },
    "aws": {"results": {"transcripts": [], "items": aws(speaker_label=True)}},
    "aws-older": {
        "results": {
            "transcripts": [],
            "items": aws(),
            "speaker_labels": {
                "segments": turns(
                    lambda t, a, b, s: {
                        "speaker_label": str(s),
                        "items": words(
                            lambda w, a, b, s: {"start_time": str(a), "end_time": str(b)}, s
                        ),
                    }
                )
            },
        }
    },
    "healthscribe": {
        "Conversation": {
            "TranscriptSegments": turns(
                lambda t, a, b, s: (
                    scribe(a, b) | {"Content": t, "ParticipantDetails": {"ParticipantRole": str(s)}}
                )
            ),
            "TranscriptItems": pieces(
                lambda w, a, b, s: (
                    scribe(a, b)
                    | {"Type": "PRONUNCIATION", "Alternatives": [{"Content": w, "Confidence": 0.5}]}
                ),
                lambda w, a, b, s: (
                    scribe(b, b)
                    | {"Type": "PUNCTUATION", "Alternatives": [{"Content": w, "Confidence": 0}]}
                ),
            ),
        }
    },
    "google-v1": {
        "results": [
            *turns(
                lambda t, a, b, s: {
                    "alternatives": [
                        {
                            "transcript": t,
                            "words": words(lambda w, a, b, _: google_v1(w, a, b, 0), s),
                        }
                    ]
                }
            ),
            {"alternatives": [{"transcript": "No, none.", "words": words(google_v1)}]},
        ]
    },
    "google-v2": {
        "response": {
            "results": {
                "gs://a.wav": {
                    "transcript": {
                        "results": turns(
                            lambda t, a, b, s: {
                                "alternatives": [
                                    {"transcript": t, "confidence": 0, "words": words(google_v2, s)}
                                ]
                            }
                        )
                    }
                }
            }
        }
    },
    "azure-batch": {
        "recognizedPhrases": [
            phrase | {"channel": channel}
            for channel in (0, 1)
            for phrase in turns(
                lambda t, a, b, s: (
                    ticks(a, b)
                    | {
                        "speaker": s,
                        "nBest": [
                            {
                                "display": t,
                                "words": words(
                                    lambda w, a, b, _: (
                                        ticks(a, b)
                                        | {"word": w.lower().strip("?,."), "confidence": 0.5}
                                    ),
                                    s,
                                ),
                            }
                        ],
                    }
                )
            )
        ]
    },
    "azure-fast": {
        "combinedPhrases": [{"text": "x"}],
        "phrases": turns(lambda *t: millis(*t) | {"channel": t[3], "words": words(millis, t[3])}),
    },
    "speechmatics": {
        "results": pieces(
            lambda w, a, b, s: {
                "type": "word",
                "start_time": a,
                "end_time": b,
                "alternatives": [{"content": w, "confidence": 0.5, "speaker": str(s)}],
            },
            lambda w, a, b, s: {
                "type": "punctuation",
                "attaches_to": "previous",
                "alternatives": [{"content": w, "speaker": "UU"}],
            },
        )
    },
    "elevenlabs": {
        "text": "(coughs) Any fever? No, none.",
        "words": [
            {"type": "audio_event", "text": "(coughs)"},
            *(
                item
                for w, a, b, s in WORDS
                for item in (
                    {"type": "spacing", "text": " "},
                    {
                        "type": "word",
                        "text": w,
                        "start": a,
                        "end": b,
                        "logprob": math.log(0.5),
                        "speaker_id": str(s),
                    },
                )
            ),
        ],
    },
    "rev": {
        "monologues": turns(
            lambda t, a, b, s: {
                "speaker": s,
                "elements": words(
                    lambda w, a, b, _: {
                        "type": "text",
                        "value": w,
                        "ts": a,
                        "end_ts": b,
                        "confidence": 0.5,
                    },
                    s,
                ),
            }
        )
    },
    "soniox": {
        "id": "job",
        "text": "x",
        "tokens": [
            *(
                {
                    "text": part,
                    "start_ms": ms(a),
                    "end_ms": ms(b),
                    "confidence": 0.5,
                    "speaker": str(s),
                }
                for w, a, b, s in WORDS
                for part in (" " + w[:1], w[1:])
            ),
            {"text": " Keins.", "translation_status": "translation"},
        ],
    },
    "gladia": {
        "id": "job",
        "result": {
            "transcription": {
                "utterances": turns(lambda *t: segment(*t) | {"words": words(plain, t[3])})
            }
        },
    },
    "whisperx": {"segments": turns(lambda *t: segment(*t) | {"words": words(plain, t[3])})},
    "openai": {
        "text": "A: Any fever?\nB: No, none.",
        "segments": turns(segment),
        "words": words(plain),
    },
}


def heard(files, document, folder=False):
    inputs = {"r/a.txt": "x", "h/a.json": json.dumps(document)}
    corpus = files.read(inputs, ["r", "h"] if folder else None)
    assert corpus.ids == ["a"]
    return corpus.systems[0]


@pytest.mark.parametrize("folder", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_recording(files, layout, folder):
    system = heard(files, LAYOUTS[layout], folder)
    assert system.hyps == ["Any fever? No, none."]
    assert type(system.hyps[0]) is str
    found = system.turns[0]
    assert [(t.text, t.start, t.end, int(t.speaker)) for t in found] == TURNS
    placed = [(t.text[slice(*w.span)], *w[1:]) for t in found for w in t.words]
    assert placed == [(w, a, b, 0.5) for w, a, b, _ in WORDS]


def test_whisper_cpp_with_a_piece_of_a_word_in_each_segment(files):
    parts = [
        {"text": text, "offsets": {"from": n * 100, "to": n * 100 + 100}}
        for n, text in enumerate([" ram", "ipril", " daily", "."])
    ]
    [turn] = heard(files, {"transcription": parts}).turns[0]
    assert (turn.text, turn.words[0]) == ("ramipril daily.", ((0, 8), 0, 0.2, None))


def test_without_speakers_the_flat_text_decides(files):
    document = {"text": "ramipril daily", "segments": [{"text": "rami"}, {"text": "pril daily"}]}
    assert heard(files, document).hyps == ["ramipril daily"]


def test_a_written_number_takes_the_times_of_its_spoken_words(files):
    spoken = [plain(w, n, n + 1, 0) for n, w in enumerate(["take", "twenty", "five", "now"])]
    [turn] = heard(files, {"text": "Take 25 now.", "words": spoken}).turns[0]
    assert [(word.start, word.end) for word in turn.words] == [(0, 1), (1, 3), (3, 4)]


@pytest.mark.parametrize("folder", [False, True])
@pytest.mark.parametrize(
    "document",
    [
        {"job": {"output": {"spoken": "secret words"}}},
        {"id": "job", "status": "done", "results": {"parts": [{"said": "secret words"}]}},
        {"data": [{"w": "secret", "t": 1}, {"w": "words", "t": 2}]},
        {"status": "done", "spoken": "secret words"},
        {"results": {"channels": [{"alternatives": [{"words": [{"word": 5}]}]}]}},
    ],
)
def test_an_unknown_layout_is_refused_as_such(files, document, folder):
    inputs = {"r/a.txt": "x", "h/a.json": json.dumps(document)}
    if folder:
        inputs |= {"r/b.txt": "x", "h/b.json": '{"text": "x"}'}
    message = files.refusal(inputs, ["r", "h"] if folder else None)
    assert "a.json:1: unknown JSON layout" in message
    assert "secret" not in message


def test_a_failed_job_is_no_silence(files):
    document = {"status": "error", "audio_url": "a.wav", "text": None, "words": None}
    assert "job failed" in files.refusal({"a.txt": "x", "a.json": json.dumps(document)})


def test_a_row_of_json_lines_keeps_its_segments(files):
    row = {"id": "a", "text": " Any fever? No, none.", "segments": turns(segment)}
    corpus = files.read({"r.jsonl": [{"id": "a", "text": "x"}], "h.jsonl": [row]})
    assert [turn.speaker for turn in corpus.systems[0].turns[0]] == ["1", "2"]
    assert corpus.systems[0].hyps == [row["text"]]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"err_code": "X", "err_msg": "y"}, "a service's error"),
        ({"error": {"type": "z"}}, "a service's error"),
        ({"name": "1", "done": True, "error": {"message": "bad audio"}}, "a service's error"),
        ({"text": "", "error": "timed out"}, "a service's error"),
        ({"results": {"gs://a": {"error": {"code": 3}, "transcript": {}}}}, "a service's error"),
        ({"status": "FAILED", "results": {"transcripts": []}}, "a service's error"),
        ({"status": "completed", "created_at": "x", "audio_url": None}, "record of the job"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "IN_PROGRESS"}}, "record of the job"),
        ({"recognizedPhrases": [{"recognitionStatus": "Failure"}]}, "failed on a phrase"),
        ({"results": [{"alternatives": [{"transcript": "a"}], "stability": 0.1}]}, "interim"),
    ],
)
@pytest.mark.parametrize("folder", [False, True])
def test_what_comes_in_place_of_a_transcript_is_named(files, document, cause, folder):
    inputs = {"r/a.txt": "x", "h/a.json": json.dumps(document)}
    assert cause in files.refusal(inputs, ["r", "h"] if folder else None)


@pytest.mark.parametrize(
    "document",
    [
        {"metadata": {"totalBilledDuration": "3s"}},
        {"totalBilledTime": "3s"},
        {"results": [{"alternatives": [{}], "resultEndTime": "3s"}]},
        {"id": "job", "text": "", "tokens": []},
        {"recognizedPhrases": [{"recognitionStatus": "NoMatch"}]},
        {"status": "completed", "audio_url": "a.wav", "text": "", "words": []},
    ],
)
@pytest.mark.parametrize("folder", [False, True])
def test_silence_is_an_empty_text(files, document, folder):
    assert heard(files, document, folder).hyps == [""]


def google_result(transcript, *voices):
    tagged = [{"word": word, "speakerTag": tag} for tag, text in voices for word in text.split()]
    return {"alternatives": [{"transcript": transcript, "words": tagged}]}


@pytest.mark.parametrize(
    "results",
    [
        [google_result("No.", (1, "No.")), google_result("No. None.", (2, "No. None."))],
        [
            google_result("No.", (1, "No.")),
            google_result("No. None.", (1, "No."), (2, "No. None.")),
        ],
        [
            google_result("No."),
            google_result("No. None."),
            google_result("", (1, "No."), (2, "No. None.")),
        ],
    ],
)
def test_googles_untimed_words_count_once_and_none_is_lost(files, results):
    turns = heard(files, {"results": results}).turns[0]
    assert [(turn.speaker, turn.text) for turn in turns] == [("1", "No."), ("2", "No. None.")]


@pytest.mark.parametrize(
    "vendor", ["deepgram", "aws", "elevenlabs", "soniox", "gladia", "azure", "google"]
)
@pytest.mark.parametrize(("dose", "edit"), [("5", "50"), ("25", "2.5"), ("12", "1/2"), ("5", "<5")])
def test_an_edited_transcript_wins_over_its_words_for_every_vendor(files, vendor, dose, edit):
    flat, old = f"Take {edit} mg.", f"Take {dose} mg."
    words = old.split()
    best = {"transcript": flat, "words": [{"word": word} for word in words]}
    items = [{"alternatives": [{"content": word}]} for word in words]
    scribed = [{"type": "word", "text": word} for word in words]
    document = {
        "deepgram": {"results": {"channels": [{"alternatives": [best]}]}},
        "aws": {"results": {"transcripts": [{"transcript": flat}], "items": items}},
        "elevenlabs": {
            "text": f"(coughs) {flat}",
            "words": [{"type": "audio_event", "text": "(coughs)"}, *scribed],
        },
        "soniox": {"text": flat, "tokens": [{"text": " " + w, "start_ms": 0} for w in words]},
        "gladia": {"transcription": {"full_transcript": flat, "utterances": [{"text": old}]}},
        "azure": {"combinedPhrases": [{"text": flat}], "phrases": [{"text": old}]},
        "google": {"results": [google_result(flat), google_result("", (1, old))]},
    }[vendor]
    assert heard(files, document).hyps == [flat]
