"""The study file, `init`, and the gates in each output. Model-written."""

import json
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from medwer_tui.cli.arguments import job_from, parse_arguments

SYSTEMS = """
[systems.nova]
path = "alpha.jsonl"
version = "3.10"
latency = 0.4

[systems."b 2"]
path = "beta.jsonl"
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")


@pytest.fixture
def study(clinic, tmp_path):
    def write(keys="", systems=SYSTEMS, references='references = "refs.jsonl"'):
        (tmp_path / "study.toml").write_text(f"{references}\n{keys}\n{systems}")
        return "../study.toml"

    return write


def report(run, *given):
    result = run("report", *given, "-o", "r.json")
    assert result.status in (0, 1), result.err
    return json.loads(Path("r.json").read_text())


def names(record):
    return [system["name"] for system in record["systems"]]


def test_a_study_gives_the_figures_of_its_paths(run, study, clinic):
    plain = report(run, *clinic[:3])
    record = report(run, study('title = "Pilot"\ndate = 2026-03-01\nfail-if = "critical>99"'))
    assert (plain["study"], plain["gates"]) == (None, [])
    assert names(record) == ["nova", "b 2"]
    assert [own["counts"] for own in record["systems"]] == [s["counts"] for s in plain["systems"]]
    assert (record["study"]["title"], record["study"]["date"]) == ("Pilot", "2026-03-01")
    assert record["study"]["systems"] == {"nova": {"version": "3.10", "latency": 0.4}, "b 2": {}}
    assert [(gate["expr"], gate["passed"]) for gate in record["gates"]] == [("critical>99", True)]


def test_every_command_takes_one(run, study, clinic):
    path = study('fail_if = ["critical>0"]\ntheme = "light"\nsample = 5')
    assert run(path).status == 1
    assert run("inspect", path).status == 0
    assert run("score", path, "--hyps", clinic[1]).out == run("score", *clinic[:2]).out
    assert run("export", path, "--keyterms").status == 0
    assert len(run("export", path, "--findings", "--blind").rows) == 5


def test_the_command_line_wins_even_with_a_default(study):
    path = study('missing = "skip"\nfail_if = ["worse"]\nhyp_format = "csv"\nmatch_cer = 0.2')
    typed = ["--missing", "error", "--fail-if", "wer>1", "--format", "jsonl"]
    job = job_from(parse_arguments(["report", path, *typed])[1])
    assert (job.reading.missing, job.reading.hyp_format) == ("error", "jsonl")
    assert (job.fail_if, job.settings.match_cer) == (("wer>1",), 0.2)


def test_a_version_does_not_pass_to_another_file(run, study, clinic):
    record = report(run, study(), "--hyps", clinic[3], clinic[2])
    assert (names(record), record["study"]["systems"]) == (["gamma", "b 2"], {"b 2": {}})


def test_the_reports_output_and_filter_stay_out_of_exports(run, study, tmp_path):
    path = study('output = "report.html"\nwhere = "speaker:doctor"')
    assert run("report", path).status == 0
    written = (tmp_path / "report.html").read_text()
    assert "speaker:doctor" in written
    assert run("export", path).rows == []
    assert len(run("export", path, "--all").rows) == 16
    assert "No gate was set" in run("report", path, "--brief").out
    assert (tmp_path / "report.html").read_text() == written


def test_the_study_is_never_overwritten(run, study):
    Path("link.txt").symlink_to(path := study())
    for output in (path, "link.txt"):
        assert "never overwritten" in run("report", path, "-o", output).err


@pytest.mark.parametrize(
    ("keys", "systems", "said"),
    [
        ('organization = "x"', SYSTEMS, "nearest is 'organisation'"),
        ('failif = "worse"', SYSTEMS, "nearest is 'fail_if'"),
        ("", SYSTEMS + 'fail_if = "worse"', "above the first system"),
        ('fail_if = "worse"\nfail-if = []', SYSTEMS, "twice"),
        ("fail_if = [1]", SYSTEMS, "fail_if must be text"),
        ('keep_markup = "false"', SYSTEMS, "true or false"),
        ("jobs = true", SYSTEMS, "jobs must be a number"),
        ("match_cer = 2", SYSTEMS, "from 0 to 1"),
        ('missing = "drop"', SYSTEMS, "one of error, skip, empty"),
        ('audio = ""', SYSTEMS, "must be a path"),
        ("title = ", SYSTEMS, "line 2"),
        ("", SYSTEMS + "version = 3.10", "version must be text"),
        ("", SYSTEMS + "cost = nan", "cost must be a number"),
        ("", SYSTEMS + "[systems.c]", "every system a path"),
        ('systems = ["a"]', "", "must be a table"),
        ('hyps = "alpha.jsonl"', "[systems.nova]", "no input has a system of that name"),
    ],
)
def test_refusals(run, study, keys, systems, said):
    result = run("report", study(keys, systems))
    assert result.status == 2
    assert "study.toml: " in result.err
    assert said in result.err


def test_without_references_the_systems_vote(run, study):
    path = study('leave_out = "nova"', SYSTEMS + '[systems.c]\npath = "gamma.jsonl"', "")
    assert report(run, path)["draft"]
    corpus, *_ = job_from(parse_arguments([path])[1]).read_all()
    assert corpus.draft.left_out == ["nova"]


def test_the_review_is_beside_it_and_a_sheet_must_say_whose_it_is(run, study, write_jsonl):
    path = study('reviewer = "Ann"')
    [row, *_] = run("export", path, "--findings").rows

    def take(verdict, *options):
        sheet = write_jsonl("sheet.jsonl", [row | {"verdict": verdict}])
        return run("import", path, "--sheet", sheet, *options)

    assert "as Ann" in take("significant").err
    assert Path("../study.review.sqlite").exists()
    assert "say whose sheet" in take("minor").err
    assert take("minor", "--reviewer", "Ann").status == 0


def test_init_keeps_options_and_odd_names(run, clinic):
    odd = Path('~a "b" \\c.d\x7f é.jsonl')
    odd.write_text(Path(clinic[1]).read_text())
    given = [clinic[0], odd, "../beta.jsonl", "--no-fold-numbers", "--match-cer", "0.1"]
    given += ["--fail-if", "wer>0.01", "--where", 'speaker:"doctor"']
    assert run("init", *given).status == 0
    record, plain = report(run, "study.toml"), report(run, *given)
    assert record.pop("study")["title"] is plain.pop("study") is None
    assert record == plain
    Path("study.toml").write_text("mine")
    assert run("init", *given).status == 2
    assert Path("study.toml").read_text() == "mine"


def test_init_of_a_draft_and_of_one_file_with_several_systems(run, clinic, write_jsonl):
    assert run("init", "--hyps", *clinic[1:], "-o", "../draft.toml").status == 0
    assert (
        tomllib.loads(Path("../draft.toml").read_text())["systems"]["beta"]["path"] == "beta.jsonl"
    )
    assert report(run, "../draft.toml")["draft"]
    rows = [{"id": "1", "system": name, "ref": "no pain", "hyp": "pain"} for name in "ab"]
    assert run("init", write_jsonl("pairs.jsonl", rows)).status == 0
    assert list(report(run, "study.toml")["study"]["systems"]) == ["a", "b"]
    with Path("study.toml").open("w") as file:
        file.write('references = "../refs.jsonl"\n[systems.x]\npath = "../two.jsonl"')
    two = [{"id": f"u{n}", "system": name, "text": "no"} for name in "ab" for n in range(1, 9)]
    write_jsonl("two.jsonl", two)
    assert "more systems than it names" in run("report", "study.toml").err


def test_init_keeps_a_begun_review_in_view(run, clinic, malayalam, write_jsonl):
    [row, *_] = run("export", *clinic, "--findings").rows
    run("import", *clinic, "--sheet", write_jsonl("s.jsonl", [row | {"verdict": "significant"}]))
    assert "already have a review" in run("init", *clinic).err
    reviews = [
        [system["review"] for system in report(run, *given)["systems"]]
        for given in (clinic, ["study.toml"], [*clinic, "--review", "none.sqlite"])
    ]
    assert reviews[0] == reviews[1] != reviews[2]
    run("init", *malayalam, "-o", "other.toml")
    assert "review" not in tomllib.loads(Path("other.toml").read_text())


def test_junit(run, study, clinic):
    path = study('title = "a<\\u0001\\uffff"\nfail_if = ["critical>0", "wer>0.9", "cp_wer>0.5"]')
    assert run("report", path, "-o", "r.xml").status == 1
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    failed = {case.get("name"): case.find("failure") is not None for case in suite}
    assert failed == {"critical>0": True, "wer>0.9": False, "cp_wer>0.5": True}
    assert run("report", *clinic, "-o", "none.xml").status == 2
    assert not Path("none.xml").exists()


def test_the_brief_has_gates_first_and_no_transcript(run, study):
    path = study('fail_if = ["wer>0.9", "new_critical>0"]')
    result = run("report", path, "--brief")
    assert result.status == 1
    assert result.out.index("FAILED") < result.out.index("Passed") < result.out.index("safest")
    assert not any(
        word in result.out.lower() for word in ("metformin", "knee", "puffs", "warfarin")
    )
    run("report", path, "--brief", "-o", "brief.md")
    assert Path("brief.md").read_text() == result.out
    assert run("report", path, "--brief", "-o", "brief.html").status == 2


def test_the_brief_gives_estimates_and_what_was_not_checked(run, study, write_jsonl, mixed):
    rows = run("export", path := study(), "--findings", "--blind", "--sample", 100).rows
    sheet = write_jsonl("s.jsonl", [row | {"verdict": "significant"} for row in rows])
    run("import", path, "--sheet", sheet)
    count = report(run, path)["systems"][0]["audit"]["significant"]["low"]
    assert f"| nova | {count} ({count} to {count}) |" in run("report", path, "--brief").out
    assert "6 rows not checked" in run("report", *mixed, "--brief").out


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "svg"])
def test_the_gates_come_before_the_answer(run, study, suffix):
    assert run("report", study('fail_if = "critical>0"'), "-o", f"r.{suffix}").status == 1
    text = Path(f"r.{suffix}").read_text()
    assert text.index("FAILED") < text.index("safest")


def test_a_hazard_log_of_a_study(run, study):
    assert run("export", study(), "--hazards").status == 2
    assert run("export", study(), "--hazards", "-o", "log.csv").status == 0
    assert "nova" in Path("log.csv").read_text()
