from kwlsp.source.docs import DocReader
from tests.source.reading import check_uses, declared, imported, shown, source

TEXT = """
    local tide = require "sea.tide"
    local insert, LIMIT = table.insert, 3
    local M = {}
    --- Ties a boat up.
    -- @param knots how many
    function M.moor(knots) local turns = 1 end
    M.leave = function() end
    M.depth = 3
    local function helper() end
    function Boat:sink() end
    return M
"""


def test_the_returned_table_is_the_module():
    assert declared("lua", TEXT) == [
        "constant LIMIT file",
        "constant M file",
        "function moor",
        "function leave",
        "variable depth",
        "function helper file",
        "method Boat.sink",
    ]
    assert imported("lua", TEXT) == [("sea.tide", "", "tide")]


def test_a_doc_comment_has_three_dashes():
    assert shown("lua", TEXT, "moor") == ("function M.moor(knots)", "Ties a boat up.\n@param knots how many")
    assert shown("lua", "---Sinks.\n---@param a number\nfunction f(a)\n  g()\nend", "f")[1] == "Sinks.\n@param a number"


def test_uses():
    check_uses("lua", 'function f(«a|LOCAL») a:«sink|MEMBER»(tide.«now|NAME tide», "«at|STRING»") end -- «why|COMMENT»')


def test_ldoc_writes_types_as_tags():
    doc = DocReader.of(source("lua", "").language).read(
        "Ties.\n@string name its name\n@tparam Rope rope\n@treturn bool ok"
    )
    assert [(each.name, each.type) for each in doc.parameters + doc.results] == [
        ("name", "string"),
        ("rope", "Rope"),
        ("", "bool"),
    ]
