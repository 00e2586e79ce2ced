"""Recognises secrets by their shape, and the files that exist to hold them by their names."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

from kwlsp.base.text import Span

MASK = "•"  # Unlike `*`, it ends no comment and is no markup.

_FILE_NAME = re.compile(
    r"""(?:^|/)\#?(?:
        (?:[^/]*[._-])?(?:secrets?|credentials?|passwords?|creds)(?:[._-][^/]*|/.*)?
      | [^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)(?:[._-][^/]*)?
      | (?: id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)? | [._]netrc | kubeconfig
          | \.(?:envrc|npmrc|pypirc|pgpass|htpasswd|dockercfg|s3cfg|vault-token|dev\.vars)
        )(?:\.(?!pub\Z)[^/]*)?
      | \.(?:ssh|aws|gnupg|kube)/.* | \.docker/config\.json
    )[~\#]?\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATES = (".example", ".sample", ".template", ".dist")

# Each pattern starts with a literal, which is searched for many times faster than an alternation.
_ISSUED_TOKENS = tuple(
    map(
        re.compile,
        (
            r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
            r"A(?<![A-Za-z0-9]A)(?:[KS]IA[A-Z0-9]{16}\b(?<!EXAMPLE)|Iza[\w-]{30,})",
            r"gh[pousr]_[A-Za-z0-9]{30,}",
            r"github_pat_\w{60,}",
            r"glpat-[\w-]{20,}",
            r"hf_(?<!\whf_)[A-Za-z0-9]{30,}",
            r"xox[abprs]-\d{8,}-[A-Za-z0-9-]{10,}",
            r"k_live_[A-Za-z0-9]{20,}",
            r"sk-(?<![A-Za-z0-9]sk-)(?:(?:ant|proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{32,}|\w{0,99}T3BlbkFJ\w*)",
            r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}",
        ),
    )
)
_PRIVATE_KEY = re.compile(r"PRIVATE KEY(?: BLOCK)?-----(?=.{0,300}?[A-Za-z0-9+/]{40})(.*?)(?:-----END|\Z)", re.DOTALL)
_BASE64 = re.compile(r"(?<!\\)[A-Za-z0-9+/=]{4,}")
_URL_PASSWORD = re.compile(r"://[^\s/:@\"'`]{0,200}+:(?!\d+/)([^\s\"'`]{1,200})@")
_LONG_WORD = re.compile(r"(?<![\w+/\\%-])[\w+/-]{24,}+={0,2}", re.ASCII)
_LETTER_RUN = re.compile(r"[A-Z]{8,}|[A-Z][a-z]{2,}|[a-z]{3,}")
_UNPRONOUNCEABLE = re.compile(r"(?i)\A[^aeiouy]+\Z|[^aeiouy]{5}|q[^u]|j[^aeiou]")
_GIVING = re.compile(r"""(?:[=:]\s*["']|\w=|Bearer )\Z""")
_DIGIT_BESIDE_LETTER = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)")
_CHECKSUM = re.compile(r"hash|sha|md5|sum|digest|commit|rev|tag|version|id\b|expect", re.IGNORECASE)

_QUOTED = r"""(?P<quote>\"\"\"|'''|["'`])(?P<text>(?:(?!(?P=quote))[^\\\n]|\\.){1,2000}+)(?P=quote)"""
# This is matched in lower-case text. It starts at the word that makes a name suspect, and ends after the value.
_GIVEN = re.compile(
    rf"""(?:pass|pw|secret|token|key|auth|credential|identified\ by)[\w-]{{0,60}}+(?P<end>)
    (?:
        (?:["'`][\])]{{0,2}}|\[\w*\])?
        (?P<operator>
            (?:(?<!["']):?\ [\w.&<>|?\[\]\ ]{{1,40}}?)?\ *+(?:[:?]?=|=>)\s*+  # with or without a type
          | \ *+(?:[=!]==?|\|\||\?\?|or\b|:-?|\()\s*+
          | (?<=["']),\ *+(?:default\ ?=\ ?)?                        # get("NAME", "default")
          | \ *+\{{[^{{}}]{{0,300}}?\bdefault\ *+=\ *+                # Terraform's variable
          | [\ \t]++
        )
        (?P<call>(?:new\ )?[\w.:\[\]]{{0,40}}+\(\s*+)?[bfrul@]{{0,2}}{_QUOTED}
      | (?P<bare_operator>=|:-|[\ \t]*+(?::|[:?]?=)[\ \t]++|\ )(?P<bare>[^\s"'`]{{1,500}}+)
    )""",
    re.VERBOSE,
)
_NAME_START = re.compile(r"[\w-]*\Z")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ALWAYS_SECRET = re.compile(
    r"(?:pass ?(?:word|wd|phrase|code)|secret|identified by"
    r"|(?:api|secret|private|access|auth|signing|encryption|master|license) ?key(?: base)?"
    r"|(?:^|\b(?:db|user|admin|root|smtp|mail|ftp|wifi|mysql|redis|pg) ?)(?:pass|pwd?))s?\Z"
)
_MAYBE_SECRET = re.compile(r"pass(?:word|wd)|\b(?:secrets?|token|credentials?)\b|\b(?:pass|pwd?|auth|authorization)\Z")
_PLACEHOLDER = re.compile(r"\$[{(]|\{\{|\{[\w.]*\}|#\{|\A(?:\$(?:[A-Z_]\w*|[a-z_]+|\d)|%(?:\(\w+\))?[sv]|%\w+%|<.*>)\Z")
_TYPE_OR_CONSTANT = re.compile(r"(?i:str|string|bytes|int|bool|any|true|false|null|none|nil|yes|no|read|write)[,;]?")
_SETTER = re.compile(r"(?i:get|put|set|fetch|define|env|config|option|argument)\w*\(.[\w.-]*\Z")
_LEXERS_TOKEN = re.compile(r"[a-z]{1,12}|[a-z_-]+(?:\.[a-z_-]+)+")
_COMMENT = re.compile(r"(?:^|\s)(?:#+|//+|/?\*+|--)\s")
_LINE_REST = re.compile(r"""[ \t]*+(?:\#|\*/|["'`\n]|\Z)""")


