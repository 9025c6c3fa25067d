import json

import pytest

from medwer_engine.errors import InputError
from medwer_engine.readers import ReadOptions, pair_inputs


class Files:
    """Writes inputs into the working folder and reads them. A list is written as JSON Lines."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, content in files.items():
            if isinstance(content, list):
                content = "".join(json.dumps(row) + "\n" for row in content)
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, files, paths=None, **options):
        self.write(files)
        return pair_inputs(paths or list(files), ReadOptions(**options))

    def rows(self, files, paths=None, **options):
        corpus = self.read(files, paths, **options)
        return list(zip(corpus.ids, corpus.refs, *(s.hyps for s in corpus.systems), strict=True))

    def refusal(self, files, paths=None, **options):
        with pytest.raises(InputError) as caught:
            self.read(files, paths, **options)
        return str(caught.value)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Files(tmp_path)
