import io
import zipfile

import openpyxl
import pytest

from medwer_engine import analyze_corpus
from medwer_engine.records.findings import BLIND_KEYS
from medwer_tui.report.workbook import Sheet, write_sheet, write_workbook


def workbook(text):
    """A blind sheet whose one row has the text both as what was said and as its note."""
    record = dict.fromkeys(BLIND_KEYS, "") | {"ref_context": text, "note": text, "start": None}
    write_workbook([record], True, analyze_corpus(["a"], ["a"]), stream := io.BytesIO())
    return stream


def said_and_note(text, rich_text=False):
    sheet = openpyxl.load_workbook(workbook(text), rich_text=rich_text).active
    return sheet["D4"], sheet["G4"]


@pytest.mark.parametrize(
    "text",
    [
        "=1+1 ⟦left⟧",
        "{=A1}",
        "https://example.invalid/ ⟦x⟧",
        "007",
        "⟦all of it⟧",
        "⟦first⟧ words",
        " last\n⟦words⟧",
        "<r>a & b</r>",
        "<b> & ⟦<i>⟧ ",
        "_x0041_ ⟦_x0042_⟧",
    ],
)
def test_text_stays_text(text):
    for cell in said_and_note(text):
        assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_the_marked_words_are_red():
    before, words, after = said_and_note("my ⟦left⟧ knee", rich_text=True)[0].value
    assert (str(before), words.text, str(after)) == ("my ", "⟦left⟧", " knee")
    assert words.font.color.rgb == said_and_note("⟦left⟧")[0].font.color.rgb == "FFC4182F"


def test_control_characters_leave_no_escape_to_be_seen():
    text = "a\r\nb\x07 ⟦c\uffff⟧"
    assert [cell.value for cell in said_and_note(text)] == ["a\nb␇ ⟦c\ufffd⟧"] * 2
    assert b"_x0" not in zipfile.ZipFile(workbook(text)).read("xl/sharedStrings.xml")


@pytest.mark.parametrize(("letter", "kept"), [("a", 31_995), ("😀", 15_997)])
def test_a_text_too_long_for_a_cell_shows_its_cut(letter, kept):
    for cell in said_and_note(f"my ⟦{letter * 40_000}⟧ knee"):
        assert cell.value == f"my ⟦{letter * kept}…"


def test_each_row_has_its_own_suggestions_and_allows_typing():
    suggestions = [["=1+1", 'a, "b"', "x" * 300], ["007"]]
    layout = Sheet("Places", ["Listen."], ("key", "words"), ("words",), suggested="words")
    records = [{"key": "k", "words": "", "suggestions": own} for own in suggestions]
    write_sheet(layout, records, stream := io.BytesIO())
    sheet = openpyxl.load_workbook(stream).active
    [rule] = sheet.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1, bool(rule.showErrorMessage)) == (
        "B3:B4",
        "$C3:$E3",
        False,
    )
    assert [[c.value for c in row if c.data_type == "s"] for row in sheet["C3:E4"]] == suggestions
    assert (sheet.column_dimensions["C"].hidden, sheet.auto_filter.ref) == (True, "A2:E4")
