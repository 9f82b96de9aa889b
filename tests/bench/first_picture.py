"""Times any program from its start until it shows a coloured picture, on an X server of its own.

Usage: first_picture.py COMMAND...
Prints the median of five runs after one to warm up, and leaves the last screen in first_picture.xwd.
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np

WIDTH, HEIGHT = 1920, 1200
PATIENCE_SECONDS = 120


def shows_picture(screen):
    """Whether there are more vivid pixels, of more colours, than icons and a colour bar have."""
    pixels = screen[::4, ::4, :3]
    blue, green, red = (pixels[..., n] for n in range(3))
    high = np.maximum(np.maximum(blue, green), red)
    vivid = pixels[high - np.minimum(np.minimum(blue, green), red) > 60]
    return len(vivid) > 1500 and len(np.unique(vivid[::8], axis=0)) > 40


def seconds_to_picture(command, folder):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset", "-fbdir", folder]
        + ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
        stdout=subprocess.PIPE,
        text=True,
    )
    display = ":" + server.stdout.readline().strip()
    path = os.path.join(folder, "Xvfb_screen0")
    screen = np.memmap(path, mode="r")[-4 * WIDTH * HEIGHT :].reshape(HEIGHT, WIDTH, 4)
    # A killed program must find nothing to recover in its next run.
    fresh = {"DISPLAY": display, "XDG_DATA_HOME": tempfile.mkdtemp(dir=folder)}
    start = time.perf_counter()
    program = subprocess.Popen(command, env=os.environ | fresh, start_new_session=True)
    try:
        while not shows_picture(screen):
            if time.perf_counter() - start > PATIENCE_SECONDS:
                sys.exit("no picture appeared")
            time.sleep(0.02)
        return time.perf_counter() - start
    finally:
        shutil.copy(path, "first_picture.xwd")
        os.killpg(program.pid, signal.SIGKILL)
        program.wait()
        server.terminate()
        server.wait()


def main():
    with tempfile.TemporaryDirectory() as folder:
        seconds = [seconds_to_picture(sys.argv[1:], folder) for _ in range(6)]
    print(f"{statistics.median(seconds[1:]):.2f} s")


if __name__ == "__main__":
    main()
