"""No secret reaches a page or an answer. All the secrets here are made up."""

import json
import random
import string
from itertools import product

import pytest

from kwlsp.pages.omissions import UNREAD
from kwlsp.pages.quoting import FILTERED, OVERLOOKED
from tests.generate.books import SHOP, contents, git, needs_git, read, reasons
from tests.mcp.test_tools import connected

pytestmark = needs_git

NOTEBOOK = {
    "cells": [{"cell_type": "code", "source": ["a = 1\n", 'nb_password = "§"'], "outputs": [{"text": ["shown §"]}]}],
    "metadata": {"colab": {"user": "§"}},
}
# Each § becomes a secret of its own.
PLANTED = {
    "vault.py": "def unlock(password): ...\nclass Vault:\n    def open(self, password): ...",
    "vault_user.py": "from vault import Vault, unlock\nunlock(password='§')\nclass Safe(Vault, password='§'):\n"
    "    def open(self, password='§'): password.unlock(password='§')",
    "out/keyed.py": "from vault import Vault, unlock\nunlock('§')\nclass Keyed(Vault, pin='§'): ...",
    "prod.yml": "crypted: §",
    "crypted.py": "CRYPTED = '§'  # §",
    "local.py": "LOCAL = '§'",
    "assumed.py": "ASSUMED = '§'",
    "local_settings.py": '"""§"""\n# Was §.\nIGNORED = "§"\ndef ignored(host="§"):\n    """§"""',
    "out/built.js": "export const BUILT = '§'",
    "mine.py": "MINE = '§'",
    **dict.fromkeys([".env~", "prod.env.bak", "secrets/db.txt", "terraform.tfstate.1699999999.backup"], "PLAIN=§"),
    **dict.fromkeys(["x.tfvars.json", "credentials.json"], '{"login": "§"}'),
    "secrets.prod.yaml": "# §\nstaging: §",
    "config.yml": "db:\n  password: § # was §\n  secret: |\n    §\nenv:\n- name: API_TOKEN\n  value: §\nport: 8080",
    "config.json": '{"db": {"password": "§", "url": "mysql://a:§@h/d"}, "secrets": {"inner": "§"}, "ftp://a:§@h": 1}',
    "config.toml": '[db]\npassword = """\n§"""',
    "app.ini": "[db]\npassword = §",
    "run.ipynb": json.dumps(NOTEBOOK, indent=1),
    "db.py": '"""See redis://:§@h."""\nURL = "postgres://app:§@h/db"\ndef connect(password="§"):\n    "Use token=§"',
    "api.ts": "/** Try https://me:§@h first. */\nexport const apiKey = '§'\nexport class Api { token = '§' }",
    "Db.java": 'class Db { static final String PASSWORD = "§"; }',
    "wifi.h": '#define WIFI_PASSWORD "§"',
    "db.go": 'package db\nconst clientSecret = "§"',
    "deploy.sh": "export PGPASSWORD=§",
    "SETUP.md": "# Setup\n\nOpen https://me:§@h/ now.\n\n## Use `token=§`",
}
NAMES = [
    "crypted",
    "CRYPTED",
    "LOCAL",
    "ASSUMED",
    "IGNORED",
    "ignored",
    "BUILT",
    "MINE",
    "login",
    "staging",
    "db",
    "password",
    "secret",
    "env",
    "value",
    "url",
    "secrets",
    "inner",
    "nb_password",
    "shown",
    "URL",
    "connect",
    "apiKey",
    "Api",
    "token",
    "PASSWORD",
    "WIFI_PASSWORD",
    "clientSecret",
    "PGPASSWORD",
    "Setup",
    "PLAIN",
]

USED = "unlock", "Vault", "Vault.open"


def planted(make, tmp_path, seed):
    fixture, chance = make(SHOP), random.Random(seed)
    (tmp_path / "ignore").write_text("mine.py\n")
    fixture.write(".gitignore", "local_settings.py\nout/\n")
    fixture.write(".gitattributes", "prod.yml filter=git-crypt\ncrypted.py filter=git-crypt\n")
    fixture.write("local.py", "LOCAL = ''")
    fixture.write("assumed.py", "ASSUMED = ''")
    git(fixture, "init")
    git(fixture, "config", "core.excludesFile", str(tmp_path / "ignore"))
    git(fixture, "add", ".")
    git(fixture, "update-index", "--skip-worktree", "local.py")
    git(fixture, "update-index", "--assume-unchanged", "assumed.py")
    for name, text in PLANTED.items():
        while "§" in text:
            tail = chance.choices(string.ascii_letters + string.digits, k=chance.randrange(12))
            text = text.replace("§", f"PLANTED{chance.randrange(10)}" + "".join(tail), 1)
        fixture.write(name, text + chance.choice(["", "\n", "\r\n"]))
    git(fixture, "add", ".")
    return fixture


