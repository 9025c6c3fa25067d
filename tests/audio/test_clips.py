"""Which file, and which stretch of it. All transcripts are model-written."""

import csv
import shutil
import stat
import subprocess
import wave

import numpy as np
import openpyxl
import pytest

from medwer_engine import InputError, Settings, evaluate
from medwer_engine.review import Review
from medwer_engine.support.resources import DATA
from medwer_tui.audio import Clip, clip_at
from medwer_tui.audio.clips import duration_of
from medwer_tui.audio.cutting import cut_clip
from medwer_tui.audio.player import Player, player_command, wait_for_failure
from medwer_tui.job import Job
from medwer_tui.report.outputs import findings_where, write_findings

# A word a second, with a drug at 50.
WORDS = [f"w{'abcdefghij'[n // 10]}{'klmnopqrst'[n % 10]}" for n in range(100)]
WORDS[50] = "warfarin"
SAID = " ".join(WORDS)
WRONG = SAID.replace("warfarin", "aspirin")
DRUG = SAID.index("warfarin"), SAID.index("warfarin") + 8
PAIR = {"refs/visit.txt": "take warfarin", "asr/visit.txt": "take aspirin"}


def timed(seconds=range(100), shift=0):
    words = [{"word": f" {WORDS[n]}", "start": n + shift, "end": n + shift + 1} for n in seconds]
    text = "".join(word["word"] for word in words)
    return {
        "segments": [
            {"start": words[0]["start"], "end": words[-1]["end"], "text": text, "words": words}
        ]
    }


def turns(with_times=True):
    return [
        {"id": f"t{n}", "recording": "visit", "text": " ".join(WORDS[n : n + 10])}
        | ({"start": n, "end": n + 10} if with_times else {})
        for n in range(0, 100, 10)
    ]


def same_as(rows):
    return [{"id": row["id"], "text": row["text"]} for row in rows]


@pytest.mark.parametrize(
    "name",
    ["visit.wav", "refs/Visit.WAV", "asr/visit.flac", "tapes/visit.mp3", "tapes/may/VISIT.m4a"],
)
def test_audio_is_found_by_its_stem(studio, name):
    (studio.root / "tapes").mkdir()
    path = studio.record(name, 2)
    studio.record("tapes/visit2.wav", 2)
    evaluation = studio.evaluate(PAIR, "tapes")
    assert clip_at(evaluation, 0, (5, 13)) == Clip(path, 0, 2)
    assert "asr/" not in name or not evaluation.corpus.notices


@pytest.mark.parametrize("field", ["audio_path", "file_name", "File", "path", "audio_filepath"])
@pytest.mark.parametrize("side", ["refs.jsonl", "b.jsonl"])
def test_any_path_field_of_any_input_plays(studio, field, side):
    path = studio.record("tapes/x.wav", 2)
    studio.record("u1.wav", 2)
    files = {name: [{"id": "u1", "text": "a"}] for name in ("refs.jsonl", "a.jsonl", "b.jsonl")}
    files[side][0][field] = "tapes/x.wav"
    assert clip_at(studio.evaluate(files), 0, (0, 1), 0).path == path


def test_two_files_for_one_stem_are_refused_unless_they_are_copies(studio):
    first = studio.record("refs/visit.wav", 2)
    studio.record("asr/visit.wav", 2, first=9)
    with pytest.raises(InputError, match="Two files"):
        clip_at(studio.evaluate(PAIR), 0, None)
    given = studio.record("tapes/visit.wav", 2)
    assert clip_at(studio.evaluate(PAIR, "tapes"), 0, None).path == given
    shutil.copy(first, studio.root / "asr")
    assert clip_at(studio.evaluate(PAIR), 0, None).path == first