class Suspicion(IntEnum):
    """How likely a name makes it that its value is a secret."""

    NONE = 0
    KEY = 1  # Most keys are those of a mapping.
    POSSIBLE = 2
    TOKEN = 3  # A lexer's tokens are short.
    CERTAIN = 4


def has_secret_name(relative: str) -> bool:
    return bool(_FILE_NAME.search(relative)) and not relative.endswith(_TEMPLATES)


def suspicion(name: str) -> Suspicion:
    words = " ".join(_WORD.findall(name)).lower()
    if _ALWAYS_SECRET.search(words):
        return Suspicion.CERTAIN
    if words.endswith("token"):
        return Suspicion.TOKEN
    if _MAYBE_SECRET.search(words):
        return Suspicion.POSSIBLE
    return Suspicion.KEY if words.endswith("key") else Suspicion.NONE


def masked(text: str, has_bare_strings: bool = True) -> str:
    """Return the text, as long as it was, with a mask for each character of a secret."""
    return with_masks(text, secret_spans(text, has_bare_strings))


def with_masks(text: str, spans: Iterable[Span]) -> str:
    return "".join(outside + _filled(inside, MASK) for outside, inside in _split(text, spans))


def blank_except(text: str, kept: Iterable[Span]) -> str:
    return "".join(_filled(outside, " ") + inside for outside, inside in _split(text, kept))


def _split(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, str]]:
    """Yield the whole text in pairs: what lies before a span, and what lies in it. The spans may overlap."""
    end = 0
    for span in sorted(spans):
        start = max(span.start, end)
        yield text[end:start], text[start : span.end]
        end = max(end, span.end)
    yield text[end:], ""


def _filled(text: str, character: str) -> str:
    """Replace all but the line ends."""
    return "\n".join([character * len(line) for line in text.split("\n")])


def secret_spans(text: str, has_bare_strings: bool) -> Iterator[Span]:
    """With `has_bare_strings`, a value needs no quotes, as in a shell script. In most code it would be a name."""
    for pattern in _ISSUED_TOKENS:
        yield from (Span(*match.span()) for match in pattern.finditer(text))
    for key in _PRIVATE_KEY.finditer(text):
        is_closed = key.end(1) < key.end()
        runs = _BASE64.finditer(text, *key.span(1))
        yield from (Span(*run.span()) for run in runs if is_closed or len(run[0]) >= 40)
    yield from (Span(*url.span(1)) for url in _URL_PASSWORD.finditer(text) if not _PLACEHOLDER.search(url[1]))
    for run in _LONG_WORD.finditer(text):
        start, before = run.start(), text[max(0, run.start() - 80) : run.start()]
        # After a host name, a slash divides a path. Elsewhere it may be a digit of Base64.
        for word in run[0].split("/") if before.endswith(".") else [run[0]]:
            if _is_random(word, before):
                yield Span(start, start + len(word))
            start += len(word) + 1
    yield from _given_to_names(text, has_bare_strings)


