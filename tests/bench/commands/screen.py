"""Starts a program on an X server of its own, and watches what it shows."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import Skipped

WIDTH, HEIGHT = 1920, 1200
PATIENCE_SECONDS = 120


def shows_picture(screen):
    """Whether there are more vivid pixels, of more colours, than icons and a colour bar have."""
    pixels = screen[::8, ::8, :3]
    blue, green, red = (pixels[..., n] for n in range(3))
    high = np.maximum(np.maximum(blue, green), red)
    # Curves are blue.
    vivid = pixels[(high - np.minimum(np.minimum(blue, green), red) > 60) & (high > blue)]
    return len(vivid) > 300 and len(np.unique(vivid[::2], axis=0)) > 30


class Window:
    def __init__(self, command, screen, environment):
        self.screen, self.start = screen, time.perf_counter()
        self.process = subprocess.Popen(
            [str(word) for word in command], env=os.environ | environment, start_new_session=True
        )

    def seconds_until(self, has_come, pause):
        while not has_come():
            if self.process.poll() is not None:
                raise RuntimeError("the program has ended")
            if time.perf_counter() - self.start > PATIENCE_SECONDS:
                raise RuntimeError("the window never came that far")
            time.sleep(pause)
        return time.perf_counter() - self.start

    def seconds_to_picture(self):
        return self.seconds_until(lambda: shows_picture(self.screen), 0.005)

    def seconds_to_rest(self):
        """Until it has a picture, and has then used no processor for half a second."""
        self.seconds_to_picture()
        used = [None]

        def rests():
            used.append(self.cpu_seconds())
            return len(used) > 5 and used[-1] == used[-6]

        return self.seconds_until(rests, 0.1) - 0.5

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextlib.contextmanager
def window_of(*command):
    if not shutil.which("Xvfb"):
        raise Skipped("Xvfb isn't installed")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as ending:
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset", "-fbdir", folder]
            + ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
            stdout=subprocess.PIPE,
            text=True,
        )
        ending.callback(server.wait)
        ending.callback(server.terminate)
        display = ":" + server.stdout.readline().strip()
        pixels = np.memmap(Path(folder, "Xvfb_screen0"), mode="r")[-4 * WIDTH * HEIGHT :]
        # A killed program must find nothing to recover in its next run.
        own = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"], folder)
        window = Window(command, pixels.reshape(HEIGHT, WIDTH, 4), own | {"DISPLAY": display})
        try:
            yield window
        finally:
            if window.process.poll() is None:
                os.killpg(window.process.pid, signal.SIGKILL)
            window.process.wait()
