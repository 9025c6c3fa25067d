"""What only a real terminal and a real process can show."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from medwer_engine import Review, read_corpus

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
PROGRAM = shlex.join([sys.executable, "-m", "medwer_tui"])
CRASHES_AT_A_FLAG = (
    "import sys; from medwer_tui.app.panes.review_actions import ReviewActions; "
    "from medwer_tui.cli import main;"
    "ReviewActions.flag = lambda self: {}[self._scene.evaluation.corpus.refs[0]];"
    "sys.exit(main())"
)


class Tmux:
    def __init__(self, socket):
        self._socket = socket

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self._socket, *arguments]
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", env=environment
        ).stdout

    def start(self, name, script):
        self("new-session", "-d", "-s", name, "-x", "100", "-y", "30", "bash", "-c", script)

    def wait_for(self, name, text):
        for _ in range(600):
            if text in (screen := self("capture-pane", "-p", "-t", name)):
                return screen
            time.sleep(0.1)
        pytest.fail(f"never saw {text!r} in:\n{screen}")


@pytest.fixture
def tmux():
    with tempfile.TemporaryDirectory() as folder:  # Socket paths must be short.
        server = Tmux(str(Path(folder, "s")))
        yield server
        server("kill-server")


def test_two_explorers_and_a_kill_lose_nothing(tmux, clinic):
    for name, row in {"a": "u1", "b": "u3"}.items():
        tmux.start(name, f"exec {PROGRAM} {shlex.join(clinic)} --where id={row}")
    for name in "ab":
        tmux.wait_for(name, "×1")
    for name in "ab":
        tmux("send-keys", "-t", name, "f")
    for name in "ab":
        tmux.wait_for(name, "⚑ flagged")
        os.kill(int(tmux("display", "-p", "-t", name, "#{pane_pid}")), signal.SIGKILL)
    assert sorted(Review(read_corpus(clinic)).marks[0]) == [0, 2]


def test_writers_killed_in_full_flow_lose_nothing_that_they_saved(clinic):
    script = (
        "import itertools, sys; from medwer_engine import Review, read_corpus\n"
        "review = Review(read_corpus(sys.argv[2:]), reviewer=sys.argv[1])\n"
        "for n in itertools.count(1):\n"
        "    review.annotate(0, 0, str(n), str(n - 1)); print(n, flush=True)"
    )
    writers = {
        name: subprocess.Popen(
            [sys.executable, "-c", script, name, *clinic], stdout=subprocess.PIPE
        )
        for name in ("ann", "bob")
    }
    saved = {}
    for name, writer in writers.items():
        with writer:
            lines = [writer.stdout.readline() for _ in range(20)]
            writer.kill()
            saved[name] = int([*lines, *writer.stdout][-1])
    notes = Review(read_corpus(clinic)).mark(0, 0).notes
    assert {int(notes[name]) - saved[name] for name in writers} <= {0, 1}


def test_keys_work_after_piped_input_and_ctrl_c_restores_the_terminal(tmux, clinic):
    tmux.start("a", f"cat {clinic[1]} | {PROGRAM} <(cat {clinic[0]}) -; stty -a; echo ended; cat")
    tmux.wait_for("a", "■ drug")
    tmux("send-keys", "-t", "a", "2")
    tmux.wait_for("a", "Rates")
    tmux("send-keys", "-t", "a", "C-c")
    assert {"icanon", "echo"} <= set(tmux.wait_for("a", "ended").split())


def test_keys_typed_in_one_burst_keep_their_order(tmux, clinic):
    tmux.start("a", f"{PROGRAM} {shlex.join(clinic)} --where id=u1,u3")
    tmux.wait_for("a", "×1")
    tmux("send-keys", "-l", "-t", "a", "Gfv2cquite new\r")
    tmux.wait_for("a", "⚑ flagged   row's verdict: minor   note: quite new")
    tmux("send-keys", "-l", "-t", "a", "2345672")
    assert "substitutions" in tmux.wait_for("a", "Rates")


def test_a_crash_prints_no_transcript(tmux, clinic):
    crashing = shlex.join([sys.executable, "-c", CRASHES_AT_A_FLAG, *clinic])
    tmux.start("a", f"{crashing}; echo ended $?; cat")
    tmux.wait_for("a", "×1")
    tmux("send-keys", "-t", "a", "f")
    assert "KeyError\nended 70" in tmux.wait_for("a", "\nended")
    assert "metformin" not in tmux("capture-pane", "-p", "-S", "-", "-t", "a")


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_no_color_leaves_the_terminals_own_colours(tmux, clinic, theme):
    tmux.start("a", f"NO_COLOR=1 {PROGRAM} {shlex.join(clinic)} --theme {theme}")
    tmux.wait_for("a", "×1")
    codes = re.findall(r"\x1b\[([\d;]+)m", tmux("capture-pane", "-p", "-e", "-t", "a"))
    assert set(";".join(codes).split(";")) <= {"0", "1", "2", "3", "4", "7", "39", "49"}


def test_a_hang_up_ends_the_program_even_if_it_is_swallowed():
    script = (
        "import os, signal, time; from medwer_tui import cli; from medwer_tui.cli import commands\n"
        "def deaf(options):\n"
        "    try: os.kill(os.getpid(), signal.SIGHUP); time.sleep(30)\n"
        "    except KeyboardInterrupt: time.sleep(30)\n"
        "commands.COMMANDS['score'], cli._SECONDS_TO_TIDY_UP = deaf, 1; cli.main()"
    )
    ended = subprocess.run([sys.executable, "-c", script, "score", "--demo"])
    assert ended.returncode == -signal.SIGALRM


def test_a_terminal_without_utf_8_gets_stand_ins(tmux, clinic):
    program, files = f"PYTHONIOENCODING=ascii {PROGRAM}", shlex.join(clinic[:2])
    script = f"{program} {files}; {program} score é é"
    tmux.start("a", f"{script}; cat")
    screen = tmux.wait_for("a", "#[melatonin]")
    assert (screen.isascii(), "\\u" in screen) == (True, False)
    tmux("send-keys", "-t", "a", "c")
    tmux("send-keys", "-H", "-t", "a", "61", "e9", "62", "0d")
    tmux.wait_for("a", "note: a?b")
    tmux("send-keys", "-t", "a", "q")
    tmux.wait_for("a", "?: No such file")
    tmux.start("b", f"{program} report {files}; cat")
    tmux.wait_for("b", "SHA-256")
    page = tmux("capture-pane", "-p", "-S", "-", "-t", "b")
    assert (page.isascii(), "# critical" in page.lower()) == (True, True)


def test_hindi_columns_line_up(tmux):
    tmux.start("a", f"{PROGRAM} --demo hindi --where 'है words>6'")
    screen = tmux.wait_for("a", "│ simulated")
    starts = [line.partition("│")[0] for line in screen.splitlines() if "│" in line]
    assert any("ा" in start for start in starts)
    # Printing each line's start again lets tmux itself say which column the divider is in.
    columns = set()
    for number, start in enumerate(starts):
        tmux.start(f"line{number}", f"printf '%s│' {shlex.quote(start)}; cat")
        tmux.wait_for(f"line{number}", "│")
        columns.add(tmux("display", "-p", "-t", f"line{number}", "#{cursor_x}"))
    assert len(columns) == 1


@pytest.mark.parametrize("redirect", ["2>run.log", "2>/dev/null", "2>&-", "2>run.log </dev/null"])
def test_the_explorer_is_drawn_on_the_terminal_wherever_stderr_goes(
    tmux, clinic, tmp_path, redirect
):
    (log := tmp_path / "run.log").touch()
    program = f"{PROGRAM} {shlex.join(clinic)} {redirect.replace('run.log', shlex.quote(str(log)))}"
    tmux.start("a", f"{program}; echo ended $?; cat")
    tmux("set", "-g", "set-clipboard", "on")
    tmux.wait_for("a", "×1")
    tmux("send-keys", "-t", "a", "y")
    tmux.wait_for("a", "Copied")
    assert "reference: " in tmux("show-buffer")
    tmux("send-keys", "-t", "a", "q")
    tmux.wait_for("a", "ended 0")
    assert log.read_text() == ""


def test_a_redirected_stderr_gets_a_crash_or_a_refusal_and_nothing_else(tmux, clinic, tmp_path):
    crash, refusal = tmp_path / "crash.log", tmp_path / "refusal.log"
    crashing = shlex.join([sys.executable, "-c", CRASHES_AT_A_FLAG, clinic[0], "-"])
    tmux.start(
        "a",
        f"cat {clinic[1]} | {crashing} 2>{crash}; echo crashed $?; "
        f"{PROGRAM} {clinic[0]} absent.jsonl 2>{refusal}; echo ended $?; cat",
    )
    tmux.wait_for("a", "■ drug")
    tmux("send-keys", "-t", "a", "f")
    assert tmux.wait_for("a", "\nended").split() == ["crashed", "70", "ended", "2"]
    assert re.fullmatch(r"medwer-tui: internal error[^\x1b]*KeyError\n", crash.read_text())
    assert "metformin" not in crash.read_text()
    assert re.fullmatch(r"medwer-tui: absent.jsonl: [^\x1b]*", refusal.read_text())


@pytest.mark.parametrize("redirect", ["2>&1 | tee", "<&-"])
def test_without_a_screen_or_a_keyboard_the_report_is_printed(tmux, clinic, redirect):
    tmux.start("a", f"{PROGRAM} {shlex.join(clinic)} {redirect}; echo ended $?; cat")
    tmux.wait_for("a", "ended 0")
    assert "SHA-256" in tmux("capture-pane", "-p", "-S", "-", "-t", "a")


def test_a_verdict_typed_with_a_change_of_system_is_refused(tmux, clinic):
    paths = [*clinic[:2], shutil.copy(clinic[0], Path(clinic[0]).with_name("perfect.jsonl"))]
    tmux.start("a", f"{PROGRAM} {shlex.join(map(str, paths))}; cat")
    tmux.wait_for("a", "■ drug")
    tmux("send-keys", "-t", "a", "3")
    tmux.wait_for("a", "reviewed  ■")
    tmux("send-keys", "-l", "-t", "a", "tv1")
    tmux.wait_for("a", "Nothing was done")
    tmux("send-keys", "-t", "a", "Enter")
    tmux.wait_for("a", "No findings.")
    assert not any(Review(read_corpus(list(map(str, paths)))).marks)
