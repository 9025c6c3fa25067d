import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from medwer_engine import read_corpus
from medwer_engine.evaluation.evaluation import Shortlist
from medwer_engine.evaluation.scoring import evaluate
from medwer_engine.findings import KINDS
from medwer_engine.language.tables import LANGUAGE_DATA
from medwer_engine.review import Review
from medwer_engine.support.resources import DATA
from medwer_tui.cli import main
from medwer_tui.report.data import by_input, input_files
from medwer_tui.report.excerpts import KIND_NAMES
from medwer_tui.report.outputs import summarize_where, write_report
from medwer_tui.report.study_facts import language_name

SAID, WRONG = "take two tablets of metformin", "take ten tablets of metformin"


def first_page(text):
    return " ".join(text.partition("The figures")[0].split())


def systems_with(write_jsonl, **wrong):
    hyps = {"refs": 0, **wrong}
    return [
        write_jsonl(f"{name}.jsonl", [{"id": n, "text": [SAID, WRONG][n < k]} for n in range(60)])
        for name, k in hyps.items()
    ]


@pytest.mark.parametrize("suffix", ["txt", "md", "html"])
def test_it_names_the_files_by_hash_and_never_by_path(written, clinic, tmp_path, suffix):
    Path(clinic[1]).write_text(Path(clinic[1]).read_text(), encoding="utf-16")
    text = written(f"r.{suffix}", "report", *clinic)
    for path in map(Path, clinic):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        assert digest[:12] not in first_page(text)
        assert re.search(f"{path.name}.*{digest}", text)
    assert "alpha.jsonl: read as UTF-16" in text
    assert tmp_path.name not in text


def test_a_folder_has_the_hash_of_its_files_hashes(written):
    folders = [DATA / "demo/visit" / name for name in ("whisper-base", "whisper-tiny")]
    hashes = (hashlib.sha256(path.read_bytes()) for path in folders[1].iterdir())
    listing = "".join(sorted(f"{digest.hexdigest()}\n" for digest in hashes))
    corpus = read_corpus(folders)
    whole = "3 files in whisper-tiny/", hashlib.sha256(listing.encode()).hexdigest()
    assert by_input(input_files(corpus), corpus)[1] == whole
    page = first_page(written("r.md", "report", "--demo", "visit"))
    assert "3 recordings (84 turns), 881 words, in English." in page
    assert re.search(r"(doctor|patient) at \d:\d\d\)", page)


def test_it_has_no_acronym(written, mixed):
    page = first_page(written("r.txt", "report", *mixed))
    assert re.findall(r"\w*[A-Z]{2}\w*", page) == []
    assert "Signature" in page


def test_a_winner_is_not_called_safe(written, write_jsonl):
    page = first_page(written("r.txt", "report", *systems_with(write_jsonl, poor=50, fair=2)))
    assert "fair is the safest on this evidence" in page
    assert "not the same as safe. For fair the rules raised 2 serious errors in 300 words" in page
    assert re.search(r"fair ★ 6.67 .* poor 166.67", page)


@pytest.mark.parametrize(
    ("gate", "failed"),
    [
        ("wer>0", {"fair", "poor", "un fair"}),
        ("wer>0.05", {"poor", "un fair"}),
        ("new_critical>0", {"poor"}),
        ("worse", {"poor"}),
        ("wer>0.9", set()),
    ],
)
def test_a_star_is_not_taken_for_a_pass(write_jsonl, capsys, gate, failed):
    paths = systems_with(write_jsonl, **{"un fair": 30, "fair": 2, "poor": 55})
    assert main(["report", *map(str, paths), "--jobs", "1", "--fail-if", gate]) == bool(failed)
    text = capsys.readouterr().out
    assert set(re.findall(r"^(.*?)  +FAILED  ", text, re.MULTILINE)) == failed
    page = first_page(text)
    assert ("fair FAILED ★" in page) == ("But it FAILED" in page) == ("fair" in failed)
    assert ("A star is not a pass" in page) == bool(failed)


def test_a_system_that_gives_no_text_is_marked_as_failed(write_jsonl, capsys):
    empty = write_jsonl("mute.jsonl", [{"id": n, "text": SAID if n > 1 else ""} for n in range(60)])
    main(["report", *map(str, [*systems_with(write_jsonl, a=0), empty]), "--fail-if", "worse"])
    assert re.findall(r"^(.*?)  +FAILED  ", capsys.readouterr().out, re.MULTILINE) == ["mute"]


def test_a_tie_says_what_more_is_needed(written, write_jsonl):
    page = first_page(written("r.txt", "report", *systems_with(write_jsonl, a=4, b=2)))
    assert re.search("cannot tell which of b and a is safest. To tell .* would take more", page)


def test_no_error_is_no_all_clear(written, write_jsonl):
    page = first_page(written("r.txt", "report", *systems_with(write_jsonl, a=0)))
    assert "That is no all-clear: on more speech it could make" in page


def test_verdicts_choose_the_examples(written, write_jsonl):
    pairs = [("take metformin", "take melatonin"), (SAID, WRONG), ("I have asthma", "I have")]
    path = write_jsonl("p.jsonl", [{"ref": ref, "hyp": hyp} for ref, hyp in pairs])

    def examples():
        return re.findall(r"(?:Critical|Major), ([a-z ]+):", written("r.txt", "report", path))

    assert examples()[:3] == ["drug", "dose or number", "clinical term"]
    review = Review(read_corpus([path]))
    review.judge(0, 0, "no_impact")
    review.judge(0, 2, "significant")
    assert examples()[:2] == ["clinical term", "dose or number"]


