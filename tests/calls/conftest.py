import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test writes its files by their bare names, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
