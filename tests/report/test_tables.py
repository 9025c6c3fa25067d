import pytest

from medwer_engine import analyze_corpus
from medwer_engine.evaluation.scoring import evaluate
from medwer_engine.stats.slices import slices
from medwer_engine.stats.summary import summarize
from medwer_engine.support.resources import DATA
from medwer_tui.job import Job
from medwer_tui.view.breakdown_tables import slice_table
from medwer_tui.view.comparison_tables import gap_table, leaderboard

SAID, WRONG = "take two tablets of metformin", "take ten tablets of metformin"


def column(table, title):
    at = [head.title for head in table.columns].index(title)
    return [row.cells[at].text for row in table.rows]


@pytest.fixture(scope="module")
def three():
    """The first two are an error apart, and the last is far behind."""
    systems = {"vendor-model-a": 1, "vendor-model-b": 2, "vendor-model-c": 50}
    hyps = {name: [WRONG] * wrong + [SAID] * (60 - wrong) for name, wrong in systems.items()}
    return summarize(analyze_corpus([SAID] * 60, hyps))


def test_a_star_marks_all_that_cannot_be_told_from_the_best(three):
    table = leaderboard(three.systems, three.best)
    assert [cell.startswith("★") for cell in column(table, "WER")] == [True, True, False]
    assert "cpWER" not in [head.title for head in table.columns]


def test_a_squeezed_name_still_tells_its_system(three):
    cells = [row.cells[0] for row in leaderboard(three.systems, three.best).rows]
    assert [cell.fragment(8)[0] for cell in cells] == ["vendor…a", "vendor…b", "vendor…c"]


def test_the_rates_of_speakers_stand_beside_wer():
    visit = DATA / "demo/visit"
    paths = (str(visit / name) for name in ("refs.jsonl", "whisper-tiny", "whisper-base"))
    summary = summarize(evaluate(Job(tuple(paths)).read_all()[0]))
    expected = ["WER", "cpWER", "WDER"]
    assert [
        head.title for head in leaderboard(summary.systems, summary.best).columns[1:4]
    ] == expected
    assert column(gap_table(summary.comparisons, summary.resampling), "metric")[:3] == expected


def test_slices_say_what_differs_and_what_is_small():
    accents = {"north": (40, SAID), "south": (40, WRONG), "isle": (2, "")}
    rows = [(name, n, hyp) for name, (size, hyp) in accents.items() for n in range(size)]
    fields = [{"accent": name, "speaker_id": f"{name}{n // 2}"} for name, n, _ in rows]
    evaluation = analyze_corpus([SAID] * len(rows), [hyp for *_, hyp in rows], fields)
    table = slice_table("accent", slices(evaluation, "accent"), evaluation.names)
    assert column(table, "accent") == ["south", "north", "isle *"]
    assert column(table, "speakers") == ["20", "20", "1"]
    assert column(table, "empty") == ["0", "0", "2"]
    assert [cell[0] for cell in column(table, "serious/1k")[:2]] == ["↑", "↓"]
