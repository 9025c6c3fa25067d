import io

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from medwer_engine.support import word


def document(*blocks):
    made = Document()
    compatibility = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    body = parse_xml(f"<w:body {nsdecls('w')} {compatibility}>{''.join(blocks)}</w:body>")
    made.element.body[:0] = list(body)
    out = io.BytesIO()
    made.save(out)
    return out.getvalue()


def tag(name, *inner):
    return f"<w:{name}>{''.join(inner)}</w:{name}>"


def run(text, style=""):
    return tag("r", tag("rPr", style), f'<w:t xml:space="preserve">{text}</w:t>')


def line(text):
    return tag("p", run(text))


def row(*cells):
    return tag("tr", *(cell if cell.startswith("<") else tag("tc", line(cell)) for cell in cells))


def read(files, *blocks):
    return files.read({"r.docx": document(*blocks), "h.txt": "x"})


BOX = tag("txbxContent", line("No."))
HEADER = row("Speaker", "Time", "Text")


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (tag("del", run("15")) + tag("ins", run("50")), "Take 50"),
        (tag("ins", tag("del", run("not "))) + run("it"), "Take it"),
        (tag("moveFrom", run("left")) + tag("moveTo", run("right")), "Take right"),
        (tag("sdt", tag("sdtContent", tag("hyperlink", run("none")))), "Take none"),
        (tag("sdt", tag("sdtPr", "<w:showingPlcHdr/>"), tag("sdtContent", run("Click"))), "Take"),
        (run("no ", "<w:vanish/>") + run("more", '<w:vanish w:val="0"/>'), "Take more"),
        (run("1") + tag("r", "<w:br/>") + run("5"), "Take 1\n5"),
        (run("1") + tag("r", "<w:noBreakHyphen/>") + run("2"), "Take 1-2"),
        (tag("r", '<w:sym w:font="Symbol" w:char="F06D"/>') + run("g"), "Take µg"),
        (run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "Take µg"),
        (
            run("it") + tag("r", f"<mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"),
            "Take it\nNo.",
        ),
    ],
)
def test_a_paragraph_reads_as_shown_with_its_changes_accepted(files, content, text):
    assert read(files, tag("p", run("Take "), content)).refs == [text]


def test_paragraphs_and_tables_keep_their_order(files):
    joined = tag("p", tag("pPr", tag("rPr", "<w:del/>")), run("hypo"))
    deleted = tag("tr", tag("trPr", "<w:del/>"), tag("tc", line("Stop it")))
    blocks = joined, line("tension"), tag("tbl", row("No"), deleted), line("Left")
    assert read(files, *blocks).refs == ["hypotension\nNo\nLeft"]


def test_a_table_with_a_header_gives_turns(files):
    below = tag("tc", tag("tcPr", "<w:vMerge/>"), line(""))
    across = tag("tc", tag("tcPr", '<w:gridSpan w:val="3"/>'), line("Left arm."))
    rows = row("Ann:", "0:04 - 0:06", "5 mg?"), HEADER, row("Bo", "[01:00]", "No.")
    table = tag("tbl", HEADER, *rows, row(below, "1:02", "No."), row(across))
    corpus = read(files, line("Visit 3"), table)
    assert [turn[:4] for turn in corpus.turns[0]] == [
        ("5 mg?", "Ann", 4, 6),
        ("No.", "Bo", 60, None),
        ("No.", "Bo", 62, None),
        ("Left arm.", "Bo", None, None),
    ]
    assert "passed over 1 line outside" in str(corpus.notices[0])


def test_a_table_of_roles_needs_no_header(files):
    corpus = read(files, tag("tbl", row("Doctor", "Which side?"), row("Patient", "Left.")))
    assert [turn[:2] for turn in corpus.turns[0]] == [
        ("Which side?", "Doctor"),
        ("Left.", "Patient"),
    ]


@pytest.mark.parametrize("firsts", [["Ann Li", "Bo"] * 2, ["Take", "Never", "Left", "Stop"]])
def test_teams_cues_have_names_but_captions_have_none(files, firsts):
    cues = (f"0:0:{n}.0 --> 0:0:{n}.500\n{first}\n5 mg" for n, first in enumerate(firsts))
    corpus = read(files, *map(line, "\n".join(cues).split("\n")))
    if firsts[0] == "Take":
        assert all(first in corpus.refs[0] for first in firsts)
    else:
        assert corpus.turns[0][1][:4] == ("5 mg", "Bo", 1, 1.5)


def test_meets_notes_are_no_speech(files):
    texts = "📝 Notes", "They agreed on 50 mg.", "📖 Transcript", "Take 15 mg."
    assert read(files, *map(line, texts)).refs == ["Take 15 mg."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tag("p", run("secret", "<w:strike/>")), "struck-through"),
        (tag("p", tag("r", '<w:sym w:font="Wingdings" w:char="F0E0"/>')), "symbol font"),
        ("<w:altChunk/>", "embeds another file"),
        (tag("tbl", HEADER, row("A", "0:01", "Hi")) + line("No secret."), "outside its table"),
        (tag("tbl", row("ref", "hyp"), row("secret", "words")), "several texts"),
        (tag("tbl", row("1", "x", "secret"), row("2", "y", "words")), "without a header"),
    ],
)
def test_what_could_be_misread_is_refused(files, content, cause):
    message = files.refusal({"r.docx": document(content), "h.txt": "x"})
    assert cause in message
    assert "secret" not in message


def test_documents_in_a_folder_and_under_another_name(files):
    content = document(line("No."))
    inputs = {"r/a.docx": content, "r/~$a.docx": b"\0", "h/a.txt": content}
    assert files.rows(inputs, ["r", "h"], hyp_format="txt") == [("a", "No.", "No.")]


def test_a_damaged_or_large_document(files, monkeypatch):
    content = document(line("No."))
    assert "cut-off or damaged" in files.refusal({"r.docx": content[:-50], "h.txt": "x"})
    monkeypatch.setattr(word, "MAX_WORKBOOK_BYTES", len(content))
    assert "over the limit" in files.refusal({"r.docx": content, "h.txt": "x"})