@pytest.mark.parametrize(("seed", "words"), [(1, []), (2, ["--tracked", "--no-source"]), (3, ["--include", "*"])])
async def test_no_planted_secret_is_in_a_page_or_an_answer(make, kwlsp, tmp_path, seed, words):
    fixture = planted(make, tmp_path, seed)
    kwlsp(fixture, "generate", *words)
    assert [name for name, page in contents(fixture).items() if b"PLANTED" in page] == []
    assert kwlsp(fixture, "check", "--format", "json").json == []
    # Another generator's pages bring even the ignored files into the index.
    for name in PLANTED:
        fixture.write(f"other/{name}_kw.md", f"# Keyword Index: `{name}`\n\n- **Original File**: [x](../{name})\n")
    answers = []
    for form in ("text", "json"):
        answers += (kwlsp(fixture, "symbols", name, "--format", form).out for name in NAMES)
        for more in ([], ["--source"]):
            answers.append(kwlsp(fixture, "show", *NAMES, *PLANTED, "--format", form, *more).out)
    for name in PLANTED:
        answers.append(kwlsp(fixture, "show", *NAMES, "--in", name, "--source", "--format", "json").out)
        answers.append(kwlsp(fixture, "outline", name, "--format", "json").out)
    for command, name in product(("uses", "implementations"), USED):
        answers += (kwlsp(fixture, command, name, "--format", form).out for form in ("text", "json"))
    async with connected(fixture) as agent:
        calls = [("symbols", {"query": name}) for name in NAMES] + [("outline", {"file": name}) for name in PLANTED]
        calls += [("show", {"name": name, "source": True}) for name in (*NAMES, *PLANTED)]
        calls += [(tool, {"name": name}) for tool, name in product(("uses", "implementations"), USED)]
        answers += [(await agent.client.call_tool(*call)).content[0].text for call in calls]
    assert [line for answer in answers for line in answer.split("\n") if "PLANTED" in line] == []
    assert all(f'"{name}"' in "".join(answers) for name in ("IGNORED", "CRYPTED", "login", "apiKey"))
    assert all(f"{name}:" in "".join(answers) for name in ("vault_user.py:2", "vault_user.py:3", "out/keyed.py:2"))


def test_what_is_left_of_each_kind_of_file(make, kwlsp, generate, tmp_path):
    fixture = planted(make, tmp_path, 1)
    skipped = reasons(generate(fixture), "skipped")
    assert [skipped[name] for name in ("prod.yml", "local.py", "assumed.py")] == [FILTERED, OVERLOOKED, OVERLOOKED]
    assert (skipped["app.ini"], "- [app.ini](../app.ini) <!--" in read(fixture, "docs/index.md")) == (UNREAD, True)
    data = read(fixture, "docs/config.yml_docs.md")
    assert ("`db.password`" in data, "8080" in data, "```" in data) == (True, False, False)
    assert 'URL = "postgres://app:•••' in read(fixture, "docs/db.py_docs.md")
    assert '"a = 1\\n"' in read(fixture, "docs/run.ipynb_docs.md")

    def signature(name, file):
        return kwlsp(fixture, "show", name, "--in", file, "--format", "json").json["definitions"][0]["signature"]

    assert (signature("port", "config.yml"), signature("IGNORED", "local_settings.py")) == ("port: 8080", "IGNORED")


def test_a_page_does_not_depend_on_a_masked_value(make, generate):
    """A checksum of the real text would let a reader test guesses."""
    fixture = make("--- a.py\npassword = 'first'\n--- b.yml\nhost: first")
    generate(fixture)
    fixture.write("a.py", "password = 'other'\n")
    fixture.write("b.yml", read(fixture, "b.yml").replace("first", "other"))
    assert generate(fixture).json["written"] == []


def test_an_overlooked_file_without_changes_keeps_its_pages(shop, generate):
    git(shop, "init")
    git(shop, "add", ".")
    git(shop, "update-index", "--skip-worktree", "shop/cart.py")
    assert generate(shop, "--check").status == 0


def test_the_exclude_lists_add_up(make, generate):
    fixture = make("""
        --- kwlsp.toml
        exclude = ["app/above.py", "*.toml"]
        --- app/pyproject.toml
        [tool.kwlsp]
        exclude = ["./first.py"]
        --- app/kwlsp.toml
        exclude = ["second.py", "!first.py"]
    """)
    for name in ("above", "first", "second", "kept"):
        fixture.write(f"app/{name}.py", "")
    generate(fixture, "--root", "app")
    assert [name for name in contents(fixture, "app/docs") if "_docs" in name] == ["kept.py_docs.md"]


@pytest.mark.parametrize("words", [["generate"], ["check", "--fix"]])
def test_a_setting_that_is_not_understood_stops_writing(shop, kwlsp, words):
    shop.write("kwlsp.toml", '[generate]\nexclude = ["new.py"]\n')
    shop.write("new.py", "")
    before, ran = contents(shop), kwlsp(shop, *words)
    assert (ran.status, "move it above [generate]" in ran.err, contents(shop)) == (2, True, before)


@pytest.mark.parametrize(
    ("fault", "said"),
    [("ownership", "dubious ownership"), ("empty", "tracks no file"), ("no git", "not installed"), ("", "not a git")],
)
def test_nothing_is_written_when_git_cannot_answer(make, kwlsp, monkeypatch, fault, said):
    fixture = make(SHOP)
    if fault:
        git(fixture, "init")
    if fault == "ownership":
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", fixture.path("none"))
    if fault == "no git":
        monkeypatch.setenv("PATH", "")
    ran = kwlsp(fixture, "generate", "--tracked")
    assert (ran.status, said in ran.err, contents(fixture)) == (2, True, {})
