"""Runs the examples of the README and docs, a page at a time, in a scratch folder.

A block that opens with `# name.ext` is saved as that file. Other Python blocks are run. In a
console block each `$` line is run, and every line shown under it must be in its output. An
sh block installs things or starts servers, so only the arguments of its commands are checked.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from support.commands import COMMAND, ROOT

from yokohama.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    examples = re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
    assert examples
    for example in examples:
        command, *shown = example.splitlines()
        if re.fullmatch(r"yokohama [^|&;<>*?$`~]*", command):  # nothing in it needs a shell
            how = {"args": [*COMMAND, *shlex.split(command, comments=True)[1:]]}
        else:
            how = {"args": command, "shell": True, "env": os.environ | {"PATH": path}}
        done = subprocess.run(**how, capture_output=True, text=True)
        expected = re.search(r"# exits with (\d+)", command)
        assert done.returncode == (int(expected[1]) if expected else 0), done.stdout + done.stderr
        for line in shown:
            assert line.strip(". ") in done.stdout + done.stderr, command


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, block) for language, block in found if language in languages]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def run_blocks(page, run_console):
    """Save the page's files and run its commands. Returns its other Python, as one script."""
    script = ""
    for language, block in blocks(page, "python", "console", "toml"):
        if name := re.match(r"# (\w+\.\w+)\n", block):
            Path(name[1]).write_text(block, "utf-8")
        elif language == "python":
            script += block
        elif language == "console":
            run_console(block)
    return script


@pages_with("python", "console")
def test_the_examples_run(page):
    if script := run_blocks(page, run_console):
        subprocess.run([sys.executable, "-c", script], check=True)


def test_the_commands_in_sh_blocks_have_valid_arguments():
    text = "".join(block for page in PAGES for _, block in blocks(page, "sh"))
    lines = re.findall(r"(?:^|&&) *yokohama (.*)", text, re.M)
    assert lines
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        typer.main.get_command(app).commands[name].make_context(name, arguments)


def test_links_lead_somewhere():
    pattern = r"\]\((?!http)([^)#]*)#?([^)]*)\)"
    links = [
        (page, *link) for page in PAGES for link in re.findall(pattern, page.read_text("utf-8"))
    ]
    assert links
    for page, target, anchor in links:
        path = page.parent / target if target else page
        assert path.exists(), (page.name, target)
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in anchors, (page.name, target, anchor)


def test_the_paths_on_the_architecture_page_exist():
    page = (ROOT / "docs/design/architecture.md").read_text("utf-8")
    paths = re.findall(r"`([\w/]+(?:\.py|/))`", page)
    assert paths
    assert not [
        p for p in paths if not (ROOT / "yokohama" / p).exists() and not (ROOT / p).exists()
    ]


def test_the_pages_that_the_source_names_exist():
    files = [*ROOT.glob("yokohama/**/*.py"), *ROOT.glob("yokohama/static/*.html"), *PAGES]
    named = {
        path for file in files for path in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))
    }
    assert named
    assert not [path for path in named if not (ROOT / path).exists()]
