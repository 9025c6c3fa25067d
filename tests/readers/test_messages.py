import pytest

from medwer_engine.errors import InputError
from medwer_engine.evaluation.evaluation import system_number
from medwer_engine.readers import ReadOptions, pair_inputs
from medwer_engine.readers.quoting import quoted
from medwer_tui.cli import main

TURNS = "id,recording,text\n" + "".join(f"{n},day{n // 2},take it\n" for n in range(2, 8))
STACKED = "id,ref,hyp,note\n1,a b,a b,chest pain\n2,c d,c d,chest pain\n1,a b,a c,no fever\n"
STACKED += "".join(f"{n},e {n},e,{note}\n" for n in "3456" for note in ("chest pain", "no fever"))


@pytest.fixture
def vendors(tmp_path, monkeypatch):
    folders = {"refs": "123", "a/transcripts": "238", "b/transcripts": "1239"}
    for folder, days in folders.items():
        (tmp_path / folder).mkdir(parents=True)
        for day in days:
            (tmp_path / folder / f"day{day}.txt").write_text(f"take {day} from {folder}")
    (tmp_path / "turns.csv").write_text(TURNS)
    monkeypatch.chdir(tmp_path / "a/transcripts")


@pytest.mark.parametrize("own", [".", "./", "../transcripts/", "../../a/transcripts"])
@pytest.mark.parametrize("refs", ["../../refs/", "../../turns.csv"])
def test_a_gap_names_its_system(vendors, refs, own):
    with pytest.raises(InputError) as refusal:
        pair_inputs([refs, own, "../../b/transcripts/"])
    folder = own if own in (".", "./") else "transcripts"
    assert f"no hypothesis for 'a/transcripts' in {folder}: 'day1'" in str(refusal.value)
    assert "1 id for 'b/transcripts' with no reference" in str(refusal.value)


@pytest.mark.parametrize(("refs", "noun"), [("refs", "pair"), ("turns.csv", "recording")])
def test_hypotheses_without_a_reference_are_not_counted_as_skipped(vendors, refs, noun):
    paths = [f"../../{refs}", ".", "../../b/transcripts"]
    corpus = pair_inputs(paths, ReadOptions(missing="skip"))
    assert corpus.missing_pairs == 1
    counts = f"1 {noun} skipped for every system, and 2 ids without a reference left out."
    assert any(counts in str(notice) for notice in corpus.notices)


@pytest.mark.parametrize("options", [[], ["--missing", "skip"]])
def test_a_column_of_speech_taken_for_systems_is_not_quoted(tmp_path, capsys, options):
    (tmp_path / "p.csv").write_text(STACKED)
    assert main(["score", str(tmp_path / "p.csv"), *options]) == 2
    message = capsys.readouterr().err
    assert ("got 2, from a table" if options else "for the system of") in message
    assert "chest pain" not in message
    assert "no fever" not in message


def test_a_first_row_of_speech_is_not_listed_as_columns(tmp_path):
    (tmp_path / "p.csv").write_text("u1,chest pain,chess pain\nu2,no fever,no fever\n")
    with pytest.raises(InputError) as refusal:
        pair_inputs(tmp_path / "p.csv", ReadOptions(ref_column="gold"))
    assert "pain" not in str(refusal.value)


def test_only_plain_names_of_systems_are_offered():
    with pytest.raises(InputError, match=r"there are nova-3 and 2 more$"):
        system_number(["chest pain", "nova-3", "बुखार"], "nova")


@pytest.mark.parametrize(
    "speech", ["BP is 120/80 now", "take two tablets", "No fever.", "我头痛。", "I HAVE NO PAIN"]
)
def test_speech_is_never_a_name(speech):
    assert quoted(speech) == "(what looks like speech)"


@pytest.mark.parametrize("name", ["Nova 3 Medical", "gold text", "my first long visit.wav"])
def test_a_name_is_shown(name):
    assert quoted(name) == repr(name)
