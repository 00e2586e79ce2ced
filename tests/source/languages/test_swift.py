from tests.source.reading import check_uses, declared, imported, shown

TEXT = """
    import Foundation
    /// Floats.
    public struct Boat: Hull {
        let crew = 1, name: String
        var full: Bool { let local = 3; return crew > local }
        init() {}
        #if DEBUG
        static func == (a: Boat, b: Boat) -> Bool { true }
        #endif
        enum Flag { case red, `default`(Int) }
    }
    extension Boat.Flag { func raise() {} }
    protocol Dock { func open() }
    typealias Fleet = [Boat]
"""


def test_declarations():
    assert declared("swift", TEXT) == [
        "struct Boat",
        "field Boat.crew",
        "field Boat.name",
        "field Boat.full",
        "constructor Boat.init",
        "method Boat.==",
        "enum Boat.Flag",
        "enumerator Boat.Flag.red",
        "enumerator Boat.Flag.default",
        "method Boat.Flag.raise",
        "interface Dock",
        "method Dock.open prototype",
        "alias Fleet",
    ]
    assert imported("swift", TEXT) == [("Foundation", "", "")]
    assert shown("swift", TEXT, "Boat") == ("public struct Boat: Hull", "Floats.")


def test_uses():
    check_uses(
        "swift",
        r"""
        func f(«of|MEMBER» «boat|LOCAL»: «Boat|NAME») {
            boat.«moor|MEMBER»(«knots|MEMBER»: "«at|STRING» \(Tide.«now|NAME Tide»)") // «why|COMMENT»
        }
        """,
    )


def test_thousands_of_open_comments_are_not_parsed():
    assert declared("swift", "struct A {}\n" + "/* " * 3000) == []
    assert declared("swift", "/* a /* b */ struct No {} */ struct A {}") == ["struct A"]
