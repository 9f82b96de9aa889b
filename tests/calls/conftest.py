import sys
from pathlib import Path

import pytest

# conda's GDAL finds PROJ's database only in an activated environment.
if Path(sys.prefix, "conda-meta").exists():
    from osgeo import osr

    osr.SetPROJSearchPaths([f"{sys.prefix}/share/proj"])


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test writes its files by their bare names, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
