import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from medwer_engine.errors import InputError
from medwer_engine.support import textfile
from medwer_engine.support.textfile import read_text


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "f").write_bytes(content)
        return read_text(tmp_path / "f")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "",
        "é",
        "µg",
        "°" * 5000,
        "दिल",
        "½ ± ≥ → ×",
        "\x1b[31mé\x1b[0m\x07" * 200,
        "\x1b\x01\x02\x9b\u202e",
        "# coding: cp1252\ncafé",
        "a\n" * 100_000 + "naïve",
    ],
    ids=range(10),
)
def test_valid_utf8_is_read_as_utf8(read, text):
    assert read(text.encode()) == text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff?âàÂÃÄÅÎïÕÓŽ")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_unicode_text_comes_back(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    ["don’t", "the patient’s fever is 38.5°C", "5–10 µg", "a\n" * 100_000 + "“no pain” she said"],
    ids=range(4),
)
def test_windows_1252_is_read_and_named(files, text):
    corpus = files.read({"r": text.encode("cp1252"), "h": text})
    assert corpus.refs == text.split("\n")
    assert list(map(str, corpus.notices)) == [
        "r: read as Windows-1252; if that is wrong, set --encoding."
    ]


@pytest.mark.parametrize("given", [None, "cp1252", "utf-8"])
@pytest.mark.parametrize("gap", [0, 100_000])
@pytest.mark.parametrize("order", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_mixed_encodings_are_refused(files, order, gap, given):
    content = (b"a\n" * gap).join("I don’t take it\n".encode(name) for name in order)
    assert "mixes encodings" in files.refusal({"r": content}, ["r", "r"], encoding=given)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("боль", "CP1251"),
        ("5–10 d’état", "mac_roman"),
        ("दर्द", "utf-16-le"),
        ("痛み", "iso2022_jp"),
    ],
)
def test_the_given_encoding_is_for_files_that_are_not_utf8(files, text, encoding):
    corpus = files.read({"r": text + "\n", "h": (text + "\n").encode(encoding)}, encoding=encoding)
    assert corpus.refs == corpus.systems[0].hyps == [text]
    assert [str(notice)[:10] for notice in corpus.notices] == ["h: read as"]


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_an_unknown_encoding(files, name):
    assert "give --encoding a name" in files.refusal({"r": "a", "h": "a"}, encoding=name)


def test_long_big_endian_utf16_whose_letters_hold_a_line_feed_byte(read):
    text = "ऊपर\n" * 50_000
    assert read(("\ufeff" + text).encode("utf-16-be")) == text


def test_line_ends_become_line_feeds_and_nothing_else_does(read):
    assert read("a\r\nb\rc\r\r\nd\u2028e\x0cf\n".encode()) == "a\nb\nc\nd\u2028e\x0cf\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"RIFF\0\0\0\0WAVE", ":1: not a text file"),
        (bytes(range(256)), "not a text file"),
        ("one\ntwo".encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        ("दर्द\nबुखार\nदर्द".encode()[:-1], ":3: not a text file"),
        (gzip.compress(b"words " * 100)[:-12], "gzip data is cut off"),
        (b"\x1f\x8bsecret words", "gzip data is damaged"),
    ],
    ids=range(6),
)
def test_what_is_not_text_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("limit", "content", "unit"),
    [
        ("MAX_FILE_BYTES", b"some words\n", "bytes for a file"),
        ("MAX_LINE_BYTES", b"word", "characters for a line"),
        ("MAX_LINES", b"\n", "lines for a file"),
    ],
)
def test_limits_apply_after_decompression(read, monkeypatch, limit, content, unit):
    monkeypatch.setattr(textfile, limit, 100_000)
    with pytest.raises(InputError, match=f"over the limit of 100,000 {unit}"):
        read(gzip.compress(content * 200_000))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        read_text(tmp_path / "absent")
