"""Ruby."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Ruby",
        folder="ruby",
        fence="ruby",
        grammar="tree_sitter_ruby.language",
        file_names=("rakefile", "gemfile", "podfile", "vagrantfile"),
        suffixes=(".rb", ".rake", ".gemspec", ".ru"),
        interpreters=("ruby",),
        separator="::",
        line_comment="#",
        self_names=("self",),
        constructor="initialize",
        has_global_names=True,
        markup="tags.JSDOC",
        name_pattern=r"[^\s:@$]+",  # A name has no sigil, and may be `empty?`, `size=` or `<=>`.
        members_need_self=False,
        calls_need_brackets=False,
        mixin_keywords="include|extend|prepend",
    ),
)
