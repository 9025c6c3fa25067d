"""The marks that a recogniser writes in place of words which it withholds."""

import re
from collections.abc import Iterator

from medwer_engine.support.notices import Bearing, Notice
from medwer_engine.support.wording import counted

_ENTITY = (
    r"PII|PHI|PCI|(?i:redacted)|[A-Z]*(?:NAME|NUMBER)|OTHERID|SSN|DOB|AGE|DATE|TIME|DURATION|EMAIL"
    r"|ADDRESS|LOCATION|CITY|COUNTRY|CARD|PIN|PASSWORD|LICENSE|BANKING|AMOUNT|OCCUPATION|RELIGION"
    r"|ORGANIZATION|NATIONALITY|GENDER|MARITAL|DRUG|DOSE|CONDITION|INJURY|MEDICAL|BLOOD"
)
REDACTION = re.compile(
    # Hashes stand for the letters of one word. A lone one is a fracture, and `## Plan` a heading.
    r"#(?<![\w#]#)(?!(?<=^#)#+ [A-Z])(?:[-/.,:'’]?#)+(?![\w#])"
    rf"|\[(?:[A-Z]+_)*(?:{_ENTITY})(?:_[A-Z]+)*(?:_\d+)?\]"
    # Deepgram numbers its entities, of whatever type.
    r"|\[(?!SPEAKER|SPK|CHANNEL)[A-Z][A-Z_]+_\d+\]",
    re.MULTILINE,
)


def redaction_notices(system: str, text: str) -> Iterator[Notice]:
    """Withheld words raise no finding, so a reader must hear that they were not checked."""
    if count := len(REDACTION.findall(text)):
        yield Notice(
            f"{system} is redacted in {counted(count, 'place')}. The hidden words count as word "
            "errors but raise no finding, so a wrong drug or dose there is not seen.",
            Bearing.ANSWER,
        )