def _is_random(word: str, before: str) -> bool:
    """Tell a token from an identifier or a path, which are mostly words, and from a number or a checksum."""
    if len(word) < 24 or not _DIGIT_BESIDE_LETTER.search(word):
        return False
    plain_parts = [part for part in re.split("[_+/-]", word) if len(part) > 1 and (part.islower() or part.isupper())]
    if len(plain_parts) >= max(3, len(word) / 24):
        return False
    if word.islower() or word.isupper():
        is_value = bool(_GIVING.search(before)) and not _CHECKSUM.search(before)
        return is_value and len(word) >= 32 and len(_DIGIT_BESIDE_LETTER.findall(word)) >= len(word) / 5
    is_mixed = min(sum(map(str.isupper, word)), sum(map(str.islower, word))) >= len(word) / 7
    words = (run for run in _LETTER_RUN.findall(word) if len(run) >= 8 or not _UNPRONOUNCEABLE.search(run))
    return is_mixed and sum(map(len, words)) < len(word) / 2


def _given_to_names(text: str, has_bare_strings: bool) -> Iterator[Span]:
    lower, at = text.encode("ascii", "replace").decode().lower(), 0  # `lower` alone could change the length.
    while match := _GIVEN.search(lower, at):
        at = match.end("end")  # The value may hold another name, as in `key = "password=x"`.
        before = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        prefix = _NAME_START.search(before[-60:])
        name = (prefix[0] if prefix else "") + text[match.start() : at]
        level = suspicion(name)
        if level is Suspicion.NONE:
            continue
        if match["bare"]:
            span, level = _bare_value(text, match, name, before, has_bare_strings, level)
        else:
            span, level = Span(*match.span("text")), _of_quoted(match, name, before, level)
        if _is_secret(span.of(text), name, level):
            yield span


def _of_quoted(match: re.Match[str], name: str, before: str, level: Suspicion) -> Suspicion:
    """Lower a name's suspicion, unless the literal is plainly its value."""
    operator, after_name = match["operator"].strip(), match.string[match.end("end")]
    if before.count(match["quote"]) % 2 and after_name != match["quote"]:
        return Suspicion.NONE  # The quote ends a string that the name is in, as in `"Password: " + x + "!"`.
    if not operator:  # Such as `#define NAME "x"`, `set(NAME "x")`, `--name "x"` and SQL's `PASSWORD 'x'`.
        is_sql = match["quote"] == "'" and level is Suspicion.CERTAIN and not _COMMENT.search(before)
        is_given = name.isupper() or name.startswith("--") or "define" in before or is_sql
    elif operator.startswith(","):
        is_given = bool(_SETTER.search(before))
    else:
        is_given = operator != "(" or name.lower().startswith(("set", "with"))
    is_compared = operator.endswith(("==", "!=")) and level is not Suspicion.CERTAIN
    if not is_given:
        return Suspicion.NONE
    return min(level, Suspicion.POSSIBLE) if match["call"] or is_compared else level


def _bare_value(
    text: str, match: re.Match[str], name: str, before: str, has_bare_strings: bool, level: Suspicion
) -> tuple[Span, Suspicion]:
    span, operator = Span(*match.span("bare")), match["bare_operator"]
    is_in_string = bool(before.count('"') % 2 or before.count("'") % 2)
    if operator == " ":
        return span, min(level, Suspicion.POSSIBLE) if name.startswith("--") else Suspicion.NONE
    if is_in_string or "://" in before:  # A URL or a connection string goes on with other fields.
        span = Span(span.start, span.start + len(re.split(r"[&;]|\\n", span.of(text))[0]))
    elif not (has_bare_strings or _COMMENT.search(before)):
        return span, Suspicion.NONE
    is_sentence = operator[-1].isspace() and not _LINE_REST.match(text, span.end)
    value = span.of(text)
    is_code = _TYPE_OR_CONSTANT.fullmatch(value) or re.search(r"\A[$%|>{\[(]|\w\(|[,;:)]\Z", value)
    return span, Suspicion.NONE if is_sentence or is_code else level


def _is_secret(value: str, name: str, level: Suspicion) -> bool:
    if level is Suspicion.NONE or _PLACEHOLDER.search(value) or not any(map(str.isalnum, value)):
        return False
    name_words, value_words = ({word.lower() for word in _WORD.findall(each)} for each in (name, value))
    has_digit = any(map(str.isdigit, value))
    if value.isascii() and not has_digit and (value_words <= name_words or (" " in value and name_words & value_words)):
        return False  # It is a label, as in `PASSWORD = "password"` or `password: "Enter your password"`.
    value = re.sub(r"\A(?:Bearer|Basic|[Tt]oken) ", "", value)
    if level is Suspicion.CERTAIN:
        return True
    if len(value) < 6 or " " in value or value[0] in "<[":
        return False
    if level is Suspicion.KEY:
        return len(value) >= 16 and len(_DIGIT_BESIDE_LETTER.findall(value)) >= len(value) / 4
    is_lexers = name_words == {"token"} and bool(_LEXERS_TOKEN.fullmatch(value))
    return has_digit or (level is Suspicion.TOKEN and not is_lexers)
