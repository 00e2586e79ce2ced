import pytest

from tests.source.reading import check_uses, declared, imported, shown

TEXT = """
    package sea
    import sea.gear.Line as Rope
    import sea.tides.*
    /** Floats. */
    data class Boat(val crew: Int, plain: Int) : Hull() {
        val full get() = crew > 3
        fun Rope.moor() { val local = 1 }
        fun `ties up`() {}
        companion object { const val MAX = 1 }
    }
    enum class Flag { RED }
    interface Dock { fun open() }
    typealias Fleet = List<Boat>
"""


def test_declarations():
    assert [line.replace("sea.", "") for line in declared("kt", TEXT)] == [
        "namespace sea",
        "class Boat",
        "field Boat.crew",
        "field Boat.full",
        "method Boat.moor",
        "method Boat.ties up",
        "field Boat.MAX",
        "enum Flag",
        "enumerator Flag.RED",
        "interface Dock",
        "method Dock.open prototype",
        "alias Fleet",
    ]
    assert imported("kt", TEXT) == [("sea.gear", "Line", "Rope"), ("sea.tides", "*", "")]
    assert shown("kt", TEXT, "Boat") == ("data class Boat(val crew: Int, plain: Int) : Hull()", "Floats.")


@pytest.mark.parametrize(
    "text",
    [
        "class A\nprivate constructor(\n  val b: Int,\n) {\n}\n",
        'object A { val b = $$"$x }" }\n',
        "@Target(CLASS) annotation class A(val b: Int)\n",
    ],
)
def test_what_the_grammar_lacks_is_read(text):
    assert declared("kt", text) == ["class A", "field A.b"]


def test_annotations_with_arguments_are_no_expressions():
    text = "package p\n@Kept @Until(RUN) annotation class A\n@Kept @Until(RUN) annotation class B\nclass C {\n}\n"
    assert declared("kt", text) == ["namespace p", "class p.A", "class p.B", "class p.C"]


def test_uses():
    check_uses(
        "kt",
        """
        import «sea|IMPORT».«gear|IMPORT».«Line|NAME sea.gear»
        fun f(«boat|LOCAL»: «Boat|NAME») {
            boat.«moor|MEMBER»(«knots|MEMBER» = "«at|STRING» ${Tide.«now|NAME Tide»}") // «why|COMMENT»
        }
        """,
    )
