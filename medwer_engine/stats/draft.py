"""How far the draft behind some figures is settled."""

from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review.places import Places, Progress
from medwer_engine.review.state import Standing
from medwer_engine.support.wording import counted


def draft_progress(evaluation: Evaluation) -> Progress | None:
    """Over all rows, or None with real references. A place is settled only once it is rescored."""
    if not evaluation.corpus.draft:
        return None
    standing = Standing.without_review(evaluation)
    standing.corrections = {row: list(made) for row, made in evaluation.corpus.corrections.items()}
    return Places(standing).progress()


def left_to_settle(progress: Progress) -> str:
    """How many places are left, and how to settle them."""
    return (
        f"Still to settle by ear: {progress.left:,} of {counted(progress.places, 'place')}. "
        "Use the explorer, or export --places and then import --sheet."
    )


def left_to_judge(progress: Progress) -> str:
    """Why no gate can pass yet, if that is so. An unclear place may hide any system's error."""
    if progress.left:
        return left_to_settle(progress)
    unclear = counted(progress.unclear, "place")
    return f"The listener could not tell at {unclear}." if progress.unclear else ""
