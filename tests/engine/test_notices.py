from medwer_engine.support.notices import Bearing, Notice, fold_alike


def notices(texts, bearing=Bearing.READING):
    return [Notice(text, bearing, f"file{number}") for number, text in enumerate(texts)]


def test_names_and_counts_do_not_tell_notices_apart():
    texts = [
        "left 1 file: 'a'.",
        "left 2 files: 'a', \"b's\".",
        "left 1,200 files: 'c' and 9 more.",
    ]
    [folded] = fold_alike(notices(texts))
    assert str(folded).startswith("file0: left 1 file: 'a'. Likewise in 2 other places")
    assert fold_alike(notices(texts), keep_particulars=True) == notices(texts)


def test_another_meaning_is_not_folded_away():
    given = notices([*["read as UTF-16."] * 3, "read as UTF-32."])
    folded = [notice.text for notice in fold_alike(given)]
    assert folded == ["read as UTF-16. The same in 2 other places.", "read as UTF-32."]


def test_notices_that_bear_on_a_figure_all_stay():
    given = notices(["rows are paired in order."] * 5, Bearing.MISLEADING)
    assert fold_alike(given) == given
