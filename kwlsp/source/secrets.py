"""Recognises a file that probably holds a secret, by its name or by its text."""

import re

_NAME = re.compile(
    r"""(?:^|/)(?:
        \.env(?:[._-][^/]*)? | [^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate(?:\.backup)?)
      | id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | [._]netrc | kubeconfig
      | \.(?:envrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token|dev\.vars)
      | \.?(?:credentials|secrets?|client_secret[^/]*)(?:\.(?:json|ya?ml|toml|ini|cfg|conf|txt|properties))?
      | \.(?:ssh|aws|gnupg|kube)/.* | \.docker/config\.json
    )\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATES = (".example", ".sample", ".template", ".dist")
# Each starts with a literal, which is searched for many times faster than an alternation.
_TEXTS = tuple(
    map(
        re.compile,
        (
            r"PRIVATE KEY(?: BLOCK)?-----(?s:.{0,300}?)[A-Za-z0-9+/]{40}",
            r"PuTTY-User-Key-File-\d",
            r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
            r"AKIA(?<![A-Za-z0-9+/]AKIA)[A-Z2-7]{16}\b(?<!EXAMPLE)",
            r"gh[pousr]_[A-Za-z0-9]{36}\b",
            r"github_pat_\w{80}",
            r"glpat-[\w-]{20}",
            r"xox[abpr]-\d{8,20}-[A-Za-z0-9-]{20}",
            r"k_live_[A-Za-z0-9]{24}",
            r"sk-(?:ant|proj)-[\w-]{60}",
        ),
    )
)


def has_secret_name(relative: str) -> bool:
    return bool(_NAME.search(relative)) and not relative.endswith(_TEMPLATES)


def holds_secret(text: str) -> bool:
    return any(pattern.search(text) for pattern in _TEXTS)
