import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from medwer_engine.errors import InputError
from medwer_engine.lexicon.user_list import read_user_list
from medwer_engine.protocol.terms import read_term_list
from medwer_engine.readers import table_rows
from medwer_engine.semantic.glm import read_glm
from medwer_engine.support import workbook


def book(**sheets):
    """A cell given as a tuple has a number format."""
    made = Workbook()
    made.remove(made.active)
    for title, rows in sheets.items():
        sheet = made.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(line, column, value[0] if isinstance(value, tuple) else value)
                if isinstance(value, tuple):
                    cell.number_format = value[1]
    out = io.BytesIO()
    made.save(out)
    return out.getvalue()


def edited(content, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(out, "w") as target:
        assert any(old in source.read(part) for part in source.namelist())
        for part in source.namelist():
            target.writestr(part, source.read(part).replace(old, new))
    return out.getvalue()


HEADER = ["id", "ref", "hyp"]


def test_a_sheet_as_people_lay_it_out(files):
    rows = [["Ward 3"], [], [None, *HEADER], [None, 1, "a,\nb", "c"], [], [None, 2, "d"]]
    content = book(about=[["Made in May"]], hidden=[HEADER, [9, "x", "y"]], data=rows)
    assert files.rows({"p.xlsx": content}) == [("1", "a,\nb", "c"), ("2", "d", "")]
    assert "passed over 2 sheets" in str(files.read({}, ["p.xlsx"]).notices[0])


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (5.0, "5"),
        (0.1 + 0.2, "0.3"),
        ((7, "000"), "007"),
        ((0.5, "0.00"), "0.50"),
        ((0.125, "0.0"), "0.125"),
        ((0.07, "0%"), "7%"),
        ((1500, "#,##0"), "1,500"),
        ((5, '0" mg"'), "5 mg"),
        ((datetime.time(14, 30), "h:mm AM/PM"), "2:30 PM"),
        (datetime.time(9, 30), "9:30"),
        ("a_x000D_\nb", "a\r\nb"),
    ],
)
def test_cells_are_read_as_shown(files, cell, text):
    assert files.read({"p.xlsx": book(s=[HEADER, [1, "a", cell]])}).systems[0].hyps == [text]


@pytest.mark.parametrize(
    ("cell", "held"),
    [(datetime.date(2024, 1, 2), "a date"), ("#NAME?", "error"), ("=B2", "never worked out")],
)
def test_a_text_that_the_spreadsheet_changed_is_refused(files, cell, held):
    message = files.refusal({"p.xlsx": book(s=[HEADER, [1, "a", cell]])})
    assert message.startswith("p.xlsx:2: format the cell in column C as text")
    assert held in message


def test_dates_in_fields_results_of_formulas_and_a_wrong_dimension(files):
    content = book(s=[[*HEADER, "day"], [1, "a", "=1+4", datetime.date(2024, 1, 2)]])
    content = edited(edited(content, b"</f><v></v>", b"</f><v>5</v>"), b"A1:D2", b"A1:A1")
    corpus = files.read({"p.xlsx": content})
    assert (corpus.systems[0].hyps, corpus.fields) == (["5"], [{"day": "2024-01-02"}])


def test_several_sheets_are_systems_or_parts(files):
    first = [HEADER, [1, "a", "x"], [2, "b", "x"]]
    corpus = files.read({"p.xlsx": book(aws=first, gcp=[HEADER, [2, "b", "z"], [1, "a", "y"]])})
    assert {s.name: s.hyps for s in corpus.systems} == {"aws": ["x", "x"], "gcp": ["y", "z"]}
    corpus = files.read({"p.xlsx": book(dev=first, test=[HEADER, [3, "c", "y"]])})
    assert [fields["sheet"] for fields in corpus.fields] == ["dev", "dev", "test"]
    unlike = book(r=[["id", "ref"], [1, "a"]], h=[["id", "hyp"], [1, "b"]])
    assert "different text columns" in files.refusal({"p.xlsx": unlike})


def test_a_blank_row_in_a_lone_column_keeps_its_place(files):
    inputs = {"r": "one\ntwo\nsix\n", "h.xlsx": book(s=[["text"], ["a"], [], ["c"]])}
    assert files.read(inputs).systems[0].hyps == ["a", "", "c"]


def test_a_damaged_workbook_and_another_archive(files):
    content = book(s=[HEADER])
    assert "cut-off or damaged" in files.refusal({"p.xlsx": content[:-50]})
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("word/document.xml", "")
    assert "not a Word document" in files.refusal({"p.docx": out.getvalue(), "h.txt": "x"})


@pytest.mark.parametrize("limit", ["MAX_WORKBOOK_BYTES", "MAX_CELLS"])
def test_limits(files, monkeypatch, limit):
    content = book(s=[HEADER, *[[None] * 99 + ["a" * 999]] * 300])
    assert len(content) < 20_000
    monkeypatch.setattr(workbook, limit, 20_000)
    assert "over the limit of 20,000" in files.refusal({"p.xlsx": content})


def test_the_users_lists(files):
    files.write(
        {
            "glm.xlsx": book(s=[["bd", "twice, daily"]]),
            "lexicon.xlsx": book(s=[["zorvex (drug)"], ["spells, blue"]]),
            "terms.xlsx": book(s=[["zorvex"], [], ["Blue Spells"]]),
            "two.xlsx": book(s=[["zorvex"]], notes=[["ask Ann"]]),
        }
    )
    assert read_glm("glm.xlsx") == [("bd", "twice, daily")]
    assert [entry.text for entry in read_user_list("lexicon.xlsx")] == ["zorvex", "spells, blue"]
    with pytest.raises(InputError, match=r"terms\.xlsx:3: 'Blue Spells'"):
        read_term_list("terms.xlsx", fold_numbers=True)
    with pytest.raises(InputError, match="keep the list alone"):
        read_user_list("two.xlsx")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.xlsx", book(s=[["Review"], ["Key", "Verdict"], ["k", "minor"]])),
        ("s.csv", "Review\nKey;Verdict\nk;minor\n"),
        ("s.tsv", "\nKey\tVerdict\nk\tminor\n"),
        ("s.jsonl", '\n\n{"key": "k", "Verdict": "minor"}\n'),
    ],
    ids=range(4),
)
def test_the_rows_of_any_table(files, name, content):
    files.write({name: content})
    rows = list(table_rows(name, ["key", "verdict"], []))
    assert rows == [(name, 3, {"key": "k", "verdict": "minor"})]
