"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
PAGES = [
    PROJECT / "README.md",
    PROJECT / "CONTRIBUTING.md",
    *sorted((PROJECT / "docs").glob("*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# An example that reads one of the user's own files cannot run here.
USERS_FILE = re.compile(
    r'^[^#\n]*(load(_scene)?|add_mesh|add_urdf)\("[^"]+\.(json|bvh|glb|vrm|obj|stl|urdf)"',
    re.MULTILINE,
)

# Ray may start only where it can reach nothing, so tests/test_ray.py runs such an example.
RAY = re.compile(r"^\s*(from|import) ray\b|\bray=", re.MULTILINE)


def examples(page):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [block for block in blocks if not USERS_FILE.search(block) and not RAY.search(block)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        exec(compile(example, str(page), "exec"), names)
    assert "rw" in names


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[[^]]+\]\(([^)]+)\)", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert sorted(PROJECT / name for name in listed) == sorted(PAGES[1:])


def test_every_extra_is_described():
    section = (PROJECT / "pyproject.toml").read_text("utf-8").split("optional-dependencies]")[1]
    extras = re.findall(r"^(\w+) = ", section.split("\n[")[0], re.MULTILINE)
    table = (PROJECT / "docs/installing.md").read_text("utf-8").split("## Extras")[1].split("##")[0]
    assert extras and [name for name in extras if f"`{name}`" not in table] == []
