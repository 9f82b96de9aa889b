"""The Python package, judged by xarray and by the program's own calls."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import meshes
import numpy as np
import pytest
import xarray as xr
from program import COADS, EAST, LEVITUS, NORTH, PROGRAM, answer, call, evaluate

PACKAGE = str(Path(__file__).resolve().parents[2] / "python")
sys.path.insert(0, PACKAGE)
os.environ["SOUNDER"] = str(PROGRAM)
import sounder  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::sounder.Notice")
needs_display = pytest.mark.skipif("DISPLAY" not in os.environ, reason="there is no display")


def ocean(calendar=None, seed=0):
    random = np.random.default_rng(seed)
    temp = random.uniform(0, 30, (24, 3, 18, 36)).astype("f4")
    temp[:, :, 4:7, 5:9] = np.nan
    months = xr.date_range("2000-01-01", periods=24, freq="MS", calendar=calendar or "standard")
    return xr.Dataset(
        {"temp": (("time", "depth", "lat", "lon"), temp, {"units": "degC"})},
        {
            "time": months,
            "depth": ("depth", [5.0, 50, 200], {"units": "m", "positive": "down"}),
            "lat": ("lat", np.arange(-85.0, 90, 10), NORTH),
            "lon": ("lon", np.arange(5.0, 360, 10), EAST),
        },
    )


def wait_until(holds):
    for _ in range(600):
        if holds():
            return
        time.sleep(0.05)
    pytest.fail("it never came about")


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))


def test_a_method_gives_what_its_call_prints():
    data = sounder.open(LEVITUS)
    own = data.stats(
        "TEMP",
        where="SALT > 35",
        weight="volume",
        median=True,
        sel={"lon": slice(-80, 20)},
        at={"z": slice(0, 3)},
    )
    words = [
        "--where",
        "SALT > 35",
        "--weight",
        "volume",
        "--median",
        "--sel",
        "lon=-80:20",
        "--at",
        "z=0:2",
    ]
    assert own == answer("stats", LEVITUS, "--var", "TEMP", words)
    warm = data.using(where="TEMP > 20")
    assert (
        warm.stats("SALT", where="SALT > 35")["count"]
        == data.stats("SALT", where=["TEMP > 20", "SALT > 35"])["count"]
    )
    np.testing.assert_array_equal(
        sounder.open(COADS).eval("mean(SST, along: time)"),
        evaluate(COADS, "mean(SST, along: time)"),
    )
    assert sounder.open(COADS).eval("SST").shape == (12, 90, 180)  # its dates are of year 0


def test_every_subcommand_on_data_is_a_method():
    listed = call("--generate", "options").stdout.splitlines()
    names = {line[3:] for line in listed if line.startswith("## ") and line.islower()}
    assert names - set(dir(sounder.Data)) == {"split", "map", "reduce"}


@pytest.mark.parametrize("calendar", [None, "360_day"])
def test_arrays_come_back_with_their_coordinates_and_units(calendar):
    given = ocean(calendar)
    data = sounder.open(given)
    same = data.eval("temp")
    xr.testing.assert_equal(same, given.temp)
    assert same.units == "degC"
    xr.testing.assert_allclose(data.eval("mean(temp, along: depth)"), given.temp.mean("depth"))
    weights = np.cos(np.radians(given.lat))
    xr.testing.assert_allclose(
        data.eval("average(temp, along: x, along: y)"),
        given.temp.weighted(weights).mean(["lat", "lon"]),
    )
    assert data.stats("temp", sel={"time": "2001"})["count"] == given.temp[12:].count()
    assert data.eval("max(temp)") == given.temp.max()
    assert list(data.eval("mean(temp, by: season)").sizes.values()) == [4, 3, 18, 36]


def test_arrays_of_any_type_order_and_size_cross(monkeypatch):
    monkeypatch.setattr(sounder.lending, "SLAB_BYTES", 1000)
    monkeypatch.setattr(sounder.results, "LARGEST_IN_MEMORY", 1000)
    values = np.random.default_rng(1).integers(0, 100, (7, 50, 31))
    for own in (
        values > 50,
        values.astype("u1"),
        values.astype(">i2"),
        values.T,
        values[::-2] / 3,
        values.astype("f2"),
    ):
        back = sounder.open(xr.DataArray(own, dims=["a", "b", "c"])).eval("data + 0")
        np.testing.assert_array_equal(back, own)
    large = xr.DataArray(np.random.default_rng(2).random((3, 701, 500)), dims=["a", "b", "c"])
    monkeypatch.setattr(sounder.lending, "SLAB_BYTES", 1 << 20)
    np.testing.assert_array_equal(sounder.open(large).eval("data"), large)


def test_a_file_means_the_same_by_way_of_xarray():
    given = ocean()
    given.temp.attrs["valid_range"] = np.array([-3000, 3000], "i2")
    given.to_netcdf(
        "s.nc", encoding={"temp": {"dtype": "i2", "scale_factor": 0.01, "_FillValue": -32767}}
    )
    direct = sounder.open("s.nc").stats("temp", weight="volume")
    for options in ({}, {"decode_cf": False}):
        with xr.open_dataset("s.nc", **options) as opened:
            assert sounder.open(opened).stats("temp", weight="volume") == pytest.approx(direct)
    both = sounder.open(given, obs="s.n?").compare("temp", "obs.temp")
    assert both["rms"] == pytest.approx(0.01 / 12**0.5, rel=0.02)


class Counted(xr.backends.BackendArray):
    """Each cell holds the number of its step, and step 7 can't be read."""

    shape, dtype = (10**6, 1000, 1000), np.dtype("f4")

    def __init__(self):
        self.cells = 0

    def __getitem__(self, key):
        steps, *others = (range(size)[own] for size, own in zip(self.shape, key.tuple, strict=True))
        if 7 in steps:
            raise OSError("the tape is torn")
        values = np.broadcast_to(
            np.array(steps, "f4")[:, None, None], (len(steps), *map(len, others))
        )
        self.cells += values.size
        return values


