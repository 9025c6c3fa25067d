"""Text stays text, patient text stays private, and runaway decoders are ordinary input."""

import csv
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from medwer_engine import Review, read_corpus
from medwer_engine.evaluation import batch
from medwer_tui.report import row_export

HOSTILE = (
    "=cmd() [/x] [red]a \x1b]0;b\x07 \x9b31m \u202e <script>c</script> | ![i](http://h.invalid) `"
)
ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


@pytest.fixture
def hostile(write_jsonl):
    refs = [
        {"id": HOSTILE, "text": f"{HOSTILE} metformin", HOSTILE: HOSTILE},
        {"id": "-2", "text": "+ no pain", HOSTILE: "@x", "list": [HOSTILE]},
    ]
    hyps = [{"id": HOSTILE, "text": f"melatonin {HOSTILE[::-1]}"}, {"id": "-2", "text": "pain"}]
    files = [write_jsonl("refs.jsonl", refs), write_jsonl("<script>[b]\x1b\u202e|.jsonl", hyps)]
    Review(read_corpus(files)).annotate(0, 0, HOSTILE)
    return files


@pytest.mark.parametrize(
    "output", ["r.txt", "r.md", "r.html", "r.svg", "r.json", "e.jsonl", "e.csv", "e.md", "e.html"]
)
def test_no_output_holds_active_text(run, hostile, tmp_path, output):
    command = ["report"] if output[0] == "r" else ["export", "--all"]
    assert run(*command, *hostile, "-o", tmp_path / output).status == 0
    text = (tmp_path / output).read_text(encoding="utf-8")
    assert not ACTIVE.search(text)
    if output.endswith("md"):
        text = MarkdownIt("gfm-like").render(text)
        assert "<a " not in text
    if output.endswith(("md", "html", "svg")):
        assert not re.search(r"<script|<img|<link|url\((?!#)|@import", text)
    if output.endswith("svg"):
        assert ElementTree.fromstring(text).tag.endswith("svg")
    else:
        assert "[red]a" in text


def test_markdown_tables_keep_their_columns(run, hostile, tmp_path):
    run("report", *hostile, "-o", tmp_path / "r.md")
    html = MarkdownIt("gfm-like").render((tmp_path / "r.md").read_text(encoding="utf-8"))
    assert re.search(r"<td>&lt;script&gt;\[b\][^<]*\|</td>", html)


def test_jsonl_keeps_the_text_exactly(run, hostile):
    row = run("export", *hostile, "--all").rows[0]
    assert (row["id"], row["ref"], row["review"]["note"]) == (
        HOSTILE,
        f"{HOSTILE} metformin",
        HOSTILE,
    )


def test_no_csv_cell_is_a_formula(run, hostile, tmp_path):
    run("export", *hostile, "--all", "-o", tmp_path / "e.csv")
    with (tmp_path / "e.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'+ no pain" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_messages_are_inert(run, tmp_path):
    result = run("score", tmp_path / "a\x1b[2J\nb", tmp_path / "c")
    assert result.err.count("\n") == 1
    assert not ACTIVE.search(result.err)


def test_a_crash_shows_no_transcript(run, clinic, monkeypatch):
    def crash(pairs):
        raise KeyError(pairs[0].ref)

    monkeypatch.setattr(batch, "suspicions", crash)
    result = run("report", *clinic)
    assert (result.status, "KeyError" in result.err, "metformin" in result.err) == (70, True, False)


def test_an_interrupted_output_leaves_the_old_file_and_no_draft(run, clinic, tmp_path, monkeypatch):
    def interrupted(*_):
        yield {"ref": "new"}
        raise KeyboardInterrupt

    monkeypatch.setattr(row_export, "export_records", interrupted)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/rows.jsonl").write_text("old")
    assert run("export", *clinic, "--all", "-o", tmp_path / "out/rows.jsonl").status == 130
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["old"]


def test_a_link_to_an_input_is_an_input(run, clinic, tmp_path):
    (tmp_path / "link.jsonl").symlink_to(clinic[0])
    assert "never overwritten" in run("export", *clinic, "-o", tmp_path / "link.jsonl").err


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "medwer_tui", "export", "--demo", "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    "runaway",
    [
        "7" * 6000,
        "one " * 5000,
        "<3 " * 30_000,
        "<3" * 30_000,
        "uh " * 30_000,
        "thank you " * 15_000,
    ],
    ids=["digits", "number words", "hearts", "joined hearts", "fillers", "loop"],
)
def test_a_runaway_decoder_harms_no_other_row(run, write_jsonl, tmp_path, runaway):
    ordinary = {"id": "a", "ref": "take five mg of warfarin", "hyp": "take 50 mg of warfarin"}
    (alone,) = run("export", write_jsonl("p.jsonl", [ordinary]), "--all").rows
    pairs = write_jsonl(
        "p.jsonl", [{"id": "b", "ref": "take one now", "hyp": f"take {runaway}"}, ordinary]
    )
    first, second = run("export", pairs, "--all").rows
    assert first["semantic"]["errors"] > 0
    assert {**second, "settings": None} == {**alone, "settings": None}
    assert run("report", pairs, "-o", tmp_path / "r.html").status == 0
    assert (tmp_path / "r.html").stat().st_size < 100_000
