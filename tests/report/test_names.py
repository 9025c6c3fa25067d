import itertools

import pytest

from medwer_tui.view.cells import cell_len
from medwer_tui.view.names import short_names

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
