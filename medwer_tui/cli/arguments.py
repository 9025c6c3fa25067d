"""The command line."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from medwer_engine.corpus.fields import AUDIO_SUFFIXES
from medwer_engine.errors import InputError
from medwer_engine.readers import FORMATS, ReadOptions
from medwer_engine.settings import Settings
from medwer_engine.support.resources import DATA
from medwer_engine.support.version import __version__
from medwer_engine.support.workers import default_jobs
from medwer_tui.job import (
    EXPORT_SUFFIXES,
    FINDING_SUFFIXES,
    JUNIT_SUFFIX,
    KEYTERM_SUFFIXES,
    REPORT_SUFFIXES,
    Job,
)

_DESCRIPTIONS = {
    "explore": "Explore errors in medical speech recognition; with no terminal, print a report.",
    "score": "Print the MedWER protocol's figures for one system, as JSON.",
    "report": "Print a report, or write it to a file.",
    "export": "Print rows, findings, missed terms or corrected references, or write a file.",
    "import": "Take a filled-in sheet of findings or places into the review: all of it, or none.",
    "inspect": "Show how each input is read. No transcript text is shown without --text.",
    "init": "Read the inputs, and write a study file that stands for them in every command.",
    "terms": "Turn a typed term list into one that --terms accepts.",
}
_OTHER_COMMANDS = """\
other commands (each has its own --help):
  medwer-tui score  REFS HYPS         the protocol's figures, as JSON
  medwer-tui report REFS HYPS...      a report, on stdout or to -o FILE
  medwer-tui export REFS HYPS...      flagged rows, --findings or --keyterms
  medwer-tui import REFS HYPS...      a second reviewer's --sheet FILE
  medwer-tui inspect FILE...          how each input is read
  medwer-tui init   REFS HYPS...      a study.toml, to give in place of the paths
  medwer-tui terms normalize FILE     mend a typed list for --terms
"""
_EXAMPLES = """\
examples:
  medwer-tui refs.jsonl hyps.jsonl                        with references
  medwer-tui --hyps a.jsonl b.jsonl c.jsonl               without references
  medwer-tui report refs.jsonl hyps.jsonl -o report.html  a report to share

"""
_INPUTS = "REFS HYPS [HYPS ...] | PAIRS | --hyps HYPS HYPS... | --demo"
_USAGES = {
    "terms": "normalize FILE",
    "inspect": "[options] (STUDY.toml | FILE [FILE ...] | --demo)",
    "init": f"[options] ({_INPUTS})",
}
_USUAL_USAGE = f"[options] (STUDY.toml | {_INPUTS})"
_WITHOUT_STUDY = ("init", "terms")
_DEMOS = ("english", "hindi", "visit", "dictation", "draft")


class _Once(argparse.Action):
    """argparse would keep the last of two values, and drop a filter or a list in silence."""

    given: Any = None

    def __call__(
        self, parser: Any, namespace: Any, values: Any, option_string: str | None = None
    ) -> None:
        if option_string and self.given not in (None, values):
            hint = "; put all the conditions in one" if self.dest == "where" else ""
            raise argparse.ArgumentError(self, f"can be given only once{hint}")
        self.given = values
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)

    def format_help(self) -> str:
        return (_EXAMPLES if self.prog == "medwer-tui" else "") + super().format_help()

    def error(self, message: str) -> NoReturn:
        raise InputError(message, details=[f"Try '{self.prog} --help'."])


def parse_arguments(arguments: Sequence[str]) -> tuple[str, argparse.Namespace]:
    """The command's name and its options. Raises `InputError` if they are wrong."""
    arguments = list(arguments)
    # `--demo` needs no value, so people put it before the command as readily as after.
    at = int(arguments[:1] == ["--demo"])
    at += bool(at and arguments[1:] and arguments[1] in _DEMOS)
    named = arguments[at:] and arguments[at] in _DESCRIPTIONS
    command = arguments.pop(at) if named else "explore"
    options = _parser(command).parse_intermixed_args(arguments)
    has_study = any(name.lower().endswith(".toml") for name in getattr(options, "files", ()))
    if has_study or command == "init":
        options.typed = _typed(command, arguments)
    if has_study:
        from medwer_tui.cli.study_file import study_options

        if command == "init":
            raise InputError("init takes references and hypotheses; -o names the study to write")
        if len(options.files) > 1:
            raise InputError("a study takes the place of the paths; --refs and --hyps name others")
        study = Path(options.files.pop())
        vars(options).update(study_options(study, command, options.typed, study_keys()))
    return command, options


def study_keys() -> dict[str, argparse.Action]:
    """Every command's long options, by their keys in a study."""
    actions = {
        action.option_strings[-1].removeprefix("--").replace("-", "_"): action
        for command in _DESCRIPTIONS
        if command not in _WITHOUT_STUDY
        for action in _parser(command)._actions
        if action.option_strings and action.dest not in ("help", "version")
    }
    # In a study this is the input, and not `export --references`.
    del actions["references"]
    return {"references": actions["refs"]} | actions


