"""Text that was spoilt before it came."""

import pytest

from medwer_engine.errors import InputError
from medwer_engine.support.textfile import read_text


def test_letters_that_became_question_marks_are_refused(files):
    message = files.refusal({"p.csv": "id,ref,hyp\n1,take it,take it\n2,???? ?? ??? 5 mg,x\n"})
    assert "p.csv:3: save the original again as UTF-8" in message


def test_a_transcribers_question_marks_are_text(files):
    text = "I ??? took ??? it ??? what?? really???"
    assert files.read({"p.csv": f"id,ref,hyp\n1,{text},x\n"}).refs == [text]


def test_speech_in_the_id_column_stays_out_of_messages(files):
    tables = {"r.csv": "id,text\nMrs Patel has a rash,u1\n", "h.csv": "id,text\nu1,x\n"}
    message = files.refusal(tables)
    assert "looks like speech" in message
    assert "Patel" not in message


@pytest.mark.parametrize("text", ["I don’t take it", "50 µg", "50 μg", "café", "≥ 38", "दर्द है"])
def test_text_that_was_once_misread_is_refused(files, text):
    garbled = text.encode().decode("cp1252", "ignore")
    message = files.refusal({"p.csv": f"id,ref,hyp\n1,take it,take it\n2,{text},{garbled}\n"})
    assert "p.csv:3: save the original again as UTF-8" in message


def test_accented_letters_are_text(files):
    text = "NÃO, à l’âge de 2 ans, voilà «Â» ÎLE, Ó Briain, Žižek, CORAZÓN, naïve, Ångström"
    assert files.read({"p.jsonl": f'{{"ref": "{text}", "hyp": "x"}}'}).refs == [text]


@pytest.mark.parametrize("text", ["I don’t have pain", "I’m fine", "she said “no”", "a café spot"])
def test_mac_roman_is_refused_until_it_is_named(files, text):
    inputs = {"r": text, "h": text.encode("mac_roman")}
    assert "--encoding mac_roman" in files.refusal(inputs)
    assert files.read(inputs, encoding="mac_roman").systems[0].hyps == [text]


@pytest.mark.parametrize("start", ["Dr Dvořak\n".encode(), "No pain ".encode("utf-8-sig")])
def test_utf8_before_windows_1252_is_refused(files, start):
    assert "mixes encodings" in files.refusal({"r": start + "café".encode("cp1252")}, ["r", "r"])


def test_a_spoilt_list_is_refused(tmp_path):
    (tmp_path / "own.csv").write_bytes("aspirin,drug\nZorvéx,drug\n".encode("mac_roman"))
    with pytest.raises(InputError, match=r"own\.csv:2: save the original again as UTF-8"):
        read_text(tmp_path / "own.csv")
