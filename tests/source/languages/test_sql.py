import pytest

from tests.source.reading import check_uses, declared, imported, shown


def test_tables_and_their_columns():
    text = """
        CREATE TABLE IF NOT EXISTS port.boats (
            id int PRIMARY KEY, -- create table no (a int)
            "hull size" numeric(4, 1) DEFAULT 'a, b',
            key text,
            crew STRUCT<name STRING, age INT>,
            CONSTRAINT one UNIQUE (id), KEY by_id (id)
        );
        CREATE INDEX by_size ON boats (id);
        ALTER TABLE port.boats ADD COLUMN flag text, ADD CONSTRAINT two CHECK (id > 0);
    """
    columns = [f"column port.boats.{name}" for name in ("id", "hull size", "key", "crew", "flag")]
    assert declared("sql", text) == ["table port.boats", *columns]


@pytest.mark.parametrize(
    "written", ["`my-sea.port.boats`", "my-sea.port.boats", '"my-sea"."port"."boats"', "[my-sea].[port].[boats]"]
)
def test_each_dialect_quotes_in_its_own_way(written):
    assert declared("sql", f"create or replace external table {written} options (a = 1)") == ["table my-sea.port.boats"]


def test_views_functions_and_ctes():
    text = """
        create materialized view busy as
        with recursive calls (n) as (select cast(a as int) as hour from log as l), quiet as not materialized (select 1)
        select count(*) over w as total from calls window w as (), v as ();
        create function fee(days int) returns int as $$ select 1 as no; $$ language sql
        GO
        CREATE PROC dbo.sweep AS BEGIN SELECT 1 END
    """
    assert declared("sql", text) == [
        "view busy",
        "cte busy.calls file",
        "column busy.calls.hour file",
        "cte busy.quiet file",
        "column busy.total file",
        "function fee",
        "function dbo.sweep",
    ]


DBT = """
    {# Turns knots into km/h. #}

    {% macro to_kmh(column) -%} {{ column }} * 1.852 {%- endmacro %}
    {# {{ ref('old') }} #}
    create table {{ this }}_copy (a int);
    select {{ to_kmh("speed") }} as kmh from {{ ref('trips') }} join {{ ref("fleet", "boats") }}
    where day = '{{ var('day') }}'
"""


def test_dbt_declares_macros_and_imports_models():
    assert declared("sql", DBT) == ["macro to_kmh", "column kmh file"]
    assert imported("sql", DBT) == [("trips", "", "trips"), ("boats", "", "boats")]


def test_signatures_and_comments():
    assert shown("sql", DBT, "to_kmh") == ("{% macro to_kmh(column) -%}", "Turns knots into km/h.")
    assert shown("sql", "-- Who is in.\ncreate view here as select 1", "here") == ("create view here", "Who is in.")
    assert shown("sql", "create table t (\n  a int, -- In metres.\n  b int)", "a") == ("a int", "In metres.")


def test_uses():
    check_uses("sql", "select «a|TEXT», '«b|STRING»', {{ «c|NAME»() }} -- «d|COMMENT»")


def test_inserted_rows_are_skipped():
    text = "insert into a (b, c) values (1, 'it''s); create table no ('), (f(2), '');\ncreate table last (d int);"
    assert declared("sql", text) == ["table last", "column last.d"]
