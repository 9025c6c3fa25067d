import pytest

from medwer_tui.cli import main


@pytest.fixture
def written(tmp_path):
    def written(name, *arguments):
        assert main([*map(str, arguments), "-o", str(tmp_path / name)]) == 0
        return (tmp_path / name).read_text(encoding="utf-8-sig")

    return written
