"""SQL of any dialect, with the Jinja of a dbt project. No one grammar reads all of that, so it has none."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="SQL",
        folder="sql",
        fence="sql",
        suffixes=(".sql", ".ddl", ".psql", ".pgsql", ".hql"),
        line_comment="--",
        has_block_comments=True,
        has_global_names=True,
        words_are_text=True,
    ),
)
