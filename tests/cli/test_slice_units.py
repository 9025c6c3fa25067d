"""Which fields divide the speech, and which rows count as independent. Model-written."""

import json


def test_people_who_share_a_doctor_are_one_unit(run, write_jsonl, tmp_path):
    rows = [
        {"id": n, "ref": "no pain", "hyp": "pain" if n % 2 else "no pain", "accent": "ab"[n % 2]}
        | {"user_ids": [f"doctor {n % 2}", f"patient {n}"]}
        for n in range(40)
    ]
    run("report", write_jsonl("pairs.jsonl", rows), "-o", tmp_path / "r.json")
    result = json.loads((tmp_path / "r.json").read_text())
    assert not any(part["systems"][0]["differs"] for part in result["slices"]["accent"])


def test_one_systems_own_field_divides_nobodys_speech(run, write_jsonl, tmp_path):
    def rows(**fields):
        own = [{name: n % size for name, size in fields.items()} for n in range(6)]
        return [{"id": n, "text": "no pain"} | own[n] for n in range(6)]

    given = [
        write_jsonl("refs.jsonl", rows()),
        write_jsonl("a.jsonl", rows(latency=2, beam=2, ward=2)),
        write_jsonl("b.jsonl", rows(beam=3, ward=2)),
    ]
    run("report", *given, "-o", tmp_path / "r.json")
    assert json.loads((tmp_path / "r.json").read_text())["slices"].keys() == {"ward"}
