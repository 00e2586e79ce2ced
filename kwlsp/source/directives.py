"""Recognises the comments that instruct a tool, such as a linter or a bundler. They are no documentation."""

from kwlsp.base.regexes import lazy_regex

# These have a shape that prose does not have, so they count in any comment.
_ANYWHERE = (
    r"[@#]__[A-Z_]+__|NOLINT|NOSONAR|NOPMD|CHECKSTYLE\b|LCOV_EXCL|GCOVR?_EXCL|IWYU pragma|\$NON-NLS|\$Flow[A-Z]"
    r"|@(?:no)?flow\b|@ts-|@jsx|@formatter:|@vite-ignore|@codeCoverageIgnore|@(?:psalm|phpstan|phan)-(?:suppress|ignore)"
    r"|-?@diagnostic\b|:(?:nodoc|nocov|stopdoc|startdoc|reek):|<reference |<editor-fold|</editor-fold"
    # Most tools are switched with their name and a verb, as in `eslint-disable`, `swiftlint:enable` and `c8 ignore`.
    r"|(?:[a-z][\w-]*(?:lint|check|format|fmt|cop|sec|cs|spell)|prettier|biome|dprint|stylua|spotless|standard|steep"
    r"|checkov|trivy|deepsource)[-:] ?(?:ignore|disable|enable|suppress|skip|off|on)\b"
    r"|(?:istanbul|c8|v8|node:coverage|clang-format|ReSharper|yamllint|jshint)"
    r" (?:ignore|disable|enable|restore|off|on)\b"
    r"|eslint(?:-env\b| ++[\w/@-]++ *+:)|shellcheck \w++=|no(?:qa|sec|lint|semgrep|inspection)\b|pyre-[a-z]"
)
# These are settings, which a doc comment may also show in an example.
_IN_PLAIN_COMMENTS = (
    r"!/|-\*-|\+build\b|\+[a-z0-9]++[:=]\S|#?(?:end)?region\b(?! [a-z])|MARK:|pragma: ?\w|globals? [\w$]++(?:$|[,:])"
    r"|(?:mypy|pylint|flake8|ruff|pyright|pyrefly|pytype|ty|type|fmt|yapf|isort|vim|(?:en)?coding|cython|distutils|tslint"
    r"|luacheck|selene|sqlfluff|rubocop|typed|frozen.string.literal|warn.indent|shareable.constant.value|sourcery"
    r"|yaml-language-server|renovate|lint|codespell):"
)
_DIRECTIVE = lazy_regex(rf"\s*+(?:{_ANYWHERE})")
_PLAIN_DIRECTIVE = lazy_regex(rf"\s*+(?:{_ANYWHERE}|{_IN_PLAIN_COMMENTS})")


def is_directive(line: str, in_doc_comment: bool) -> bool:
    """`line` is a line of a comment, without the comment's markers."""
    return bool((_DIRECTIVE if in_doc_comment else _PLAIN_DIRECTIVE).match(line))
