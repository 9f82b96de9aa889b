"""Made-up hyperspectral scenes, and tables of their spectra."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

WAVELENGTHS = np.linspace(400, 2450, 60)


def unit(spectra):
    return spectra / np.linalg.norm(spectra, axis=-1, keepdims=True)


def angles(spectra, others):
    return np.arccos(np.clip(unit(spectra) @ unit(others).T, -1, 1))


def materials(random, count):
    """Smooth spectra that lie 0.15 rad apart or more."""
    place = np.linspace(0, 1, WAVELENGTHS.size)
    while True:
        centres, widths = random.random((count, 6, 1)), random.uniform(0.03, 0.25, (count, 6, 1))
        bumps = random.normal(0, 0.15, (count, 6, 1)) * np.exp(-(((place - centres) / widths) ** 2))
        spectra = np.clip(random.uniform(0.25, 0.55, (count, 1)) + bumps.sum(1), 0.03, None)
        if (angles(spectra, spectra) + np.eye(count)).min() > 0.15:
            return spectra


def scene(seed, count, flaws="", side=72):
    """A cube as (band, y, x), its materials and their abundances. `flaws` names some of variable,
    shade, noise, stripes, rare and outliers."""
    random = np.random.default_rng(seed)

    def smooth(width):
        field = gaussian_filter(random.normal(size=(side, side)), width)
        return field / field.std()

    spectra = materials(random, count)
    shares = np.exp(5 * np.array([smooth(4) for _ in spectra]))
    if "rare" in flaws:
        shares[-1] = 0
        shares[-1, 10:16, 20:26] = 1e30
    shares /= shares.sum(0)
    cube = np.zeros((WAVELENGTHS.size, side, side))
    for spectrum, share in zip(spectra, shares, strict=True):
        factor = 1
        for turns in (1, 2) if "variable" in flaws else ():
            wave = np.cos(np.linspace(0, np.pi * turns, WAVELENGTHS.size) + random.uniform(0, 6))
            factor = factor + 0.02 * wave[:, None, None] * smooth(turns)
        cube += share * spectrum[:, None, None] * factor
    if "shade" in flaws:
        cube *= np.clip(0.8 + 0.2 * smooth(2), 0.3, 1.2)
    cube += random.normal(0, 0.012 if "noise" in flaws else 0.002, cube.shape)
    if "stripes" in flaws:
        cube *= 1 + random.normal(0, 0.01, (WAVELENGTHS.size, 1, side))
    for y, x in random.integers(side, size=(3 if "outliers" in flaws else 0, 2)):
        cube[:, y, x] = random.random(WAVELENGTHS.size)
    return cube.astype("f4"), spectra, shares


def write_cube(path, cube, wavelengths=WAVELENGTHS):
    """ENVI, with pixels of 30 m in UTM zone 33."""
    cube.astype("<f4").tofile(Path(path).with_suffix(".img"))
    Path(path).write_text(
        "ENVI\nbands = {}\nlines = {}\nsamples = {}\n".format(*cube.shape)
        + "data type = 4\ninterleave = bsq\nbyte order = 0\nheader offset = 0\n"
        + "map info = {UTM, 1, 1, 500000, 5800000, 30, 30, 33, North, WGS-84}\n"
        + f"wavelength units = Nanometers\nwavelength = {{{', '.join(map(str, wavelengths))}}}\n"
    )
    return path


def write_library(path, spectra, names=None, wavelengths=WAVELENGTHS):
    heading = ",".join(["wavelength_nm", *(names or (f"m{n}" for n in range(len(spectra))))])
    np.savetxt(path, np.vstack([wavelengths, spectra]).T, "%.9g", ",", header=heading, comments="")
    return path


def read_spectra(path, count):
    return np.genfromtxt(path, delimiter=",", skip_header=1)[:, -count:].T
