"""Each subcommand at its usual size, and at ten times that along each axis in turn.

A ratio near 10 or below is right, except where a case says that the job itself grows faster. The
files are kept until the end, and take 4 GB at size 1.
"""

import shlex
import signal
import subprocess
import time
from functools import cache
from pathlib import Path

import classic
import numpy as np
from harness import case, run_once

SERIES = {"time": 40, "y": 320, "x": 320}
CUBE = {"band": 100, "y": 200, "x": 200}
EAST, NORTH = {"units": "degrees_east"}, {"units": "degrees_north"}
# The rows and columns that lose half of their value from frame 20 on, and how many they are.
CLEARING, CLEARED = (slice(4, 12), slice(8, 16)), 64
MINERALS = 4


def shapes(bench, usual):
    """Labels and sizes: the usual ones, and then each axis ten times as long."""
    usual = {name: bench.scaled(n, 2) if name in "yx" else n for name, n in usual.items()}
    yield "usual", usual
    for name in usual:
        yield f"10 x {name}", usual | {name: 10 * usual[name]}


def name_of(kind, sizes):
    return "-".join([kind, *map(str, sizes.values())]) + ".nc"


@cache
def frame_noise(ny, nx):
    return np.random.default_rng(1).uniform(-0.01, 0.01, ny * nx + 10_007).astype("f4")


def frame(t, ny, nx):
    noise = frame_noise(ny, nx)[t * t * 31 % 10_007 :][: ny * nx].reshape(ny, nx)
    values = noise + np.float32(0.6 + 1e-5 * t)
    values[CLEARING] *= 0.5 if t >= 20 else 1
    return values


def series(bench, usual=SERIES):
    """Labels, files and sizes. In the files `w` is 2 v + 1."""
    for label, sizes in shapes(bench, usual):

        def make(path, sizes=sizes):
            steps, ny, nx = sizes.values()
            classic.write(
                path,
                sizes,
                time=(
                    "time",
                    "f8",
                    {"units": "days since 2000-01-01"},
                    365.25 * np.arange(steps),
                ),
                y=("y", "f8", NORTH, np.linspace(-1, 1, ny)),
                x=("x", "f8", EAST, np.linspace(0, 2, nx)),
                v=("time y x", "f4", {}, (frame(t, ny, nx) for t in range(steps))),
                w=(
                    "time y x",
                    "f4",
                    {},
                    (2 * frame(t, ny, nx) + 1 for t in range(steps)),
                ),
            )

        yield label, bench.file(name_of("series", sizes), make), sizes


def each_series(bench, subcommand, *options, usual=SERIES):
    """Times a call on each file, and gives its answer with the values of `v`."""
    for label, path, sizes in series(bench, usual):
        steps, ny, nx = sizes.values()
        answer = bench.sounder(subcommand, path, *options, label=label).answer
        yield answer, np.array([frame(t, ny, nx) for t in range(steps)])


def written(path, name):
    import netCDF4

    with netCDF4.Dataset(path) as data:
        return np.ma.filled(data[name][:], np.nan)


@case
def info(bench):
    for answer, v in each_series(bench, "info"):
        assert tuple(answer["variables"][0]["shape"]) == v.shape


@case
def stats(bench):
    for answer, v in each_series(bench, "stats", "--var", "v", "--median"):
        right = v.mean(dtype=float), np.median(v)
        np.testing.assert_allclose((answer["mean"], answer["median"]), right, 1e-6)


@case
def hist(bench):
    for answer, v in each_series(bench, "hist", "--x", "v", "--y", "w", "--bins", "512,512"):
        assert answer["count"] == v.size
        np.testing.assert_allclose(answer["x_range"], (v.min(), v.max()), 1e-7)


@case
def evaluate(bench):
    anomaly = "--expr", "v - mean(v, along: time)", "--out", "out.nc"
    for _, v in each_series(bench, "eval", *anomaly):
        right = v[-1] - v.mean(axis=0, dtype=float)
        np.testing.assert_allclose(written("out.nc", "result")[-1], right, atol=1e-6)


