"""What a report says, in the order that a safety officer needs it."""

from medwer_engine.evaluation.columns import Mask
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review import Review
from medwer_engine.stats.summary import Summary
from medwer_engine.support.wording import counted
from medwer_tui.report import body, front
from medwer_tui.report.detail import detail
from medwer_tui.report.examples import gravest
from medwer_tui.report.outline import Document, Section
from medwer_tui.report.subject import Subject

BRIEF, FULL = False, True
_ELSEWHERE = Section("not shown here", [], "report -o FILE.html has it: every system, in full.")


def report_document(
    evaluation: Evaluation, summary: Summary, review: Review, mask: Mask | None, has_detail: bool
) -> Document:
    subject = Subject(review.over(evaluation), summary, review, mask)
    examples = gravest(subject, front.EXAMPLES + body.EXAMPLES)
    names = evaluation.names
    tested = names[0] if len(names) == 1 else counted(len(names), "system")
    return Document(
        "Medical speech recognition: safety report",
        f"{tested} · {front.extent(subject)}",
        body.body(subject, examples[front.EXAMPLES :]),
        front.front_page(subject, examples[: front.EXAMPLES]),
        detail(subject) if has_detail else [_ELSEWHERE],
    )
