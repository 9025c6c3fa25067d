from hypothesis import given
from hypothesis import strategies as st

from medwer_engine import analyze
from medwer_tui.app.widgets.row_table import sort_texts
from medwer_tui.view.diff import Diff, Layout, flowed
from medwer_tui.view.widths import cell_len

WORDS = [
    "no",
    "pain,",
    "um",
    "500mg",
    "five",
    "hundred",
    "(left)",
    "x-ray",
    "[noise]",
    "दिल",
    "की",
    "I've",
    "insulin glargine",
    "warfarin.",
    "--",
]
texts = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@given(
    texts,
    st.lists(texts, min_size=1, max_size=2),
    st.integers(20, 90),
    st.booleans(),
    st.booleans(),
)
def test_every_line_is_as_wide_as_the_others(ref, hyps, width, stacked, protocol):
    diff = Diff([analyze(ref, hyp) for hyp in hyps], ["a", "b"][: len(hyps)], protocol)
    layout = Layout(diff, diff.folded(), width, stacked)
    widths = {sum(cell_len(text) for text, _ in layout.line(y)) for y in range(len(layout))}
    assert widths - {0} <= {width} or widths == {width - 1}


@given(texts, texts)
def test_both_sides_show_every_letter_as_written(ref, hyp):
    diff = Diff([analyze(ref, hyp)], ["a"])
    for side, text in enumerate((ref, hyp)):
        shown = "".join(piece for piece, _ in flowed(diff, [range(len(diff.columns))], side))
        assert [*filter(str.isalnum, shown)] == [*filter(str.isalnum, text)]


def test_a_phrase_is_one_highlight_on_one_line():
    diff = Diff([analyze("he was put on insulin glargine", "he was put on it")], ["a"])
    layout = Layout(diff, diff.folded(), 50, stacked=False)
    roles = [role for _, role in layout.line(1)[:3]]
    assert "insulin glargine⟧" in "".join(text for text, _ in layout.line(1))
    assert len(set(roles)) == 1


def test_text_sorts_naturally_with_blanks_last_and_ties_in_place():
    texts = ["b10", "", "B9", "a", "b9"]
    assert sort_texts(texts, len(texts), descending=False).tolist() == [3, 2, 4, 0, 1]
    assert sort_texts(texts, len(texts), descending=True).tolist() == [0, 2, 4, 3, 1]
    assert sort_texts([], 0, descending=True).tolist() == []
