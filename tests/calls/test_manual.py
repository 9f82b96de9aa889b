"""The manual's calls on the samples and the practice data run, and print what it says."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from program import COADS, LEVITUS, PROGRAM, SAMPLES, answer, call

ROOT = Path(__file__).resolve().parents[2]
PAGES = {page.stem: page.read_text() for page in sorted((ROOT / "docs").glob("*.md"))}
AT_HAND = {
    own.name: own
    for folder in (SAMPLES, PROGRAM.parent / "manual/practice")
    for own in folder.iterdir()
}


def blocks(page, language):
    """Each with the text that follows it, if any."""
    return re.findall(rf"```{language}\n(.*?)```(?:\n\n```text\n(.*?)```)?", PAGES[page], re.DOTALL)


def calls_in(script):
    """Those of a subcommand on data that every installation has."""
    lines = (shlex.split(own, comments=True) for own in script.replace("\\\n", " ").splitlines())
    return [
        [word.removeprefix("/tmp/") for word in words[1:]]
        for words in lines
        if words[:1] == ["sounder"] and any(Path(word).name in AT_HAND for word in words[2:4])
        if not any("_prof.nc" in word or word.startswith("--launcher") for word in words)
    ]


# The gallery's are compared with its pictures elsewhere.
SCRIPTS = {
    f"{page}-{n}": (calls_in(script), printed)
    for page in PAGES.keys() - {"gallery"}
    for n, (script, printed) in enumerate(blocks(page, "sh"))
    if calls_in(script)
}


@pytest.fixture(autouse=True)
def samples(own_folder):
    for name, path in AT_HAND.items():
        Path(name).symlink_to(path)
    Path("casts.csv").write_text(blocks("recipes", "csv")[0][0])


@pytest.mark.parametrize("name", sorted(SCRIPTS))
def test_calls_run(name):
    calls, printed = SCRIPTS[name]
    output = ""
    for words in calls:
        ended = call(words)
        assert ended.returncode == 0, ended.stderr
        output += ended.stdout
    for line in printed.splitlines():
        key, value = line.split(maxsplit=1)
        found = re.search(rf"^{key} +(.*)$", output, re.MULTILINE)[1]
        if re.fullmatch(r"[-\d.e+]+", value):
            assert float(found) == pytest.approx(float(value), rel=1e-4)
        else:
            assert found == value


def test_the_table_of_other_tools_holds_sounders_words():
    table = PAGES["coming-from"].partition("## Images")[0]
    texts = re.findall(r"\| `([^`]+)` \|$", table, re.MULTILINE)
    assert len(texts) > 10
    for text in texts:
        words = ["--var", "SST", *text.split()] if text.startswith("--") else ["--var", text]
        assert answer("stats", LEVITUS if "TEMP" in text else COADS, words)["count"] > 0


@pytest.mark.skipif("DISPLAY" not in os.environ, reason="there is no display")
def test_the_python_page_prints_what_it_says():
    script, printed = map("".join, zip(*blocks("python", "python"), strict=True))
    own = {"PYTHONPATH": str(ROOT / "python"), "SOUNDER": str(PROGRAM), "HOME": os.getcwd()}
    ended = subprocess.run(
        [sys.executable, "-B", "-c", script], env=os.environ | own, capture_output=True, text=True
    )
    assert (ended.returncode, ended.stdout) == (0, printed), ended.stderr


def test_links_lead_to_pages_and_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)$", PAGES[page], re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings)}

    links = [
        (target or page, heading)
        for page, text in PAGES.items()
        for target, heading in re.findall(r"\]\((?:([\w-]+)\.md|(?=#))#?([\w-]*)\)", text)
    ]
    views = (ROOT / "core/state/view_state.h").read_text()
    links += re.findall(r'"([\w-]+)\.md#?([\w-]*)"', views)
    assert [(page, own) for page, own in links if own not in anchors(page)] == []
