"""Unspaced scripts count by character, and Arabic marks and digits are form. Model-written."""

import pytest

from medwer_engine.evaluation.analysis import analyze


def counts(ref, hyp, language):
    semantic = analyze(ref, hyp, {"language": language}).semantic
    return semantic.errors, semantic.ref_words


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "expected"),
    [
        ("zh", "我没有胸痛。", "我 没 有 胸 痛", (0, 5)),
        ("zh", "我没有胸痛。", "我有胸痛", (1, 5)),
        ("zh", "发热，5天", "发热,5天", (0, 4)),
        ("zh", "服用2.5mg，每天", "服用 ２．５ mg 每天", (0, 5)),
        ("zh", "做CT检查", "做MRI检查", (1, 4)),
        ("ja", "ガンです", "ｶﾞﾝ です", (0, 4)),
        ("ja", "ガンです", "カンです", (1, 4)),
        ("th", "ไม่มีไข้", "ไม่ มี\u200bไข้", (0, 5)),
        ("th", "ไม่มีไข้", "ไม้มีไข้", (1, 5)),
        ("th", "ทำ", "ท\u0e4dา", (0, 1)),
        ("km", "ឈឺទេ", "ឈឺ ទេ។", (0, 2)),
        ("my", "ဆေး၏", "ဆေး", (1, 2)),
        ("ko", "가슴이 아파요", "가슴이 아퍼요", (1, 2)),
        ("en", "I take 板蓝根 daily", "I take 板 蓝 跟 daily", (1, 6)),
    ],
)
def test_characters_are_counted(language, ref, hyp, expected):
    assert counts(ref, hyp, language) == expected


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        *(("2.5", other) for other in ("25", "2 5", "2、5", "2。5", "2,5")),
        *[("5", ".5"), ("5", "-5"), ("5", "－5"), ("5", "＜5"), ("5-10", "510"), ("5％", "5")],
        *[("二・五", "二五"), ("二.五", "二五"), ("5mg", "5g"), ("1，5", "15")],
    ],
)
def test_a_changed_number_among_characters_is_an_error(ref, hyp):
    assert counts(f"剂量{ref}毫克", f"剂量{hyp}毫克", "zh")[0] > 0


@pytest.mark.parametrize(("hyp", "edits"), [("我没有头痛", 1), ("我有胸痛", 1), ("", 5)])
def test_weighted_cer_counts_no_spaces_between_characters(hyp, edits):
    semantic = analyze("我没有胸痛。", hyp, {"language": "zh"}).semantic
    assert (semantic.char_edits, semantic.ref_chars) == (edits, 5)


def test_spans_are_the_characters():
    text = "服用 2.5mg，（每天）"
    spans = analyze(text, text, {"language": "zh"}).semantic.ref.spans
    assert [text[start:end] for start, end in spans] == ["服", "用", "2.5", "mg", "每", "天"]


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        *[("أَلَمٌ", "ألم"), ("الصـــدر", "الصدر"), ("هٰذا", "هذا"), ("حبّة", "حبة"), ("٥٪", "5%")],
        ("حبّة", "حَبَّة"),
        *[("٥٠٠", "500"), ("۵۰۰", "500"), ("٢٫٥", "2.5"), ("١٬٠٠٠", "1,000"), ("١٬٠٠٠", "1000")],
    ],
)
def test_arabic_form_is_free(ref, hyp):
    assert counts(f"خذ {ref} الآن", f"خذ {hyp} الآن", "ar") == (0, 3)


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        *[("٥٠", "500"), ("٢٫٥", "25"), ("٢٬٥", "25"), ("٢٫٥٠٠", "٢٬٥٠٠"), ("٢٫٥٠٠", "2500")],
        *[("٥ـ١٠", "510"), ("٫٥", "5"), ("٥٪", "5"), ("1,000", "1000"), ("۶", "٤")],
        *[("سأل", "سال"), ("سا\u064e\u0654ل", "سال"), ("على", "علي"), ("حَبَّة", "حَبَّه")],
        *[("آلام", "الام"), ("لَمْ", "لِمَ")],
    ],
)
def test_arabic_letters_and_values_count(ref, hyp):
    assert counts(f"خذ {ref} الآن", f"خذ {hyp} الآن", "ar")[0] > 0