def test_a_lazy_array_is_read_only_where_it_is_needed():
    source = Counted()
    lazy = xr.Variable(("step", "y", "x"), xr.core.indexing.LazilyIndexedArray(source))
    data = sounder.open(xr.Dataset({"f": lazy}))
    assert data.stats("f", at={"step": 1234})["mean"] == 1234
    read = source.cells
    assert read <= 2 * 10**6
    assert data.stats("2 * f", at={"step": 1234})["mean"] == 2468 and source.cells == read
    with pytest.raises(sounder.DataError, match="the tape is torn"):
        data.stats("f", at={"step": 7})


def test_a_file_that_is_written_again_is_read_again():
    for seed in range(3):
        ocean(seed=seed).to_netcdf("s.nc")
        answer("eval", "s.nc", "--expr", "temp", "--out", "s.zarr")
        right = pytest.approx(float(ocean(seed=seed).temp.astype(float).mean()))
        assert sounder.open("s.nc").stats("temp")["mean"] == right
        assert sounder.open("s.zarr").stats("result")["mean"] == right


def test_fields_and_figures_come_back():
    given = ocean()
    data = sounder.open(given)
    bins = data.hist("temp", bins=6, range=[0, 30])
    np.testing.assert_array_equal(bins.data["count"], np.histogram(given.temp, 6, (0, 30))[0])
    assert bins["count"] == given.temp.count()
    trend = data.trend("temp", at={"depth": 0})
    assert trend["count"] == trend["slope"].count() == trend["p"].count() == 18 * 36 - 12
    xr.testing.assert_equal(data.select("temp > 20")["mask"], given.temp > 20)
    assert data.eval("temp", out="r.nc", compress=True) == {"count": given.temp.count()}
    for _ in range(2):
        figure = data.render("temp", size="300x200", title="-1, [a] & 50%")
        assert figure._repr_png_().startswith(b"\x89PNG") and "300 × 200" in repr(figure)
        assert data.render("temp", view="iso", level=15, size="300x200").png != figure.png
    figure.save("f.svg")
    assert "-1, [a] &amp; 50%" in Path("f.svg").read_text()


