"""Has kwlsp check the links and anchors of the project's own Markdown."""

from pathlib import Path

from kwlsp.cli.main import main

PROJECT = Path(__file__).parents[1]
PAGES = ("*.md", "docs/*.md", "contributing/*.md", "tools/*/*.md", "editors/*/*.md", "editors/vscode/walkthrough/*.md")


def test_every_relative_link_and_anchor_resolves(capsys):
    pages = [str(page) for pattern in PAGES for page in PROJECT.glob(pattern)]
    status = main(["check", "--root", str(PROJECT), "--select", "broken-link,broken-anchor,case-mismatch", *pages])
    assert (capsys.readouterr().out, status) == (f"No findings in {len(pages)} pages.\n", 0)
