"""Judging the sample, and importing a sheet, in the explorer."""

from medwer_engine.review.sample import Sample


async def test_the_findings_tab_serves_the_sample_in_its_order(explore, clinic):
    async with explore(clinic[:2], where="is:sample") as user:
        await user.press("3")
        scene = user.app.screen.scene
        places = Sample(scene.standing).findings(0)
        first, second, *_ = sorted(places, key=places.get)
        await user.press("v", "5", "v", "3")
        assert scene.scores.verdicts[[first, second]].tolist() == [5, 3]


async def test_a_sheet_is_imported_under_its_reviewers_name(explore, clinic, tmp_path):
    async with explore(clinic[:2]) as user:
        standing = user.app.screen.scene.standing
        (tmp_path / "s.csv").write_text(f"key,verdict\n{standing.key(0, 0, 0)},minor\n")
        await user.press("I", *"t.csv", "enter", *"Ann", "enter")
        assert "t.csv" in user.screen
        await user.press("ctrl+u", *"s.csv", "enter", *"Ann", "enter")
        assert "Imported 1 verdict and 0 notes as Ann" in user.told
        assert standing.mark(0, 0).on(0).verdicts == {"Ann": "minor"}