def test_a_moved_file_is_found_unless_it_could_be_another_patients(studio):
    path = studio.record("tapes/1.wav", 2)
    rows = [{"ref": "a", "hyp": "b", "audio": f"/old/{name}/1.wav"} for name in ("ann", "bob")]
    assert clip_at(studio.evaluate({"p.jsonl": rows[:1]}, "tapes"), 0, None).path == path
    with pytest.raises(InputError, match="may be another row's"):
        clip_at(studio.evaluate({"p.jsonl": rows}, "tapes"), 0, None)


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"id": "u"}, "--audio"),
        ({}, "count from 0"),
        ({"audio": "lost.wav"}, "no local audio file"),
        ({"audio": "1.wav", "start": "soon"}, "not a time"),
        ({"audio": "1.wav", "start": 70, "end": 79}, "1:10 is past the end of 1.wav, at 0:02"),
    ],
)
def test_what_cannot_be_played_says_why(studio, fields, told):
    studio.record("0.wav", 2), studio.record("1.wav", 2)
    with pytest.raises(InputError, match=told):
        clip_at(studio.evaluate({"p.jsonl": [{"ref": "a", "hyp": "b", **fields}]}), 0, (0, 1))


@pytest.mark.parametrize(
    ("other", "played"),
    [
        (timed(), (48, 4, False)),
        (timed([*range(45), *range(55, 100)]), (42, 15, False)),
        (WRONG, (37.5, 24.9, True)),
    ],
    ids=["borrowed", "dropped by the timed system", "guessed"],
)
def test_times_are_borrowed_or_guessed(studio, other, played):
    studio.record("visit.wav")
    name = "b/visit.txt" if other == WRONG else "b/visit.json"
    evaluation = studio.evaluate({"refs/visit.txt": SAID, "a/visit.txt": WRONG, name: other})
    assert clip_at(evaluation, 0, DRUG, 0)[1:] == pytest.approx(played, abs=0.1)


@pytest.mark.parametrize("heard", [range(20), range(80, 100), [*range(10), *range(90, 100)]])
def test_a_place_deep_in_a_dropped_passage_is_a_guess_that_holds_it(studio, heard):
    studio.record("visit.wav")
    clip = clip_at(studio.evaluate({"r/visit.txt": SAID, "a/visit.json": timed(heard)}), 0, DRUG)
    assert clip.is_guess
    assert 30 < clip.start < 50 < 51 < clip.start + clip.length < 70


def test_an_untimed_turn_that_was_dropped_lies_between_its_neighbours(studio):
    studio.record("visit.wav")
    hyp = timed([*range(50), *range(60, 100)])
    evaluation = studio.evaluate({"refs.jsonl": turns(False), "a/visit.json": hyp})
    assert clip_at(evaluation, 5, (0, 8))[1:] == (48, 13, False)


@pytest.mark.parametrize("with_times", [True, False])
def test_times_that_count_from_each_turn_are_not_taken_for_the_recordings(studio, with_times):
    studio.record("visit.wav")
    hyps = [
        {"id": f"t{n}", "text": " ".join(WORDS[n : n + 10]), **timed(range(n, n + 10), -n)}
        for n in range(0, 100, 10)
    ]
    clip = clip_at(studio.evaluate({"refs.jsonl": turns(with_times), "a.jsonl": hyps}), 5, (0, 8))
    assert 30 < clip.start < 50 < 51 < clip.start + clip.length
    assert clip.is_guess != with_times


@pytest.mark.parametrize(("with_times", "played"), [(True, (0, 2)), (False, (0, 10))])
def test_a_file_for_each_turn_does_not_take_the_recordings_times(studio, with_times, played):
    path = studio.record("t50.wav", 10)
    evaluation = studio.evaluate({"refs.jsonl": turns(with_times), "a/visit.json": timed()})
    assert clip_at(evaluation, 5, (0, 8)) == Clip(path, *played)


def test_rows_that_share_a_file_without_times_are_placed_in_it(studio):
    studio.record("x.wav")
    rows = [row | {"audio_path": "x.wav"} for row in same_as(turns())]
    clip = clip_at(studio.evaluate({"refs.jsonl": rows, "a.jsonl": same_as(rows)}), 9, (0, 3))
    assert (round(clip.start), clip.is_guess) == (78, True)


