"""A workspace that the window of format version 1 saved, with a brush on each kind of map."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
from pictures import difference, picture
from program import EAST, NORTH, answer, write

SAVED = Path(__file__).parents[1] / "workspace" / "version1" / "maps.sounder"
# As that release counted them.
COUNTS = {f"Selection {n + 1}": count for n, count in enumerate([1573, 4644, 4504, 3725, 756])}
PROJECTIONS = ["plate-carree", "north-polar", "south-polar", "equal-area", "plate-carree"]


def write_maps(path="maps.nc", west=20):
    lon, lat = np.arange(west + 1.0, west + 360, 2), np.arange(-89.0, 90, 2)
    i, j = np.meshgrid(np.arange(60.0), np.arange(40.0))
    bent_lon = (150 + i + 0.3 * j + 180) % 360 - 180  # across the date line
    return write(
        path,
        lon=("lon", lon, EAST),
        lat=("lat", lat, NORTH),
        plain=("lat lon", np.cos(np.radians(lat))[:, None] + np.sin(np.radians(lon))),
        east=("y x", bent_lon, EAST),
        north=("y x", j - 0.2 * i, NORTH),
        bent=("y x", i + j, {"coordinates": "east north"}),
    )


def counts(*call):
    answer("select", *call, "--vars", "plain,bent", "--stats", "stats.csv")
    with open("stats.csv", encoding="utf-8-sig") as table:
        rows = [row for row in csv.DictReader(table) if row["selection"] != "All cells"]
    # Each holds on both grids, and was drawn on one.
    drawn = [row for row in rows if (row["field"] == "bent") == (row["selection"] == "Selection 5")]
    return {row["selection"]: int(row["count"]) for row in drawn}


def test_each_brush_keeps_its_cells_and_does_so_when_saved_again():
    write_maps()
    shutil.copy(SAVED, "old.sounder")
    assert counts("old.sounder") == COUNTS
    answer("render", "old.sounder", "--out", "new.sounder")
    assert counts("new.sounder") == COUNTS
    saved = json.loads(Path("new.sounder").read_text())
    assert saved["version"] == 2
    maps = [selection["steps"][0]["map"] for selection in saved["selections"]]
    assert [own["projection"] for own in maps] == PROJECTIONS


def test_each_camera_still_applies():
    write_maps()
    saved = json.loads(SAVED.read_text())
    Path("zoomed.sounder").write_text(json.dumps(saved))
    cameras = saved["navigation"].pop("cameras")
    Path("whole.sounder").write_text(json.dumps(saved))
    assert len(cameras) == 4
    for view in cameras:
        zoomed, whole = (
            picture(f"{name}.sounder", "--panels", view) for name in ("zoomed", "whole")
        )
        assert difference(zoomed, whole) > 0.05, view


def test_brushes_hold_on_another_convention_of_longitude():
    shutil.copy(SAVED, "old.sounder")
    other = counts("old.sounder", "--data", write_maps("other.nc", west=-180))
    # The first hung over the edge of its own data, and nothing tells where that was.
    assert list(other.values())[1:] == list(COUNTS.values())[1:]