def _typed(command: str, arguments: Sequence[str]) -> dict[str, Any]:
    """The options on the command line, even one that is given its default."""
    parser = _parser(command)
    for action in parser._actions:
        action.default = argparse.SUPPRESS
    return vars(parser.parse_intermixed_args(arguments))


def inputs_from(options: argparse.Namespace) -> tuple[tuple[str, ...], ReadOptions]:
    """The paths that the options name, and how to read them."""
    return _paths(options), ReadOptions(
        options.missing,
        options.ref_format or options.format,
        options.hyp_format or options.format,
        options.id_column,
        options.ref_column,
        tuple(options.hyp_column),
        options.encoding,
        options.keep_markup,
        has_references=options.demo != "draft"
        and (not options.hyps or bool(options.refs or options.files)),
    )


def job_from(options: argparse.Namespace) -> Job:
    """What the options ask to open, and how."""
    settings = Settings(
        fold_numbers=options.fold_numbers,
        cer_threshold=options.cer_threshold,
        match_cer=options.match_cer,
        language=options.language,
    )
    names = ("terms", "glm", "lexicon", "review", "reviewer", "group_by", "audio", "jobs")
    chosen = {name: getattr(options, name) for name in names}
    chosen["leave_out"] = tuple(options.leave_out)
    chosen["fail_if"] = tuple(getattr(options, "fail_if", ()))
    chosen["in_order"] = getattr(options, "in_order", False)
    of_a_study = ("study", "study_path", "system_names")
    chosen |= {name: getattr(options, name) for name in of_a_study if name in options}
    return Job(
        *inputs_from(options), settings, where=getattr(options, "where", None) or "", **chosen
    )


def _paths(options: argparse.Namespace) -> tuple[str, ...]:
    paths = (*filter(None, [options.refs]), *options.files, *options.hyps)
    if options.demo:
        if paths:
            raise InputError("--demo brings its own files; leave out either it or them")
        if options.demo == "draft":
            return tuple(map(str, sorted((DATA / "demo" / "visit").glob("whisper-*"))))
        files = sorted((DATA / "demo" / options.demo).glob("[!.]*"))
        files = [file for file in files if file.suffix not in AUDIO_SUFFIXES]
        return tuple(str(file) for file in sorted(files, key=lambda file: file.stem != "refs"))
    if not paths:
        raise InputError(
            "give references and hypotheses, or one file that holds both",
            details=["Try 'medwer-tui --demo' or 'medwer-tui --help'."],
        )
    return paths


def _parser(command: str) -> _Parser:
    parser = _Parser(
        prog="medwer-tui" if command == "explore" else f"medwer-tui {command}",
        usage=f"%(prog)s {_USAGES.get(command, _USUAL_USAGE)}",
        description=_DESCRIPTIONS[command],
        epilog=_OTHER_COMMANDS if command == "explore" else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"medwer-tui {__version__}")
    if command == "inspect":
        add("--text", action="store_true", help="show the turns as they will be scored")
        _add_input_options(parser)
        return parser
    add(
        "--no-fold-numbers",
        dest="fold_numbers",
        action="store_false",
        help="leave out the protocol normaliser's number step",
    )
    if command == "terms":
        add("action", choices=["normalize", "normalise"], metavar="normalize")
        add("file", nargs="?", metavar="FILE", help="one term a line; - is standard input")
        add("--demo", action="store_true", help="use the bundled example of a typed list")
        add("-o", "--output", type=Path, metavar="FILE", help="write here instead of stdout")
        return parser
    _add_input_options(parser)
    _add_scoring_options(parser)
    if command in ("explore", "report", "init"):
        add("--in-order", action="store_true", help="keep the systems' order, and show trends")
    if command == "explore":
        add("--where", metavar="QUERY", help="open with this filter")
        add(
            "--theme",
            action="store",
            choices=["dark", "light"],
            default="dark",
            help="default: dark",
        )
    elif command == "report":
        formats = f"{', '.join(REPORT_SUFFIXES)}; {JUNIT_SUFFIX} for the gates as JUnit"
        add("-o", "--output", type=Path, metavar="FILE", help=formats)
        add("--brief", action="store_true", help="a screen of Markdown, with no transcript text")
        _add_gate_options(parser)
    elif command == "init":
        add(
            "-o",
            "--output",
            type=Path,
            default="study.toml",
            metavar="FILE",
            help="default: %(default)s",
        )
        _add_gate_options(parser)
    elif command == "export":
        add(
            "-o",
            "--output",
            type=Path,
            metavar="FILE",
            help=f"{', '.join(EXPORT_SUFFIXES)}; for findings, {', '.join(FINDING_SUFFIXES)}; "
            f"for keyterms, {', '.join(KEYTERM_SUFFIXES)}",
        )
        choose = parser.add_mutually_exclusive_group().add_argument
        choose("--flagged", action="store_true", help="the flagged rows (the default)")
        choose("--all", action="store_true", help="every row, or every finding")
        choose("--where", metavar="QUERY", help="the rows that match")
        choose("--rules", action="store_true", help="the accepted equivalences, as a GLM")
        choose(
            "--references", action="store_true", help="the references, as reviewers corrected them"
        )
        choose("--places", action="store_true", help="without references: the places to settle")
        choose("--orphaned", action="store_true", help="judgements that meet no row or finding")
        add("--findings", action="store_true", help="a row for each critical or major finding")
        add("--blind", action="store_true", help="with --findings: a sheet for a second reviewer")
        add(
            "--clips", type=Path, metavar="DIR", help="with --findings or --places: cut audio clips"
        )
        add("--sample", type=_size, metavar="N", help="with --findings: N errors, drawn at random")
        add("--keyterms", action="store_true", help="the missed terms, for a vendor's vocabulary")
        add("--hazards", action="store_true", help="the start of a hazard log, as .xlsx or .csv")
    elif command == "import":
        add("--sheet", metavar="FILE", help="an export of findings or places, filled in (required)")
    return parser


