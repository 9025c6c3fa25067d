"""Two channels as one conversation, in each layout that has them."""

import json

import pytest


def timed(*utterances):
    """(channel, start, text) to (channel, word, start, end), with 0.3 seconds a word."""
    return [
        (channel, word, round(start + 0.3 * n, 2), round(start + 0.3 * (n + 1), 2))
        for channel, start, text in utterances
        for n, word in enumerate(text.split())
    ]


def by_channel(words):
    return [(n, [word[1:] for word in words if word[0] == n]) for n in (0, 1)]


def said(own):
    return " ".join(word for word, _, _ in own)


def plain(own, key="word", **others):
    return [{key: word, "start": start, "end": end, **others} for word, start, end in own]


def deepgram(words):
    channels = [{"alternatives": [{"words": plain(own)}]} for _, own in by_channel(words)]
    return {"results": {"channels": channels}}


def elevenlabs(words):
    return {
        "transcripts": [
            {"text": said(own), "words": plain(own, "text", type="word")}
            for _, own in by_channel(words)
        ]
    }


def google(words):
    def best(own):
        return {"words": [{"word": w, "startTime": f"{a}s", "endTime": f"{b}s"} for w, a, b in own]}

    return {
        "results": [
            {"channelTag": n + 1, "alternatives": [best(own)]} for n, own in by_channel(words)
        ]
    }


def aws(words, flat=""):
    items = [
        {"channel_label": f"ch_{n}", "start_time": a, "end_time": b}
        | {"alternatives": [{"content": word}]}
        for n, word, a, b in sorted(words, key=lambda word: word[2])
    ]
    labels = {"number_of_channels": 2}
    return {
        "results": {"transcripts": [{"transcript": flat}], "items": items, "channel_labels": labels}
    }


def azure(words):
    def part(text, start, end):
        duration = (end - start) * 1000
        return {"text": text, "offsetMilliseconds": start * 1000, "durationMilliseconds": duration}

    return {
        "phrases": [
            part(said(own), own[0][1], own[-1][2])
            | {"channel": n, "words": [part(*word) for word in own]}
            for n, own in by_channel(words)
        ]
    }


def assemblyai(words):
    return {
        "words": [
            {"text": word, "start": round(a * 1000), "end": round(b * 1000), "channel": str(n + 1)}
            for n, word, a, b in sorted(words, key=lambda word: word[2])
        ]
    }


def gladia(words):
    parts = [
        {"text": said(own), "words": plain(own), "channel": n, "speaker": None}
        for n, own in by_channel(words)
    ]
    return {"transcription": {"utterances": parts}}


def ctm(words):
    return "".join(f"a {n} {a} {b - a:.2f} {word}\n" for n, word, a, b in words)


def word_list(words):
    return {"words": [w for n, own in by_channel(words) for w in plain(own, speaker=f"s{n}")]}


CHANNELS = [deepgram, elevenlabs, google, aws, azure, assemblyai, gladia, ctm]


def read(files, layout, *utterances):
    content = layout(timed(*utterances))
    file = {"a.ctm": content} if layout is ctm else {"a.json": json.dumps(content)}
    [system] = files.read({"a.txt": "x"} | file).systems
    return system.turns[0]


def texts(turns):
    return [turn.text for turn in turns]


@pytest.mark.parametrize("layout", [*CHANNELS, word_list])
@pytest.mark.parametrize("mark", ["?", ""])
def test_a_quick_answer_follows_its_own_question(files, layout, mark):
    talk = [(0, 0, f"On warfarin{mark}"), (1, 0.6, "No"), (0, 0.9, f"Aspirin{mark}"), (1, 2, "Yes")]
    turns = read(files, layout, *talk)
    assert texts(turns) == [text for _, _, text in talk]
    assert turns[0].speaker == turns[2].speaker != turns[1].speaker == turns[3].speaker


@pytest.mark.parametrize("layout", [*CHANNELS, word_list])
def test_sentences_that_overlap_stay_whole(files, layout):
    talk = [(0, 0, "Take 5 mg at night."), (1, 0.7, "Not the left one."), (0, 1.5, "Then rest.")]
    assert texts(read(files, layout, *talk)) == [text for _, _, text in talk]


@pytest.mark.parametrize("layout", CHANNELS)
def test_near_equal_channels_count_once(files, layout):
    talk = [(0, 0, "Take 5 mg of warfarin at night."), (1, 0.02, "Take 5 mg, warfarin at night.")]
    assert texts(read(files, layout, *talk)) == [talk[0][2]]


@pytest.mark.parametrize("layout", CHANNELS)
@pytest.mark.parametrize("echo", ["Take 5 mg.", "Take 50 mg."])
def test_an_echo_of_a_dose_stays(files, layout, echo):
    assert texts(read(files, layout, (0, 0, "Take 5 mg."), (1, 0.9, echo))) == ["Take 5 mg.", echo]


def test_an_edit_that_has_no_sure_channel_is_refused(files):
    document = aws(timed((0, 0, "Take 25 mg."), (1, 1, "Yes.")), "Take 2.5 mg. Yes.")
    assert "after an edit" in files.refusal({"a.txt": "x", "a.json": json.dumps(document)})


def test_a_label_that_an_stm_declares_is_no_word(files):
    stm = ';; LABEL "clinic" "Clinic" ""\na A doc 0 2 <clinic> no pain\na A doc 2 3 <unk> left\n'
    assert files.read({"a.stm": stm, "a.ctm": "a A 0 1 x\n"}).refs == ["no pain", "<unk> left"]


@pytest.mark.parametrize("paths", [None, ["r", "h"]])
def test_a_channel_that_is_left_out_gets_a_notice(files, paths):
    document = deepgram(timed((0, 0, "Take 5 mg at night."), (1, 0, "Take 50 mg at night.")))
    corpus = files.read({"r/a.txt": "x", "h/a.json": json.dumps(document)}, paths)
    assert any("repeats channel 0 but for 1 word" in notice.text for notice in corpus.notices)