@case
def run(bench):
    Path("grow.scout").write_text(
        "field sum = scan(v, along: x) - quantile(v, 0.5, along: time);\n"
    )
    for label, path, sizes in series(bench):
        bench.sounder("run", "grow.scout", path, "--out", "out.nc", label=label)
        steps, ny, nx = sizes.values()
        row = np.array([frame(t, ny, nx)[0] for t in range(steps)], float)
        right = row.cumsum(axis=1) - np.median(row, axis=0)
        np.testing.assert_allclose(written("out.nc", "sum")[:, 0], right, 1e-5, 1e-6)


@case
def render(bench):
    views = "--view", "slice,histogram,series", "--var", "v", "--out", "out.png"
    for label, path, sizes in series(bench):
        bench.sounder("render", path, *views, label=label)
        assert Path("out.png").read_bytes().startswith(b"\x89PNG")
        run_once(
            bench.program,
            "render",
            path,
            "--view",
            "series",
            "--var",
            "v",
            "--out",
            "o.csv",
        )
        last = float(Path("o.csv").read_text().splitlines()[-1].split(",")[1])
        right = frame(sizes["time"] - 1, sizes["y"], sizes["x"]).mean(dtype=float)
        np.testing.assert_allclose(last, right, 1e-4)


@case
def select(bench):
    outputs = "--cells", "out.csv", "--mask", "out.nc", "--stats", "stats.csv"
    for answer, v in each_series(bench, "select", "--where", "v < 0.5", *outputs):
        assert answer["cells"] == answer["mask"] == np.count_nonzero(v < 0.5)


@case
def iso(bench):
    surface = "--role", "time=z", "--var", "v", "--level", "0.5", "--out", "out.ply"
    for answer, v in each_series(bench, "iso", *surface):
        cut_edges = sum(np.count_nonzero(np.diff(v < 0.5, axis=axis)) for axis in range(3))
        assert answer["vertices"] == cut_edges


@case
def compare(bench):
    for answer, v in each_series(bench, "compare", "--var", "w", "--with", "v"):
        np.testing.assert_allclose(answer["bias"], v.mean(dtype=float) + 1, 1e-5)


@case
def correlate(bench):
    for answer, v in each_series(bench, "correlate", "--vars", "v,w", "--method", "spearman"):
        assert answer["count"][0][1] == v.size
        np.testing.assert_allclose(answer["r"][0][1], 1, 1e-6)


@case
def lags(bench):
    """Ten times the steps have twice the frequency bands, and ten times the lags."""
    options = "--ref", "v", "--vars", "w", "--along", "time"
    for answer, _ in each_series(bench, "lags", *options, usual={"time": 200, "y": 32, "x": 32}):
        assert answer["method"] == "time-frequency"
        best = answer["ranking"][0]
        assert best["lag"] == 0 and best["r"] > 0.999


PATHS = "--var", "v", "--along", "time", "--direction", "decrease", "--abrupt", "0.2"
PATHS += "--sameness", "0.9"
REGIONS = "--var", "v", "--rate", "0.45", "--max-size", "8,8"


@case
def paths(bench):
    for answer, _ in each_series(bench, "paths", *PATHS, "--out", "out.csv"):
        assert answer["count"] == CLEARED


def check_regions():
    rows = np.loadtxt("out.csv", delimiter=",", skiprows=1, usecols=range(6), ndmin=2)
    assert rows.tolist() == [[19, 20, 4, 11, 8, 15]]


@case
def regions(bench):
    for _ in each_series(bench, "regions", *REGIONS, "--out", "out.csv"):
        check_regions()