@pytest.mark.parametrize(("suffix", "speed"), [("wav", 1), ("mp3", 1), ("opus", 1), ("m4a", 0.7)])
def test_ffplay_plays_the_right_tones(studio, monkeypatch, suffix, speed):
    source, path = studio.record("source.wav", 30), studio.root / f"visit.{suffix}"
    subprocess.run(["ffmpeg", "-loglevel", "error", "-i", source, "-ar", "48000", path], check=True)
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", "played.raw")
    assert wait_for_failure(Player().play(Clip(path, 20, 2), speed)) is None
    samples = np.fromfile("played.raw", "<i2")
    assert studio.seconds_in(samples, 48000) == [20, 21]
    sounding = np.flatnonzero(np.abs(samples) > 1000)
    assert (sounding[-1] - sounding[0]) / 48000 == pytest.approx(2 / speed, abs=0.3)


def test_mpv_stands_in_for_ffplay(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "mpv").touch(0o700)
    command = player_command(Clip(tmp_path / "a.wav", 2, 3), 0.7)
    assert {"--start=2.000", "--length=3.000", "--speed=0.7"} < set(command)
    with pytest.raises(InputError, match="install ffmpeg"):
        cut_clip(Clip(tmp_path / "a.wav", 2, 3), tmp_path)


def export(studio, name, blind=False):
    files = {"refs/visit.txt": SAID, "a/visit.txt": WRONG, "b/visit.json": timed()}
    files |= {"refs/z.txt": "take warfarin", "a/z.txt": "take aspirin", "b/z.txt": "take warfarin"}
    evaluation = evaluate(studio.evaluate(files).corpus, Settings(language="en"))
    review, out = Review(evaluation.corpus), studio.root / "out"
    out.mkdir(exist_ok=True)
    chosen = findings_where(evaluation, review, "")
    write_findings(out / name, review.over(evaluation), chosen, blind, 1, out / "my clips")
    return out


def test_a_blind_workbook_links_to_private_clips(studio):
    studio.record("visit.wav")
    out = export(studio, "sheet.xlsx", blind=True).rename(studio.root / "moved")
    header, found, lacking = openpyxl.load_workbook(out / "sheet.xlsx").active.iter_rows(min_row=3)
    at = [cell.value for cell in header].index("clip")
    [clip] = (out / "my clips").iterdir()
    assert found[at].hyperlink.target == f"my%20clips\\{clip.name}"
    assert set(clip.stem) <= set("0123456789abcdef")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (clip, clip.parent)] == [0o600, 0o700]
    with wave.open(str(clip)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
    assert studio.seconds_in(samples, 16000) == [48, 49, 50, 51]
    assert (lacking[at].value, lacking[at + 1].value) == (None, "no clip")


def test_findings_gain_borrowed_times_and_never_guessed_ones(studio):
    with pytest.raises(InputError, match="No audio file is named visit"):
        export(studio, "sheet.csv")
    studio.record("visit.wav"), studio.record("z.wav")
    with (export(studio, "sheet.csv") / "sheet.csv").open(encoding="utf-8-sig") as stream:
        rows = [(row["start"], row["end"], row["clip_note"]) for row in csv.DictReader(stream)]
    assert rows == [("50", "51", ""), ("", "", "the time is a guess")]


@pytest.mark.usefixtures("studio")
def test_the_demo_has_its_audio():
    folder = DATA / "demo/visit"
    assert sum(path.stat().st_size for path in folder.glob("*.opus")) < 1_000_000
    paths = (str(folder / name) for name in ("refs.jsonl", "whisper-base"))
    evaluation = evaluate(Job(tuple(paths)).read_all()[0])
    for name, rows in evaluation.corpus.recordings.items():
        clip = clip_at(evaluation, rows[-1], None)
        assert clip.path.stem == name
        assert duration_of(clip.path) == pytest.approx(clip.start + clip.length + 0.25, abs=0.05)
