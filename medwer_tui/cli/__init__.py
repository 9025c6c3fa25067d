"""The entry point: exit codes, and what reaches stderr when something goes wrong."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from medwer_engine.errors import InputError
from medwer_engine.support.workers import collect_garbage_rarely, describe_crash
from medwer_tui.cli.streams import prepare_streams, say

BAD_INPUT = 2
CRASHED = 70
_INTERRUPTED = 130
_SECONDS_TO_TIDY_UP = 5


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, by default the process's own, and gives the exit status."""
    prepare_streams()
    # numpy's idle threads would spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    status = 0
    try:
        # Here, so that Ctrl-C while they load ends as quietly as later.
        from medwer_tui.cli.arguments import parse_arguments
        from medwer_tui.cli.commands import COMMANDS

        if arguments is None:
            # Being asked to stop must remove an output's draft, as Ctrl-C does.
            for stop in signal.Signals:
                if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
                    signal.signal(stop, _stop)
        command, options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        status = COMMANDS[command](options)
        sys.stdout.flush()
        if arguments is None:
            gc.freeze()  # The process ends next, and a last collection would only delay that.
    except InputError as error:
        say(f"medwer-tui: {error.lines[0]}", *error.lines[1:], *getattr(error, "__notes__", ()))
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _abandon_stdout()
    except OSError as error:
        _abandon_stdout()
        say(f"medwer-tui: {error.filename or 'cannot write the output'}: {error.strerror}")
        return BAD_INPUT
    except Exception as error:
        say("medwer-tui: internal error. No transcript text is shown below.")
        say(*describe_crash(error).splitlines())
        return CRASHED
    return status


def _stop(*_: object) -> NoReturn:
    """A closing terminal also sends SIGCONT, in whose handler Textual can lose the exception."""
    if sys.platform != "win32":
        signal.alarm(_SECONDS_TO_TIDY_UP)
    raise KeyboardInterrupt


def _abandon_stdout() -> None:
    # Python flushes stdout once more at exit, which would fail again and say so.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
