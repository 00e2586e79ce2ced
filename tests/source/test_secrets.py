"""All secrets here are made up. Tokens are put together from parts, so that no scanner takes them for real ones."""

import random
import re
import string

import pytest

from kwlsp.pages.quoting import looks_secret
from kwlsp.source.secrets import MASK, masked

# What stands between « and » is masked, and nothing else.
CODE = [
    'URL = "postgres://app:«pw»@host/db"',
    'URL = "amqp://:«p@ss/1»@host:5672/"',
    'DB_PASSWORD = "«swordfish»"',
    "password: str = '«correct horse»'",
    'const apiKey: string | null = "«abc»";',
    'static const char secret[] = "«open sesame»";',
    'var password string = "«hunter»"',
    'token := "«t0ps3cret»"',
    'ACCESS_TOKEN = b"«abcdefgh»"',
    '#define WIFI_PASS "«swordfish»"',
    "$config['db_password'] = '«swordfish»';",
    "{ 'client_secret' => '«swordfish»' }",
    'connect(user="app", passwd="«swordfish»")',
    'os.environ.get("DB_PASSWORD", "«swordfish»")',
    'process.env.JWT_SECRET || "«swordfish»"',
    'builder.setPassword("«swordfish»")',
    'let password = String::from("«hunter22»");',
    'if password == "«swordfish»":',
    "CREATE USER app WITH PASSWORD '«swordfish»';",
    "create user app identified by '«swordfish»';",
    'variable "db_password" {\n  type = string\n  default = "«swordfish»"\n}',
    '"Server=db;Password=«swordfish»;Port=1"',
    'get("https://h/x?access_token=«abcd1234»&page=2")',
    '{"Authorization": "«Bearer abcd1234»"}',
    'PASSWORD_OLD = """«hunter22»"""',
    "# password: «swordfish»",
    'X = "«9f86d081884c7d659a2feaa0c55ad015»"',
    'hook("https://hooks.example.com/services/T01/«Zx8Qp2LmN7vB4kW9rT3yH6sD»")',
    'k = "-----BEGIN PRIVATE KEY-----\\n«' + "Ab1+" * 16 + '»\\n«Qw==»\\n-----END PRIVATE KEY-----"',
    *(f'x("«{prefix}{"a" * 40}»")' for prefix in ("sk-svcacct-", "sk-abcT3BlbkFJ", "AIza", "hf_", "ghp_", "glpat-")),
    f'x("«{"ASIA"}{"B" * 16}»")',
    # Ordinary code follows.
    "def log_in(user, password: str, token: Float32Array = None): connect(password=password, token=next_token2)",
    'password = input("Password: ")',
    'print("Password: " + hint + "!")',
    'password = os.environ["DB_PASSWORD"] or getenv("DB_PASSWORD")',
    'PASSWORD = "password"; label = { password: "Enter your password" }; secret = ""',
    'url = f"postgres://{user}:{password}@host/db" + "http://localhost:8080/@scope/name"',
    'eos_token = "</s>"; token = "("; rule = { token: "keyword.operator" }; token_type = "identifier"',
    'if token == "identifier": raise Error("Unexpected token: end")',
    'key = "layer1.weight"; pass_name = "b2b_fusion"; fields = ["password", "email2"]',
    "# The password: it must be long.\n# Pass `aligned=0` here.",
    'COMMIT = "58b661cda2c002a8e1ac3bee494bfe1f7420437c"  # https://example.com/a/blob/58b661cda2c002a8e1ac3bee494bfe1f',
    "#include <ATen/core/MT19937RNGEngine.h>\ndispatch_cutlassF_f16_sm50(0.797884560802865355879892119868763737E-1f);",
    'ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"',
]
BARE = [
    "export DB_PASSWORD=«swordfish»",
    "PASSWORD ?= «swordfish»",
    "mysql --password=«swordfish» shop",
    "```yaml\npassword: «swordfish»\n```",
    "PASSWORD=$1; TOKEN=$(cat file); SECRET=${SECRET}",
    "Use the --password option.\n\npassword: string",
]


@pytest.mark.parametrize(("text", "is_bare"), [(text, False) for text in CODE] + [(text, True) for text in BARE])
def test_only_the_secret_is_masked(text, is_bare):
    expected = re.sub("«(.*?)»", lambda secret: MASK * len(secret[1]), text)
    assert masked(re.sub("[«»]", "", text), is_bare) == expected


def test_nearly_every_random_token_is_known_without_a_name():
    chance = random.Random(1)
    tokens = ["".join(chance.choices(string.ascii_letters + string.digits, k=40)) for _ in range(1000)]
    assert sum(token in masked(f'f("{token}")', False) for token in tokens) <= 10


@pytest.mark.parametrize(
    "name",
    [
        ".env~",
        "a/.env.local",
        "prod.env.bak",
        "x.tfvars.json",
        "terraform.tfstate.1699999999.backup",
        "secrets.prod.yaml",
        "secrets/db.txt",
        "credentials.json",
        "client_secret_1.json",
        ".git-credentials",
        "#.env#",
        "id_rsa.old",
        ".aws/config",
    ],
)
def test_a_file_that_looks_secret(name):
    assert looks_secret(name)


@pytest.mark.parametrize("name", [".env.example", "secrets.py", "secrets/vault.go", "docs/secrets.md", "keys.json"])
def test_a_file_that_does_not(name):
    assert not looks_secret(name)
