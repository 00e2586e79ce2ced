from tests.source.reading import check_uses, declared, imported, shown

TEXT = """
    using Sea.Tides;
    using Rope = Sea.Gear.Line;
    namespace Sea.Port;
    /// <summary>Floats.</summary>
    [Serializable]
    public class Boat<T> : Hull {
        const int Max = 1, Min = 0;
        public int Crew { get { var local = 1; return local; } }
        event Action Sunk;
        Boat() {}
        void Moor() { int Turns() => 1; }
        enum Flag { Red }
    }
    record Trip(int Days);
    delegate void Signal();
"""


def test_declarations():
    assert [line.replace("Sea.Port.", "") for line in declared("cs", TEXT)] == [
        "namespace Sea",
        "namespace Sea.Port",
        "class Boat",
        "field Boat.Max",
        "field Boat.Min",
        "property Boat.Crew",
        "field Boat.Sunk",
        "constructor Boat.Boat",
        "method Boat.Moor",
        "function Boat.Moor.Turns function",
        "enum Boat.Flag",
        "enumerator Boat.Flag.Red",
        "class Trip",
        "field Trip.Days",
        "alias Signal",
    ]
    assert imported("cs", TEXT) == [("Sea.Tides", "*", ""), ("Sea.Gear", "Line", "Rope")]
    assert shown("cs", TEXT, "Boat") == ("public class Boat<T> : Hull", "<summary>Floats.</summary>")


def test_all_branches_are_read_unless_they_split_a_statement():
    text = "interface I {\nvoid A()\n#if X\n{ }\n#else\n;\n#endif\n#if Y\nvoid B();\n#else\nvoid C();\n#endif\n}"
    assert declared("cs", text) == ["interface I", "method I.A", "method I.B prototype", "method I.C prototype"]


def test_uses():
    check_uses(
        "cs",
        """
        class A { void F(«Boat|NAME» «boat|LOCAL») {
            boat.«Moor|MEMBER»(«knots|MEMBER»: 1, $"«at|STRING» {Tide.«Now|NAME Tide»}"); // «why|COMMENT»
            «object|KEYWORD» nothing = «null|KEYWORD»;
        } }
        """,
    )
