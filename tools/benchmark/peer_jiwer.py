"""WER the usual way: the stock Whisper normaliser, then jiwer."""

import json
import sys
from pathlib import Path

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

normalise = EnglishTextNormalizer()
refs, hyps = (
    [normalise(json.loads(line)["text"]) for line in Path(name).read_text().splitlines()]
    for name in sys.argv[1:]
)
pairs = [(ref, hyp) for ref, hyp in zip(refs, hyps, strict=True) if ref.strip()]
print(jiwer.wer([ref for ref, _ in pairs], [hyp for _, hyp in pairs]))
