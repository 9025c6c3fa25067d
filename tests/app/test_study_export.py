"""The explorer's report has the study and its gates."""

import json
from pathlib import Path

from medwer_engine import Review, evaluate, read_corpus
from medwer_engine.evaluation.evaluation import Shortlist
from medwer_engine.stats.study import Study
from medwer_tui.app.export import _offers
from medwer_tui.app.scene import Scene
from medwer_tui.job import Job


async def test_the_report_has_the_study_and_its_gates(explore, clinic):
    async with explore(clinic, study=Study("Pilot"), fail_if=("critical>0",)) as user:
        await user.press("e", "4")
        await user.type("r.json")
        await user.press("enter")
    report = json.loads(Path("r.json").read_text())
    assert (report["study"]["title"], report["gates"][0]["passed"]) == ("Pilot", False)


def test_a_shortlist_takes_no_system_out_of_a_gate(clinic, tmp_path):
    review = Review(corpus := read_corpus(clinic))
    scene = Scene(review.over(Shortlist(evaluate(corpus), [1, 2])), review, None)
    offers = _offers(Job(tuple(clinic), fail_if=("critical>0",)), scene)
    next(offer for offer in offers if offer.stem == "report").write(tmp_path / "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    assert [system["name"] for system in report["systems"]] == ["beta", "gamma"]
    assert "alpha: critical" in report["gates"][0]["reason"]
