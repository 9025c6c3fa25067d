"""The MedWER protocol: WER and medical-WER on Whisper-normalised text."""

from medwer_engine.protocol.alignment import ProtocolAlignment, ProtocolCounts
from medwer_engine.protocol.normalizer import Normalizer
from medwer_engine.protocol.scorer import ProtocolTotals, Scorer

__all__ = ["Normalizer", "ProtocolAlignment", "ProtocolCounts", "ProtocolTotals", "Scorer"]