def _add_gate_options(parser: _Parser) -> None:
    parser.add_argument("--where", metavar="QUERY", help="report on the rows that match")
    parser.add_argument(
        "--fail-if",
        action="append",
        default=[],
        metavar="EXPR",
        help="exit 1 on, say, medical_wer>0.08, new_critical>0 or worse (than the first)",
    )


def _add_input_options(parser: _Parser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("files", nargs="*", metavar="FILE", help="files or folders; - is standard input")
    add("--refs", metavar="FILE", help="the references, by name rather than by place")
    add("--hyps", metavar="FILE", action="extend", nargs="+", default=[], help="the systems")
    add("--audio", metavar="DIR", help="the recordings, each named as its transcript is")
    add("--demo", nargs="?", const=_DEMOS[0], choices=_DEMOS, help="open a bundled example")
    add(
        "--missing",
        choices=["error", "skip", "empty"],
        default="error",
        help="what to do with an unmatched id or a null hypothesis (default: error)",
    )
    for option, about in {
        "--format": f"of both sides: {', '.join(FORMATS)}",
        "--ref-format": "of the references",
        "--hyp-format": "of the hypotheses",
    }.items():
        add(option, choices=FORMATS, type=str.lower, metavar="NAME", help=about)
    add("--id-column", metavar="NAME", help="the column or key of the ids")
    add("--ref-column", metavar="NAME", help="the column or key of the references")
    add("--hyp-column", metavar="NAME", action="append", default=[], help="of each system")
    add("--encoding", metavar="NAME", help="of the transcripts, such as cp1252 or mac_roman")
    add("--keep-markup", action="store_true", help="score speaker labels and times as written")


def _add_scoring_options(parser: _Parser) -> None:
    add = parser.add_argument_group("scoring").add_argument
    add(
        "--language",
        type=_language,
        metavar="CODE",
        help="of rows with no language field, such as en or hi (default: told from the text)",
    )
    add("--terms", metavar="FILE", help="another term list for medical-WER")
    add("--glm", metavar="FILE", help="your own equivalences, for semWER")
    add("--lexicon", metavar="FILE", help="your own clinical terms, for findings and kwWER")
    add(
        "--cer-threshold",
        type=_fraction,
        default=Settings.cer_threshold,
        metavar="RATE",
        help="show a substitution within this CER as a near miss (default: %(default)s)",
    )
    add(
        "--match-cer",
        type=_fraction,
        default=Settings.match_cer,
        metavar="RATE",
        help="forgive a substitution within this CER (default: %(default)s)",
    )
    add(
        "--leave-out",
        metavar="SYSTEM",
        action="append",
        default=[],
        help="without references: score this system, but give it no vote",
    )
    add("--group-by", metavar="FIELD", help="the field that names recordings, or 'utterance'")
    add("--review", metavar="FILE", help="keep the review here, not in your data folder")
    add("--reviewer", metavar="NAME", help="who is judging (default: your login name)")
    add(
        "--jobs",
        action="store",
        type=_jobs,
        default=default_jobs(),
        metavar="N",
        help="processes to score with",
    )


def _fraction(text: str) -> float:
    try:
        if 0 <= (value := float(text)) <= 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("must be a number from 0 to 1")


def _language(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*", text):
        raise argparse.ArgumentTypeError("must be a language code, such as en, hi or pt-BR")
    language, *rest = re.split("[-_]", text)
    return "-".join([language.lower(), *rest])


def _size(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 100_000:
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 100000, such as 150")
    return int(text)


def _jobs(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 256")
    return int(text)
