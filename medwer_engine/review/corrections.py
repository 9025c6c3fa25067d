"""Makes a reviewer's correction to a reference."""

from collections import Counter
from collections.abc import Iterable, Sequence

from medwer_engine.evaluation.analysis import PairAnalysis
from medwer_engine.evaluation.consensus import heard_at
from medwer_engine.evaluation.evaluation import Evaluation
from medwer_engine.review.anchors import Anchor, PlainWords, WordError, digest, words_of
from medwer_engine.review.resolve import overlap
from medwer_engine.review.state import Correction, RowFinding, Standing, corrected, pair_words
from medwer_engine.semantic import ERROR_KINDS
from medwer_engine.support.spans import Span


def most_heard(pairs: Sequence[PairAnalysis], own: PairAnalysis, tokens: range) -> tuple[str, int]:
    """What most systems have for these reference tokens, and how many. A tie goes to `own`."""
    readings = [
        pair.hyp[slice(*heard_at(pair.semantic, tokens.start, tokens.stop))]
        for pair in (own, *pairs)
    ]
    keys = [tuple(words_of(text).items) for text in readings]
    votes = Counter(keys[1:])
    best = max(keys, key=votes.__getitem__)
    return readings[keys.index(best)], votes[best]


def correction_at(ref: PlainWords, span: Span, words: str) -> tuple[Anchor, str]:
    """The anchor and the value to keep. A span within a word is widened to the whole word."""
    start, stop = ref.within(span)
    first, last = ref.span(start, stop)
    if start < stop:
        words = ref.text[first : span[0]] + words + ref.text[span[1] : last]
    error = WordError(start, stop - start, digest(ref.items[start:stop]), "")
    # A space deletes the words, since an empty value takes a correction away.
    value = "" if words == ref.text[first:last] else words or " "
    return Anchor(error, ref.context(start, stop)), value


def mended_by(standing: Standing, row: int, correction: Correction) -> Iterable[tuple[int, int]]:
    """A system and its finding, for each error that is none once the correction is made."""
    evaluation, (span, words) = standing.original, correction
    ref = words_of(evaluation.corpus.refs[row])
    as_typed = WordError.of(ref, words_of(words), span, (0, len(words)))
    mended: dict[WordError, tuple[int, int]] = {}
    for system in range(len(evaluation.names)):
        for rank, finding in enumerate(standing.findings(system, row)):
            if finding.error == as_typed or _agrees(evaluation, system, row, finding, correction):
                mended.setdefault(finding.error, (system, rank))
    return mended.values()


def _agrees(
    evaluation: Evaluation, system: int, row: int, finding: RowFinding, correction: Correction
) -> bool:
    """Whether the finding's words are the corrected ones in another form: `2` for `two`."""
    ref, hyp = pair_words(evaluation, system, row)
    said, heard, span = ref.span(*finding.ref), hyp.span(*finding.hyp), correction.span
    is_worded_otherwise = ref.items[slice(*finding.ref)] != hyp.items[slice(*finding.hyp)]
    touches = said[0] <= span[1] and span[0] <= said[1]
    if finding.error != finding.in_row or not is_worded_otherwise or not touches:
        return False
    if ref.text != evaluation.corpus.refs[row]:
        return False
    text = corrected(ref.text, [correction])[0]
    language = {"language": evaluation.pair(system, row).language}
    pair = evaluation.analyzer.pair(text, hyp.text, language)
    said = min(said[0], span[0]), max(said[1], span[1]) + len(text) - len(ref.text)
    left = [(other.ref_span, other.hyp_span) for other in pair.findings]
    left += [
        (pair.semantic.ref.span(*step[1:3]), pair.semantic.hyp.span(*step[3:5]))
        for step in pair.semantic.steps
        if step.kind in ERROR_KINDS
    ]
    return not any(overlap(ours, said) or overlap(theirs, heard) for ours, theirs in left)