@case
def split_map_reduce(bench):
    for label, path, _ in series(bench):
        split = shlex.join([str(bench.program), "split", "regions", path, *REGIONS])
        program = shlex.quote(str(bench.program))
        line = f"{split} | {program} map | LC_ALL=C sort | {program} reduce --out out.csv"
        bench.process(label, "bash", "-o", "pipefail", "-c", line)
        check_regions()


@case
def trend(bench):
    for _, v in each_series(bench, "trend", "--var", "v", "--out", "out.nc"):
        earlier, later = np.triu_indices(len(v), 1)
        row = v[:, 5, :100]
        slopes = (row[later] - row[earlier]) / (later - earlier).astype("f4")[:, None]
        right = np.median(slopes.astype(float), axis=0)
        np.testing.assert_array_equal(written("out.nc", "slope")[5, :100], right)


def minerals(bands):
    """Wavelengths, and spectra that each have one absorption."""
    wavelengths = np.linspace(400, 2500, bands)
    centres = np.linspace(800, 2200, MINERALS)[:, None]
    return wavelengths, 0.7 - 0.4 * np.exp(-(((wavelengths - centres) / 150) ** 2))


def abundances(ny, nx):
    """Pure patches, mixed towards their edges. The first pixel is of the first mineral."""
    y, x = np.ogrid[:ny, :nx]
    north, west = (np.clip(0.5 + np.cos(own / 9), 0, 1).astype("f4") for own in (y, x))
    return np.array([a * b for a in (north, 1 - north) for b in (west, 1 - west)])


def library(path, wavelengths, spectra):
    names = ",".join(["wavelength_nm"] + [f"m{n}" for n in range(len(spectra))])
    np.savetxt(
        path,
        np.vstack([wavelengths, spectra]).T,
        "%.7g",
        ",",
        header=names,
        comments="",
    )
    return path


def cube_file(bench, sizes):
    bands, ny, nx = sizes.values()
    wavelengths, spectra = minerals(bands)

    def make(path):
        shares, noise = abundances(ny, nx), np.random.default_rng(1)
        planes = (
            np.tensordot(own, shares, 1) + 1e-3 * noise.standard_normal((ny, nx), "f4")
            for own in spectra.T.astype("f4")
        )
        axis = {"units": "nm", "standard_name": "radiation_wavelength"}
        classic.write(
            path,
            sizes,
            band=("band", "f8", axis, wavelengths),
            v=("band y x", "f4", {}, planes),
        )

    library("minerals.csv", wavelengths, spectra)
    return bench.file(name_of("cube", sizes), make)


def each_cube(bench, subcommand, *options):
    for label, sizes in shapes(bench, CUBE):
        path = cube_file(bench, sizes)
        yield bench.sounder(subcommand, path, *options, label=label).answer, sizes


def check_endmembers(bands):
    found = np.loadtxt("out.csv", delimiter=",", skiprows=1)[:, -MINERALS:].T
    errors = np.abs(found[:, None] - minerals(bands)[1]).max(axis=2)
    assert errors.min(axis=0).max() < 0.01


@case
def endmembers(bench):
    """The job grows with the square of the bands, for their covariance."""
    for _, sizes in each_cube(bench, "endmembers", "--count", MINERALS, "--out", "out.csv"):
        check_endmembers(sizes["band"])


@case
def amee_in_little_memory(bench):
    """A subcommand's peak stays below its limit and 150 MB."""
    calls = {
        "many pixels": ({"band": 12, "y": 2000, "x": 2000}, []),
        "wide rows and window": ({"band": 100, "y": 48, "x": 6000}, ["--window", "7"]),
    }
    for label, (sizes, options) in calls.items():
        options += "--count", MINERALS, "--memory-limit", "64M", "--backend", "cpu"
        path = cube_file(bench, sizes)
        ended = bench.sounder("endmembers", path, *options, "--out", "out.csv", label=label)
        check_endmembers(sizes["band"])
        assert ended.megabytes < 64 + 150