def test_it_says_that_a_shortlist_was_chosen_afterwards(clinic, tmp_path):
    corpus, path = read_corpus(clinic), tmp_path / "r.md"
    whole = evaluate(corpus)
    review, short = Review(corpus), Shortlist(whole, (0, 1))
    summary, mask = summarize_where(short, review, "", None)
    write_report(path, short, summary, review, mask)
    page = first_page(path.read_text(encoding="utf-8"))
    assert ("2 systems were shortlisted from 3" in page, "refs.jsonl" in page) == (True, True)


def test_every_kind_and_language_has_a_plain_name():
    assert set(KIND_NAMES) == set(KINDS)
    codes = [path.parent.name for path in LANGUAGE_DATA.glob("*/words.txt")]
    assert len(codes) > 1
    assert [code for code in codes if language_name(code) == code] == []


@pytest.fixture
def crowded(write_jsonl, request):
    """Long names, many fields, verdicts, a filter and rows that are not checked."""
    demo = DATA / "demo/english"
    refs, hyps = (
        list(map(json.loads, (demo / name).read_text(encoding="utf-8").splitlines()))[:36]
        for name in ("refs.jsonl", "whisper-tiny.jsonl")
    )
    for n, row in enumerate(refs):
        row |= {"accent": f"accent of region {n % 7}", "ward": f"ward {n % 5}"}
        row["id"] = hyps[n]["id"] = f"{'recording-' * 5}{n}"
        row |= {"language": "es"} if n % 20 == 0 else {}
    paths = [write_jsonl("the-references-as-corrected-by-the-clinic.jsonl", refs)]
    for n in range(request.param):
        own = [hyps[at] if (at + n) % 4 else refs[at] for at in range(len(refs))]
        rows = [{"id": row["id"], "text": row["text"]} for row in own]
        paths.append(write_jsonl(f"a-vendor-{n}-medical-streaming-preview-2026-09.jsonl", rows))
    for reviewer in ("Ann", "Bob"):
        review = Review(read_corpus(paths), None, reviewer)
        for row in (2, 26, 30):
            review.judge(0, row, "significant")
            review.annotate(0, row, "A long note. " * 30)
    return [*paths, "--where", "ward:ward"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("crowded", [4, 42], indirect=True)
def test_it_prints_as_one_page_and_at_most_five_more(written, crowded, tmp_path):
    page, pdf = tmp_path / "r.html", tmp_path / "r.pdf"
    written(page.name, "report", *crowded)
    options = "--headless", "--no-sandbox", "--no-pdf-header-footer", f"--print-to-pdf={pdf}"
    subprocess.run(["chromium", *options, page], capture_output=True, check=True)
    pages = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split("\f")[:-1]
    assert ("Verdict: significant" in pages[0], "Signature" in pages[0]) == (True, True)
    assert len(pages) <= 6


def test_a_file_that_changed_after_it_was_read_gets_no_hash(clinic):
    corpus = read_corpus(clinic[:2])
    Path(clinic[1]).write_text("edited")
    refs, hyps = input_files(corpus)
    assert (len(refs.sha256), hyps[:2]) == (64, ("alpha.jsonl (changed since it was read)", None))


def test_a_number_that_is_nearly_right_follows_the_other_critical_errors(written, write_jsonl):
    pairs = [
        ("your heart rate is 66 to 74", "your heart rate is 66 to 72"),
        ("take metformin", "take melatonin"),
        ("start hydroxyzine", "start hydralazine"),
        ("it is the left knee", "it is the right knee"),
    ]
    path = write_jsonl("p.jsonl", [{"ref": ref, "hyp": hyp} for ref, hyp in pairs])
    kinds = re.findall(r"Critical, ([a-z ]+):", written("r.txt", "report", path))
    assert kinds[:4] == ["drug", "left or right", "drug", "dose or number"]


def test_notices_come_in_the_order_of_their_bearing(tmp_path):
    hyps, refs = tmp_path / "a.csv", tmp_path / "refs.csv"
    hyps.write_text("A title\nid,text\n1,Doctor: take two tablets\n")
    refs.write_text("id,text\n1,take ten tablets\n")
    run = evaluate(corpus := read_corpus([hyps, refs]))
    review = Review(corpus)
    summary, mask = summarize_where(run, review, "", None)
    order, markup, title = summary.settings["notices"]
    assert ("is scored as a system" in order, "markup" in markup, "header" in title) == (True,) * 3
    write_report(tmp_path / "r.md", run, summary, review, mask)
    page = first_page((tmp_path / "r.md").read_text(encoding="utf-8"))
    assert ("is scored as a system" in page, "markup" in page) == (True, False)


def test_it_names_the_options_that_can_take_errors_away(written, clinic, tmp_path):
    (glm := tmp_path / "own.glm").write_text("tummy\tstomach\n")
    (lexicon := tmp_path / "own.txt").write_text("zorvasta, drug\n")
    options = "--match-cer", "0.25", "--glm", glm, "--lexicon", lexicon
    plain, page = (first_page(written("r.txt", "report", *clinic, *own)) for own in ((), options))
    for words in ("up to 25% of their letters", "counts as no error: 1", "added or removed: 1"):
        assert (words in page, words in plain) == (True, False)


def test_a_notice_names_a_folder_without_its_path(written, tmp_path):
    for name in ("refs/a.txt", "refs/b.txt", "vendor/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Take two tablets.")
    folders = f"{tmp_path}/refs/", f"{tmp_path}/vendor/"
    text = " ".join(written("r.txt", "report", *folders, "--missing", "skip").split())
    assert ("no hypothesis in vendor: 'b'" in text, tmp_path.name in text) == (True, False)
