import pytest
from support.small_course import small_course


@pytest.fixture
def root(tmp_path, monkeypatch):
    return small_course(tmp_path / "course", monkeypatch)
