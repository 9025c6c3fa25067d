"""Layouts are learnt from the whole text, and speech is never lost to them. All model-written."""

import pytest

SPEECH = ["Any chest pain?", "No.", "Do you take 5 mg?", "Yes, on the left.", "Stop it.", "Okay"]
NAMES = ["Okafor, Ada (she/her)", "North Site - Room 2"]
LAYOUTS = [
    "[{name}] 19:00:{s}\n{text}\n",
    "16:02:{s} {text}",
    "16:02:{s} From {name} to Everyone:\n\t{text}",
    "16:02:{s}\t From  {name} : {text}",
    "{name}  0:{s}  \n{text}\n",
    "{name} 12:{s}\n{text}",
    "**{name}** 0:{s}\n{text}\n",
    "0:{s}\n{name}\n{text}\n",
    "{name}\n0:{s}\n{text}\n",
    "{name} (00:{s}):\n{text}\n",
    "{name} [00:00:{s}]: {text}",
    "{name}:\t00:00:{s}\t{text}",
    "00:00:{s}\n\n{name}: {text}",
    "00:00:{s} - {name}\n{text}",
    "[00:{s}] [{name}] {text}",
    "00:00:{s}\t00:00:{s}\t{name}\t{text}",
    "0:0:{s}.0 --> 0:0:{s}.90\n{name}\n{text}",
    "0:{s}\n{text}",
    "00:00:{s},000 --> 00:00:{s},900\n{name}\n{text}\n",
    "0:{s} {text}",
    "{name}: {text}",
    ">> {text}",
    "[00:00:{s}.000 --> 00:00:{s}.900]  (speaker 0) {text}",
]


def written(layout, speech=SPEECH, names=NAMES):
    turns = (
        layout.format(name=names[at % 2], s=f"{3 + 7 * at:02}", text=text)
        for at, text in enumerate(speech)
    )
    return "\n".join(turns) + "\n"


def read(files, text, **options):
    return files.read({"r.txt": text, "h.txt": "x"}, **options)


def words(files, text):
    return " ".join(files.read({"p.jsonl": [{"ref": text, "hyp": "x"}]}).refs[0].split())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_word_and_no_header_is_left(files, layout):
    corpus = read(files, written(layout))
    assert corpus.refs == [" ".join(SPEECH)]
    if "{name}" in layout:
        assert [turn.speaker for turn in corpus.turns[0]] == NAMES * 3


@pytest.mark.parametrize("layout", ["[00:{s}] {name}: {text}", "16:02:{s} {name}: {text}"])
@pytest.mark.parametrize("labels", ["Stop Start", "Left Right", "AM PM", "Warfarin Paracetamol"])
def test_words_of_care_after_a_time_stay(files, layout, labels):
    text = written(layout, names=labels.split())
    assert words(files, text) == " ".join(written("{name}: {text}", names=labels.split()).split())


@pytest.mark.parametrize(
    "line",
    [
        "10:30",
        "Come back at 10:30",
        "Paracetamol 08:00",
        "08:00 paracetamol",
        "Stop: warfarin",
        "Ada Okafor",
        "3 May 2020",
        "The transcript is wrong.",
        "Stop warfarin. Transcribed by Ann",
    ],
)
@pytest.mark.parametrize("at", [1, 5])
def test_speech_inside_a_layout_stays(files, line, at):
    speech = [*SPEECH]
    speech[at] += f"\n\n{line}"
    assert words(files, written("{name} 0:{s}\n{text}", speech)) == " ".join(
        " ".join(speech).split()
    )


@pytest.mark.parametrize(
    "text",
    [
        "08:00 paracetamol 1 g\n12:00 ibuprofen\n16:00 paracetamol\n20:00 do you need more?",
        "08:00:00 paracetamol\n12:00:00 ibuprofen\n16:00:00 paracetamol",
        "[08:00] paracetamol\n[12:00] ibuprofen",
        "Paracetamol 08:00\n1 g\nIbuprofen 12:00\n400 mg\nParacetamol 16:00\n1 g",
        "14:02 adrenaline\n14:06 shock\n14:09 adrenaline",
        "Zorblax 00:30\n5 mg",
        "Apgar at\n0:01\nwas 5",
        "00:10 morphine\n04:10 morphine\n08:10 morphine",
        "Mr Smith 09:10 knee\nMrs Jones 09:20 hip\nMr Lee 09:40 wrist",
        "Okay\nany pain\nMhm\nno\nOkay\nyou sure?\nMhm\nyes",
        "Creatinine [1.2] then [2.4] then [3.1].",
    ],
)
def test_charts_and_lists_stay(files, text):
    assert words(files, text) == " ".join(text.split())


@pytest.mark.parametrize("names", [["Doctor", "Patient"], NAMES])
def test_an_unknown_product_is_no_speaker(files, names):
    text = written("{name}: {text}", names=names) + "Zorblax Forte: 5 mg"
    assert words(files, text) == " ".join([*SPEECH, "Zorblax Forte: 5 mg"])


@pytest.mark.parametrize("header", ["Ada Okafor  0:02", "[Ada Okafor] 00:00:02", "00:00:00"])
def test_a_dictation_has_one_header(files, header):
    assert (
        words(files, f"{header}\nNo effusion.\nStop: warfarin.") == "No effusion. Stop: warfarin."
    )


