"""The manual's links lead somewhere, and its commands work."""

import functools
import itertools
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from scenes import texture

ROOT = Path(__file__).parents[2]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# A word that asks for a camera, a network, standard input or output, a display, a GPU or a detector's model.
NEEDS_MORE = re.compile(r"camera:\d+|/dev/.*|.*://.*|.*\.sdp|-|--osc|--select|--preview|cuda|nvdec|--detect")
NEEDS_FOVEA = {"--point", "--masks", "--fovea", "cutout", "mask"}
VIDEO = re.compile(r"[\w/-]+\.(?:mp4|mov|mkv)")


def blocks(text: str, language: str) -> list[str]:
    return [body for kind, body in FENCE.findall(text) if kind == language]


def calls(line: str) -> list[list[str]]:
    """The arguments of each call of saccade in a line of shell, also where another program makes the call."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words, found = list(lexer), []
    for index, word in enumerate(words):
        if re.fullmatch(r"(build/|bin/)?saccade", word):
            found.append(
                list(itertools.takewhile(lambda each: not re.fullmatch(r"[|&;<>]+|:::", each), words[index + 1 :]))
            )
        elif word.startswith("saccade "):
            found += calls(word)
    return found


def commands(page: str) -> list[list[str]]:
    script = "".join(blocks(PAGES[page], "sh")).replace("\\\n", " ")
    return [words for line in script.splitlines() for words in calls(line)]


def can_run(words: list[str]) -> bool:
    """The window needs a display, eval a data set, model a network, trax a client, and bench minutes."""
    return words[:1] in (["track"], ["batch"], ["info"]) and not any(map(NEEDS_MORE.fullmatch, words))


def runnable(page: str, *, fovea: bool) -> list[list[str]]:
    return [words for words in commands(page) if can_run(words) and fovea == bool(NEEDS_FOVEA & set(words))]


@pytest.fixture(scope="module")
def mistakes(program):
    """Lists the words of a command that its --help does not allow."""
    help_of = functools.cache(lambda *names: program(*names, "--help").stdout)

    def find(words: list[str]) -> list[str]:
        names: list[str] = []
        while words and re.search(rf"^Subcommands:\n(  .*\n)*  {re.escape(words[0])} ", help_of(*names), re.MULTILINE):
            names, words = [*names, words[0]], words[1:]
        text = help_of(*names)
        values = dict(re.findall(r"^  (?:-\w,)?(--[\w-]+)(?: (\S+))?", text, re.MULTILINE))
        wrong, positionals, rest = [], [], iter(words)
        for word in rest:
            if not word.startswith("--"):
                positionals.append(word)
            elif word not in values:
                wrong.append(word)
            elif values[word]:
                value = next(rest, None)
                has_choices = re.fullmatch(r"[a-z][a-z\d|-]*", values[word])
                if value is None or (has_choices and value not in values[word].split("|")):
                    wrong.append(f"{word} {value}")
        return wrong if re.search(r"^Usage:.*\.\.\.", text, re.MULTILINE) else wrong + positionals[1:]

    return find


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """A drifting texture in 1080p. At two frames a second, it has the manual's late frames and its late times."""
    path = tmp_path_factory.mktemp("manual") / "footage.mp4"
    source = "-f rawvideo -pix_fmt bgr24 -s 2400x1080 -r 2 -i -"
    target = "-vf format=yuv420p,loop=240:1,setpts=N/2/TB,crop=1920:1080:2*n:0 -c:v mpeg4 -q:v 4"
    pixels = texture(0, 1080, 2400, 12).tobytes()
    subprocess.run(["ffmpeg", "-v", "error", *source.split(), *target.split(), path], input=pixels, check=True)
    return path


def shortened(words: list[str]) -> list[str]:
    """The command over only a few frames round those that it names."""
    needs_fovea = bool(NEEDS_FOVEA & set(words))
    if needs_fovea and "--end" in words:
        end = words.index("--end")
        words = words[:end] + words[end + 2 :]
    if words[0] == "info" or "--end" in words or words[1].endswith(".saccade"):
        return words
    frames = [int(frame) for word in words for frame in re.findall(r"@(\d+)$", word)]
    start = ["--start", str(max(min(frames) - 2, 0))] if frames and "--start" not in words else []
    return [*words, *start, "--end", str(max(frames, default=0) + (1 if needs_fovea else 7))]


@pytest.fixture
def run(program, footage, tmp_path, monkeypatch):
    """Runs a command of a page in an empty folder, after making the inputs that it names."""
    monkeypatch.chdir(tmp_path)

    def run_command(page: str, words: list[str], *options):
        after = dict(itertools.pairwise(words))
        inputs = [after.get("track", ""), after.get("--image", "")]
        if "batch" in after:
            table = blocks(PAGES[page] + PAGES["docs/batch.md"], "csv")[0]
            Path(after["batch"]).write_text(table)
            inputs += VIDEO.findall(table)
        for video in map(Path, filter(VIDEO.fullmatch, inputs)):
            if not video.exists():
                video.parent.mkdir(exist_ok=True)
                video.symlink_to(footage)
        if "--import" in after:
            program("track", footage, "--box", "20,96,48,48", "--end", 3, "--out", after["--import"])
        if "--detections" in after:
            Path(after["--detections"]).write_text("".join(f"{n},-1,{99 - 2 * n},99,48,48,0.9\n" for n in range(1, 9)))
        return program(*shortened(words), *options)

    return run_command


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands_have_only_options_that_exist(page, mistakes):
    assert {shlex.join(words): wrong for words in commands(page) if (wrong := mistakes(words))} == {}


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page, fovea=False)])
def test_commands_run(page, run):
    for words in runnable(page, fovea=False):
        result = run(page, words)
        assert result.returncode == 0, f"saccade {shlex.join(words)}\n{result.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page, fovea=True)])
def test_commands_with_the_fovea_run(page, run, model):
    for words in runnable(page, fovea=True):
        result = run(page, words, "--model", model)
        assert result.returncode == 0, f"saccade {shlex.join(words)}\n{result.stderr}"


@pytest.mark.parametrize(
    ("line", "wrong"),
    [
        ("saccade camera:0 --no-such-option", ["--no-such-option"]),
        ("saccade camera:0 --style smudge | cat", ["--style smudge"]),
        ("saccade trak clip.mp4  # a comment", ["clip.mp4"]),
        ("sbatch --wrap 'saccade eval clips --play'", ["--play"]),
    ],
)
def test_a_wrong_word_is_noticed(line, wrong, mistakes):
    assert [mistakes(words) for words in calls(line)] == [wrong]


def test_a_wrong_value_is_noticed(run):
    assert run("README.md", ["track", "clip.mp4", "--box", "20,96,48"]).returncode == 2


def anchors(text: str) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", PAGES[page])):
        name, _, anchor = link.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        if not path.exists() or (anchor and anchor not in anchors(path.read_text())):
            broken.append(link)
    assert broken == []
