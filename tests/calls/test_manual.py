"""The manual's calls run and print what it says, and so do those of the last release's manual."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import COADS, LEVITUS, PROGRAM, answer, call, real_data
from stand_ins import write_stand_ins

ROOT = Path(__file__).resolve().parents[2]
PAGES = {
    page.stem: page.read_text() for page in [*sorted(ROOT.glob("docs/*.md")), ROOT / "README.md"]
}
RELEASED = Path(__file__).with_name("released_calls.txt").read_text().split("\n\n")
ARGO_FLOAT = "2902696_prof.nc"
SUBCOMMANDS = re.findall(r"^## ([a-z]+)$", PAGES["options"], re.MULTILINE)


def blocks(page, language):
    """Each with the text that follows it, if any."""
    return re.findall(rf"```{language}\n(.*?)```(?:\n\n```text\n(.*?)```)?", PAGES[page], re.DOTALL)


def calls_in(script):
    """Those of a subcommand that need no GPU. They run on one rank, and write beside their data."""
    text = re.sub(
        r"\\\n|(?<= )/tmp/|^build/|^mpirun .*?(?=sounder)", "", script, flags=re.MULTILINE
    )
    start = re.compile(rf"sounder ({'|'.join(SUBCOMMANDS)}) ")
    return [own for own in text.splitlines() if start.match(own) and "--devices" not in own]


# The gallery's are compared with its pictures elsewhere.
SCRIPTS = {
    f"{page}-{n}": own
    for page in PAGES.keys() - {"gallery"}
    for n, own in enumerate(blocks(page, "sh"))
    if calls_in(own[0])
} | {f"released-{n}": (own, "") for n, own in enumerate(RELEASED) if calls_in(own)}


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("stand-ins"))
        write_stand_ins()
        Path("casts.csv").write_text(blocks("recipes", "csv")[0][0])
        return Path.cwd()


@pytest.fixture(autouse=True)
def own_copies(own_folder, stand_ins):
    shutil.copytree(stand_ins, ".", symlinks=True, dirs_exist_ok=True)


def words_of(line):
    """Numbers are cut to four digits."""
    return re.sub(r"\d+\.\d+(e[-+]\d+)?", lambda own: f"{float(own[0]):.4g}", line).split()


@pytest.mark.parametrize("name", sorted(SCRIPTS))
def test_calls_run(name):
    script, printed = SCRIPTS[name]
    if ARGO_FLOAT in script:
        shutil.copy(real_data("ocean/" + ARGO_FLOAT), ".")
    # The released manual names the samples by the folder that they have on Debian.
    script = "\n".join(calls_in(script)).replace("/usr/share/ferret-vis/data/", "")
    ended = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", script],
        env=os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0, ended.stderr
    lines = [words_of(own) for own in ended.stdout.splitlines()]
    assert [own for own in printed.splitlines() if words_of(own) not in lines] == []


@pytest.mark.parametrize("kind, page", [("options", "options"), ("views", "view-options")])
def test_the_reference_is_what_the_program_declares(kind, page):
    assert call("--generate", kind).stdout == PAGES[page]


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
        for target, heading in re.findall(r"\]\((?:(?:docs/)?([\w-]+)\.md|(?=#))#?([\w-]*)\)", text)
    ]
    views = (ROOT / "core/state/view_state.h").read_text()
    links += re.findall(r'"([\w-]+)\.md#?([\w-]*)"', views)
    assert [
        (page, own) for page, own in links if page != "CHANGELOG" and own not in anchors(page)
    ] == []