def test_a_cube_is_analysed():
    random = np.random.default_rng(0)
    shares = np.eye(3)[np.arange(24) // 8][:, None, :].repeat(20, 1)
    values = shares @ random.uniform(0.1, 0.9, (3, 30)) + random.normal(0, 1e-3, (24, 20, 30))
    bands = {"wavelength": ("wavelength", np.linspace(400, 2400, 30), {"units": "nm"})}
    data = sounder.open(xr.DataArray(np.moveaxis(values, 2, 0), bands, ["wavelength", "y", "x"]))
    assert data.endmembers(count=3, out="e.csv")["count"] == data.endmembers(count=3)["count"] == 3
    unmixed = data.unmix("e.csv")
    np.testing.assert_allclose(unmixed["abundance"].mean(["y", "x"]), 1 / 3, atol=0.01)
    assert unmixed.data.rmse.max() < 0.002
    assert sorted(np.unique(data.classify(library="e.csv")["class"])) == [1, 2, 3]
    assert data.components(count=2)["pc"].shape == (2, 24, 20)


def test_errors_and_notices_are_pythons():
    data = sounder.open(LEVITUS)
    with pytest.raises(sounder.UsageError, match="Did you mean TEMP"):
        data.stats("TEMQ")
    with pytest.raises(ValueError, match="--wieght"):
        data.stats("TEMP", wieght="area")
    with pytest.raises(sounder.DataError, match="absent.nc: No such file"):
        sounder.open("absent.nc").info()
    with pytest.warns(sounder.Notice, match="HEALPix"):
        sounder.open(xr.DataArray(np.ones(48), dims="cell")).stats("data")
    shutil.copy(LEVITUS, odd := os.fsdecode(b"caf\xe9 [1]%41.nc"))
    assert sounder.open(odd).stats("TEMP") == data.stats("TEMP")


def start_python(script):
    """Its temporary files go to a folder of their own, which also marks its processes."""
    Path("temporary").mkdir()
    own = {"PYTHONPATH": PACKAGE, "TMPDIR": os.path.abspath("temporary")}
    start = """import signal, sounder, numpy, xarray
signal.signal(signal.SIGINT, signal.default_int_handler)  # a batch job ignores it
endless = xarray.DataArray(numpy.broadcast_to(numpy.float32(1), (10**6, 1000, 1000)))
small = sounder.open(xarray.DataArray(numpy.ones((4, 4))))
print(small.stats("data")["count"], flush=True)
"""
    command = [sys.executable, "-B", "-c", start + script]
    python = subprocess.Popen(command, env=os.environ | own, stdout=subprocess.PIPE, text=True)
    assert python.stdout.readline() == "16\n"
    wait_until(lambda: list(Path("temporary").glob("*/result-*/.sounder-*.part")))
    return python


def leftovers():
    def is_marked(file):
        try:
            return os.fsencode("TMPDIR=" + os.path.abspath("temporary")) in file.read_bytes()
        except OSError:
            return False

    return [
        *filter(is_marked, Path("/proc").glob("[0-9]*/environ")),
        *Path("temporary").glob("sounder*"),
    ]


def test_an_interrupt_cancels_only_its_call():
    python = start_python("""
try:
    sounder.open(endless).eval("mean(data, along: dim_1, along: dim_2)")
except KeyboardInterrupt:
    print(small.stats("data + 1")["mean"])
""")
    python.send_signal(signal.SIGINT)
    assert json.loads(python.communicate(timeout=60)[0]) == 2
    wait_until(lambda: not leftovers())


@needs_display
def test_nothing_outlives_a_killed_python():
    python = start_python("""
sounder.show(small).select("data > 0")
sounder.open(endless).eval("mean(data, along: dim_1, along: dim_2)")
""")
    assert (
        len(leftovers()) >= 5
    )  # Python, the window, the calls' process, the sweeper and its folder
    python.kill()
    python.communicate()
    wait_until(lambda: not leftovers())


@needs_display
@pytest.mark.parametrize("from_file", [False, True])
def test_selections_go_to_the_window_and_back(from_file):
    given = ocean()
    given.to_netcdf("s.nc")
    with sounder.show("s.nc" if from_file else given) as window:
        with pytest.raises(sounder.UsageError, match="nothing is selected"):
            window.selection()
        window.select("temp > 25")
        xr.testing.assert_equal(window.selection(), given.temp > 25)
        window.do('lasso(lon, temp, "0,10 100,10 100,20 0,20")')
        inside = (abs(given.temp - 15) < 5) & (given.lon < 100)
        xr.testing.assert_equal(window.selection(), inside)
        flat = given.temp[0, 0].reset_coords(drop=True) > 15
        window.select(flat, "intersect")
        xr.testing.assert_equal(window.selection(), inside & flat)
        window.select(given.temp < 3)
        xr.testing.assert_equal(window.selection(), given.temp < 3)
        with pytest.raises(sounder.UsageError, match="Did you mean temp"):
            window.select("temq > 1")
    with pytest.raises(sounder.UsageError, match="closed"):
        window.selection()


@needs_display
def test_a_mask_takes_the_mesh_of_the_data():
    with sounder.show(meshes.icon()) as window, xr.open_dataset("m.nc") as given:
        window.select(given.f > 1)
        np.testing.assert_array_equal(window.selection(), given.f > 1)
        with pytest.raises(sounder.UsageError, match="no variable has the mask's dimensions"):
            window.select(given.f[..., :10] > 1)


@needs_display
def test_a_mask_holds_on_points_and_on_means_that_are_stamped_at_their_end():
    Path("casts.csv").write_text("lon,lat,t\n1,2,3\n4,5,6\n7,8,9\n")
    warm = sounder.open("casts.csv").eval("t") > 5
    given = ocean()
    starts = np.r_[np.datetime64("1999-12-01", "ns"), given.time[:-1]]
    given["bounds"] = ("time", "end"), np.c_[starts, given.time]
    given.time.attrs["bounds"] = "bounds"
    given.time.encoding["units"] = "days since 1999-01-01"
    given.to_netcdf("means.nc")
    for path, mask in [("casts.csv", warm), ("means.nc", given.temp > 20)]:
        with sounder.show(path) as window:
            window.select(mask)
            np.testing.assert_array_equal(window.selection(), mask)


@needs_display
def test_a_window_tells_why_it_has_no_data():
    Path("s.nc").write_text("<html>")
    with sounder.show("s.nc") as window, pytest.raises(sounder.DataError, match="web page"):
        window.select("temp > 1")
