import json

import pytest

from medwer_engine import Review, Settings, evaluate, read_corpus
from medwer_tui.cli import main


class Desk:
    """Plain files of one corpus, reviewed through the default file."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys, self.files = folder, capsys, []
        folder.mkdir()

    def write(self, refs, **systems):
        self.files = []
        for name, lines in {"refs": refs, **systems}.items():
            self.files.append(path := self.folder / f"{name}.txt")
            path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return self

    def review(self, reviewer=None):
        corpus = read_corpus(list(map(str, self.files)))
        review = Review(corpus, reviewer=reviewer)
        review.over(evaluate(corpus, Settings(accepted=review.rules)))
        return review

    def run(self, command, *arguments, status=0):
        outcome = main(list(map(str, [command, *self.files, *arguments])))
        out, self.said = self._capsys.readouterr()
        assert outcome == status, self.said
        return out

    def export(self, *arguments):
        return list(map(json.loads, self.run("export", *arguments).splitlines()))

    def verdicts(self, *arguments):
        return [finding["verdict"] for finding in self.export("--findings", *arguments)]

    def report(self, *arguments):
        self.run("report", "-o", self.folder / "r.json", *arguments)
        return json.loads((self.folder / "r.json").read_text(encoding="utf-8"))


@pytest.fixture
def desk(tmp_path, capsys):
    return Desk(tmp_path / "one", capsys)


@pytest.fixture
def other_desk(tmp_path, capsys):
    return Desk(tmp_path / "other", capsys)
