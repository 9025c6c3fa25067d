"""The gates as JUnit XML, which CI services show as tests."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from medwer_engine.stats.summary import Summary
from medwer_tui.view.safe import safe


def as_junit(summary: Summary) -> str:
    """A test case for each gate. One that could not be checked is a failure."""
    title = _legal((summary.study and summary.study.title) or "medwer-tui")
    failures = sum(not gate.passed for gate in summary.gates)
    counts = {"tests": str(len(summary.gates)), "failures": str(failures), "errors": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=title)
    if where := summary.settings["options"].get("where"):
        SubElement(SubElement(suite, "properties"), "property", name="where", value=_legal(where))
    for gate in summary.gates:
        case = SubElement(suite, "testcase", name=_legal(gate.expr), classname="gates")
        reason = _legal(gate.reason)
        if gate.passed:
            SubElement(case, "system-out").text = reason
        else:
            SubElement(case, "failure", message=reason).text = reason
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _legal(text: str) -> str:
    """ElementTree writes characters that XML forbids, and that no parser would take back."""
    return re.sub("[\ufffe\uffff]", "\ufffd", safe(text))
