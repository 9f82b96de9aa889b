"""A run writes all its outputs or none, and harms no other file."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from program import COADS, PROGRAM, answer, call, refusal
from rasters import envi, ramp

WARM = ["select", COADS, "--where", "SST > 30"]
LIBRARY = "wavelength,sand,clay\n500,1,4\n600,3,2\n700,5,1\n"


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def cube():
    values = np.random.default_rng(0).uniform(1, 2, (3, 8, 8)).astype("f4")
    return envi("cube.img", values, "wavelength = {500, 600, 700}", "wavelength units = nm")


def assert_refused_harmlessly(cause, *words):
    before = contents()
    assert cause in refusal(*words)
    assert contents() == before


@pytest.mark.parametrize("mask", ["m.nc", "m.img", "m.tif"])
def test_a_later_failure_keeps_the_earlier_outputs_as_they_were(mask):
    for name in ("c.csv", mask, mask + ".aux.xml"):
        Path(name).write_text("old")
    assert_refused_harmlessly(
        "none/s.csv", WARM, "--cells", "c.csv", "--mask", mask, "--stats", "none/s.csv"
    )
    answer(WARM, "--cells", "c.csv", "--mask", mask, "--stats", "s.csv")
    assert b"old" not in contents().values()
    assert not [name for name in contents() if name.startswith(".")]


def test_endmembers_and_their_map_go_together():
    words = ["endmembers", cube(), "--count", 2]
    assert_refused_harmlessly("none/e.csv", words, "--mei", "m.nc", "--out", "none/e.csv")


def test_two_outputs_cannot_be_one_file():
    os.mkdir("inner")
    os.symlink(".", "here")
    for other in ("x.csv", "./x.csv", "inner/../x.csv", "here/x.csv"):
        assert_refused_harmlessly("same file", WARM, "--cells", "x.csv", "--stats", other)
    # Both would have the header e.hdr.
    words = ["endmembers", cube(), "--count", 2]
    assert_refused_harmlessly("same file", words, "--mei", "e.img", "--out", "e.sli")


def test_libraries_and_programs_are_inputs():
    Path("l.csv").write_text(LIBRARY)
    Path("p.csv").write_text("field twice = 2 * data;")
    os.link("l.csv", "twin.csv")
    spectra = ["render", cube(), "--view", "spectra", "--library", "l.csv", "--spectrum", "clay"]
    answer(spectra, "--out", "w.sounder")
    for words in (
        ["select", "w.sounder", "--stats", "l.csv"],
        ["select", "w.sounder", "--stats", "twin.csv"],
        ["select", "cube.img", "--program", "p.csv", "--stats", "p.csv"],
        ["select", "cube.img", "--where", "b1 > 1.5", "--mask", "cube.hdr"],
        ["unmix", "cube.img", "--endmembers", "l.csv", "--out", "l.csv"],
        [*spectra, "--out", "l.csv"],
    ):
        assert_refused_harmlessly("would replace an input", *words)


@pytest.mark.parametrize(
    ("protected", "words"),
    [
        ("r.nc", ["eval", COADS, "--expr", "SST", "--out", "r.nc"]),
        ("r.hdr", ["eval", COADS, "--expr", "SST", "--out", "r.img"]),
        ("f.png", ["render", COADS, "--size", "300x200", "--out", "f.png"]),
        ("w.sounder", ["render", COADS, "--size", "300x200", "--out", "w.sounder"]),
    ],
)
def test_a_write_protected_file_stays(protected, words):
    for name in (protected, words[-1]):
        Path(name).write_text("old")
    os.chmod(protected, 0o444)
    assert_refused_harmlessly("write-protected", *words)


def start_long_run(**options):
    """Returns once it is writing."""
    envi("big.img", ramp())
    Path("big.hdr").write_text("ENVI\nsamples = 4000\nlines = 4000\nbands = 99\ndata type = 1\n")
    os.truncate("big.img", 4000 * 4000 * 99)
    words = [PROGRAM, "eval", "big.img", "--expr", "data", "--out", "r.csv"]
    process = subprocess.Popen(words, stderr=subprocess.DEVNULL, **options)
    while not list(Path().glob(".*.part")):
        assert process.poll() is None
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("names", ["HUP", "INT", "TERM", "USR1", "ALRM", "HUP TERM INT"])
def test_a_signal_leaves_no_part_file(names):
    process = start_long_run()
    for name in names.split():
        process.send_signal(signal.Signals["SIG" + name])
    assert process.wait() != 0
    assert sorted(os.listdir()) == ["big.hdr", "big.img"]


def test_nohup_still_holds():
    process = start_long_run(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    process.send_signal(signal.SIGUSR2)
    assert process.wait() == -signal.SIGUSR2


@pytest.mark.parametrize("name", ["f.png", "f.svg", "f.pdf", "f.tif"])
def test_a_figure_that_does_not_fit_names_the_cause(name):
    ended = subprocess.run(
        [PROGRAM, "render", COADS, "--size", "400x300", "--out", name],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert ended.returncode == 1
    assert f"{name}: can't be written: File too large" in ended.stderr
    assert not os.listdir()


@pytest.mark.parametrize("title", ["σ₀ and θ, <5 m & Δt", "Москва 2020", "SounderCodedLine41"])
def test_a_title_is_one_piece_of_svg_text(title):
    def place_of(text):
        answer("render", COADS, "--size", "640x400", "--title", text, "--out", "f.svg")
        texts = ElementTree.parse("f.svg").iter("{http://www.w3.org/2000/svg}text")
        (found,) = [own for own in texts if own.text == text]
        return [float(found.get(key)) for key in "xy"]

    assert place_of(title) == pytest.approx(place_of("Plain"), abs=0.5)


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("--var", ["stats", COADS, "--var", "SST", "--var", "AIRT"]),
        ("twice", ["--backend", "cpu", "stats", COADS, "--var", "SST", "--backend", "auto"]),
        ("twice", ["info", COADS, "--role", "TIME=z", "--role", "TIME=band"]),
        ("twice", ["run", "p.scout", COADS, "--set", "a=1", "--set", "a=2", "--out", "r.nc"]),
        ("twice", ["run", "p.scout", COADS, "--program", "p.scout", "--out", "r.nc"]),
        ("twice", ["info", COADS, "--kind", "SST=in-situ", "--kind", "SST=potential"]),
        ("goes with data files", ["w.sounder", "--role", "TIME=z"]),
        ("json", ["stats", COADS, "--var", "SST", "--json=false"]),
        ("without a subcommand", ["--generate", "man", "info", COADS]),
        ("alone", ["--generate", "man", COADS]),
        ("after the subcommand", [COADS, "info", COADS]),
        ("is for --stats", [*WARM, "--cells", "c.csv", "--weight", "area"]),
        ("is for a figure", ["correlate", COADS, "--title", "T", "--out", "m.csv"]),
        ("amee", ["endmembers", COADS, "--method", "vca", "--window", 5, "--out", "e.csv"]),
    ],
)
def test_an_argument_that_would_be_ignored_is_refused(cause, words):
    Path("p.scout").write_text("param a = 1; field f = a * SST;")
    ended = call(*words)
    assert ended.returncode == 2
    assert cause in ended.stderr