@case
def unmix(bench):
    for _, sizes in each_cube(bench, "unmix", "--endmembers", "minerals.csv", "--out", "out.nc"):
        right = abundances(sizes["y"], sizes["x"])
        np.testing.assert_allclose(written("out.nc", "abundance"), right, atol=0.01)


@case
def components(bench):
    """The job grows with the square of the bands."""
    for answer, sizes in each_cube(bench, "components", "--out", "out.nc"):
        spectra = minerals(sizes["band"])[1]
        spread = np.cov(abundances(sizes["y"], sizes["x"]).reshape(MINERALS, -1))
        right = np.linalg.eigvalsh(spectra.T @ spread @ spectra)[::-1]
        np.testing.assert_allclose(answer["variances"][:3], right[:3], 1e-2)


@case
def absorption(bench):
    for _ in each_cube(bench, "absorption", "--range", "450,1100", "--out", "out.nc"):
        np.testing.assert_allclose(written("out.nc", "absorption_position")[0, 0], 800, atol=20)


@case
def match(bench):
    for label, sizes in shapes(bench, {"spectra": 16, "library": 500, "bands": 200}):
        wavelengths = np.linspace(400, 2500, sizes["bands"])
        known = np.random.default_rng(1).uniform(0.2, 0.8, (sizes["library"], sizes["bands"]))
        library("library.csv", wavelengths, known)
        library("asked.csv", wavelengths, known[: sizes["spectra"]] / 2)
        found = bench.sounder("match", "asked.csv", "--library", "library.csv", label=label).answer
        assert len(found["spectra"]) == sizes["spectra"]
        assert all(own["matches"][0]["name"] == own["name"] for own in found["spectra"])


def slowest_stop(command):
    """The longest time from an interrupt to the end, over some moments of a long call."""
    waits = []
    for delay in 0.5, 1.3, 3:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([str(word) for word in command], **quiet)
        time.sleep(delay)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() == 130:
            waits.append(time.perf_counter() - start)
        else:
            assert process.returncode == 0
    return max(waits, default=None)


@case
def cancelling(bench):
    """The time that a search takes to stop, with settings that make its steps long."""
    _, long, tall, _ = (path for _, path, _ in series(bench))
    cube = cube_file(bench, CUBE)
    classic.write(
        "lines.nc",
        {"step": 1 << 20, "x": 4, "time": 4096, "y": 500},
        v=(
            "step x",
            "f4",
            {},
            np.random.default_rng(1).normal(size=(1 << 20, 4)).cumsum(axis=0),
        ),
        time=("time", "f8", {"units": "days since 2000-01-01"}, np.arange(4096)),
        line=("time y", "f4", {}, np.outer(np.arange(4096), np.linspace(1, 2, 500))),
    )
    largest = "--var", "v", "--rate", "0.001", "--max-size", "512,512"
    loose = "--var", "v", "--abrupt", "20%", "--sameness"
    calls = {
        "regions, largest": ["regions", tall, *largest],
        "regions, many": [
            "regions",
            long,
            "--var",
            "v",
            "--rate",
            "0.001",
            "--max-size",
            "2,2",
        ],
        "paths, many": [
            "paths",
            long,
            *loose,
            "0.5",
            "--along",
            "time",
            "--top",
            "5000000",
        ],
        "paths, long lines": ["paths", "lines.nc", *loose, "0.001", "--along", "step"],
        "trend, straight lines": ["trend", "lines.nc", "--var", "line"],
        "trend": ["trend", long, "--var", "v"],
        "AMEE, widest window": ["endmembers", cube, "--window", "31"],
        "lags": ["lags", long, "--ref", "v", "--along", "time"],
    }
    for label, words in calls.items():
        out = "out.nc" if words[0] == "trend" else "out.csv"
        backend = "--backend", bench.options.backend or "auto"
        seconds = slowest_stop([bench.program, *words, "--out", out, *backend])
        if seconds is not None:
            bench.report(label, seconds)
