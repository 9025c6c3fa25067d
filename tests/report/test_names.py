import itertools

import pytest

from medwer_tui.view.widths import ShortIds, cell_len, short_names

VENDORS = (
    "google-gemini-2.5-flash",
    "google-gemini-2.5-pro",
    "deepgram",
    "हिंदी",
    "模型",
    "ckpt1000",
)
ENDINGS = ("", "-lite", "-preview-2026-03", "-preview-2026-09", "0", "A", "\x1b", "\u200b")
NAMES = [*map("".join, itertools.product(VENDORS, ENDINGS)), "#1", "2", "a" * 90, "a" * 91]


@pytest.mark.parametrize("width", range(2, 45, 3))
def test_names_fit_and_differ_at_any_width(width):
    short = short_names(NAMES, width)
    assert len(set(short)) == len(NAMES)
    assert max(map(cell_len, short)) <= width


def test_the_words_that_differ_stay():
    names = [*VENDORS[:3], "google-gemini-3-flash"]
    assert short_names(names, 30) == names
    assert short_names(names, 16) == [
        "google…2.5-flash",
        "google…2.5-pro",
        "deepgram",
        "google-gemini-3…",
    ]


def test_a_repeated_name_is_one_system():
    assert (
        short_names(["whisper-small", "whisper-tiny"] * 2, 11) == ["whisp…small", "whispe…tiny"] * 2
    )


@pytest.mark.parametrize(
    ("pattern", "width", "expected"),
    [
        ("day{}_consultation0{}_01{}", 11, "day1…04_019"),
        ("day{}_consultation0{}_01{}", 16, "day1_cons…04_019"),
        ("day{}_consultation0{}_01{}", 30, "day1_consultation04_019"),
        ("clinic/audio/2026/{}/visit{}/{}.wav", 11, "…1…4/9.wav"),
        ("{}f3a9c{}e77b0d{}", 6, "1…4e…9"),
    ],
)
def test_ids_keep_the_parts_in_which_they_differ(pattern, width, expected):
    ids = [pattern.format(*parts) for parts in itertools.product("12345", "456", "789")]
    shorten = ShortIds(ids)
    assert shorten(pattern.format(1, 4, 9), width) == expected
    assert len({shorten(name, width) for name in ids}) == len(ids)
