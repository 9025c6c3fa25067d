"""Words that look like a stream's or a document's structure are scored, or the run stops."""

import io

import docx
import pytest

from medwer_engine import analyze


@pytest.mark.parametrize("key", ["id", "audio_filepath"])
def test_a_table_with_a_column_called_is_final_is_no_stream(files, key):
    texts = ["take 50 mg", "no pain", "see you in the spring"]
    refs = [{key: f"u{n}.wav", "text": text} for n, text in enumerate(texts)]
    hyps = [row | {"is_final": n > 0} for n, row in enumerate(refs)]
    assert files.read({"r.jsonl": refs, "h.jsonl": hyps}).systems[0].hyps == texts


def test_a_partial_result_that_nothing_replaces_is_kept(files):
    heard = [("take war", 0, False), ("take warfarin", 0, True), ("50 mg", 2, False)]
    heard += [("see you", 10, True), ("next", 12, False), ("next week", 12, True)]
    stream = [
        {"text": text, "start": at, "end": at + 2, "is_final": is_final}
        for text, at, is_final in heard
    ]
    corpus = files.read({"r.txt": "x", "h.jsonl": stream})
    assert corpus.systems[0].hyps == ["take warfarin 50 mg see you next week"]
    assert any("no final one replaces" in notice.text for notice in corpus.notices)


def saved(document):
    document.save(content := io.BytesIO())
    return {"r.docx": content.getvalue(), "h.txt": "x"}


def table_of(*rows):
    document = docx.Document()
    table = document.add_table(len(rows), len(rows[0]))
    for cells, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(cells.cells, texts, strict=True):
            cell.text = text
    return saved(document)


def test_a_word_tables_other_column_is_refused_unless_it_numbers_the_rows(files):
    assert "column 3" in files.refusal(
        table_of(["Speaker", "Text", "Dose"], ["Doctor", "Take it", "5 mg"])
    )
    assert files.read(table_of(["No", "Speaker", "Text"], ["1.", "Doctor", "Take it"])).refs == [
        "Take it"
    ]


def test_a_superscript_is_no_further_digit(files):
    document = docx.Document()
    document.add_paragraph("count 10").add_run("5").font.superscript = True
    assert files.read(saved(document)).refs == ["count 10⁵"]


def test_a_redaction_hides_no_order():
    assert analyze("Hello John stop warfarin.", "Hello [PERSON_NAME] warfarin.").findings


@pytest.mark.parametrize("paths", [["r/a.txt", "h/a.json"], ["r", "h"]])
@pytest.mark.parametrize("layout", ['{"segments": [\nA,\nB\n]}', '{"segments": [A\n,B]}'])
def test_a_document_with_a_segment_on_each_line_is_no_jsonl(files, layout, paths):
    text = layout.replace("A", '{"start": 0, "text": "Any pain?"}')
    text = text.replace("B", '{"start": 2, "text": "No."}')
    corpus = files.read({"r/a.txt": "x", "h/a.json": text}, paths)
    assert corpus.systems[0].hyps == ["Any pain? No."]


def test_a_folder_of_tables_of_utterances_is_not_run_together(files):
    rows = [{"id": "a1", "text": "take 5 mg"}, {"id": "a2", "text": "no pain"}]
    inputs = {"r/test.jsonl": rows, "h/test.jsonl": rows[:1]}
    assert "name this file itself" in files.refusal(inputs, ["r", "h"])