TITLE = "Knee clinic\nMay 3, 2026, 1:47PM\n47m 45s\n\nAda Okafor started transcription\n\n"
FOOTER = "\nMeeting ended after 00:01:30\n\nThis transcript was computer generated. Edit it.\n"


def test_a_title_and_a_footer_are_left_out_with_a_notice(files):
    corpus = read(files, TITLE + written("{name}  0:{s}\n{text}") + FOOTER)
    assert corpus.refs == [" ".join(SPEECH)]
    assert "6 lines of title or footer" in str(corpus.notices[0])


@pytest.mark.parametrize("line", ["No penicillin", "Heparin 2000 units", "Stop the recording."])
def test_speech_above_the_first_header_stays_with_a_notice(files, line):
    corpus = read(files, f"May 3, 2026\n{line}\n" + written("{name}  0:{s}\n{text}"))
    assert corpus.refs == [" ".join([line, *SPEECH])]
    assert any("above the first turn" in notice.text for notice in corpus.notices)


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("{text} (00:{s})", "times"),
        ("2026-05-03T10:00:{s}Z {name} said {text}", "times"),
        ("{s}.0 {s}.9 {text}", "times"),
        ("14:{s} {text}", "headers"),
        ("Pain Clinic: {text}", "labels"),
        ("{text} .\\period\\period", "Dragon"),
    ],
)
def test_structure_that_is_left_stops_the_run(files, layout, cause):
    inputs = {"p.jsonl": [{"ref": "x", "hyp": written(layout)}]}
    message = files.refusal(inputs)
    assert message.startswith("p.jsonl:1: ")
    assert cause in message
    assert "chest" not in message
    assert files.read(inputs, keep_markup=True).systems[0].hyps == [written(layout)]


@pytest.mark.parametrize("names", [["Stop", "Start"], ["No", "Yes"], ["Left", "Right"]])
def test_speech_on_a_captions_first_line_stays(files, names):
    text = written("00:00:{s}.000 --> 00:00:{s}.900\n{name}\n{text}\n", names=names)
    assert read(files, text).refs[0].split() == written("{name} {text}", names=names).split()


def test_headers_on_the_rows_of_a_table_stop_the_run(files):
    rows = [{"ref": "x", "hyp": line} for line in written("16:02:{s} {text}").splitlines()]
    assert "times that keep rising" in files.refusal({"p.jsonl": rows})


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ("- How many?\n- 2 tablets.", "How many? 2 tablets."),
        ("-Any pain?\n-No.", "Any pain? No."),
        ("Base excess\n- 2", "Base excess - 2"),
        ("- Rhesus\n-ve", "Rhesus -ve"),
        ("- Take 5\n- 10 mg", "Take 5 - 10 mg"),
        (">> eGFR >> 90\n>> No.", "eGFR >> 90 No."),
        ("<ruby>5 mg<rp>(</rp><rt>five</rt><rp>)</rp></ruby> <ruby>no<rt>x</ruby>", "5 mg no"),
    ],
)
def test_captions_lose_their_marks_and_keep_their_signs(files, cue, text):
    inputs = {"r.vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{cue}\n", "h.txt": "x"}
    assert files.read(inputs).refs == [text]


@pytest.mark.parametrize(
    ("above", "layout"),
    [
        (
            "Mar 16, 2026\nAda Okafor: Ward Round - Transcript\n00:00:00\n",
            "00:00:{s}\n{name}: {text}",
        ),
        ("VIEW RECORDING: https://example.org/v\n---\n", "0:{s} - {name}\n{text}"),
        ("", "Speaker SPEAKER_00: {text}"),
    ],
)
def test_more_titles_and_labels(files, above, layout):
    names = ["Ann Reed", "Tom Shah"]
    assert read(files, above + written(layout, names=names)).refs == [" ".join(SPEECH)]


def test_teams_vtt_with_unpadded_times(files):
    cues = "WEBVTT\n\n0:0:2.90 --> 0:0:3.5\n<v A>Take 5 mg.</v>\n"
    corpus = files.read({"r.txt": "Take 5 mg.", "h.vtt": cues})
    (turn,) = corpus.systems[0].turns[0]
    assert turn[:4] == ("Take 5 mg.", "A", 2.09, 3.005)


@pytest.mark.parametrize(
    ("above", "layout", "cause"),
    [
        ("---\ntitle: Visit\nnotes: Do listen.\n---\n", "[00:00:{s}] {name}: {text}", "web page"),
        ("", "Ann Reed 0 minutes {s} seconds\n{text}", "labels"),
    ],
)
def test_a_web_page_or_a_pasted_pane_stops_the_run(files, above, layout, cause):
    assert cause in files.refusal({"p.jsonl": [{"ref": "x", "hyp": above + written(layout)}]})


@pytest.mark.parametrize("line", ["Plan: stop warfarin", "Give 5 mg now", "No penicillin"])
def test_a_line_of_care_is_no_title(files, line):
    corpus = read(files, f"{line}\nMay 3, 2026, 10:00AM\n" + written("{name}  0:{s}\n{text}"))
    assert corpus.refs == [" ".join([line, *SPEECH])]


@pytest.mark.parametrize("line", ["transcribed by pharmacy", "Transcribed by the nurse as 50 mg"])
def test_speech_about_transcribing_is_no_footer(files, line):
    corpus = read(files, written("{name}  0:{s}\n{text}") + f"\n{line}")
    assert " ".join(corpus.refs[0].split()) == " ".join([*SPEECH, line])
