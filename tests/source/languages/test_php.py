from tests.source.reading import check_uses, declared, imported, shown

TEXT = r"""
    <?php
    namespace Sea\Port;
    use Sea\Gear\Line as Rope;
    use Sea\{Tide, Wind};
    require_once __DIR__ . '/setup.php';
    /** Floats. */
    #[Entity]
    final class Boat extends Hull {
        const MAX = 1;
        public int $crew = 0;
        function __construct(private Rope $rope) { $local = 1; }
        abstract function moor();
    }
    enum Flag { case Red; }
    namespace Land;
    function walk() {}
"""


def test_declarations():
    assert [line.replace("Sea.Port.", "") for line in declared("php", TEXT)] == [
        "namespace Sea",
        "namespace Sea.Port",
        "class Boat",
        "constant Boat.MAX",
        "field Boat.crew",
        "constructor Boat.__construct",
        "field Boat.rope",
        "method Boat.moor prototype",
        "enum Flag",
        "enumerator Flag.Red",
        "namespace Land",
        "function Land.walk",
    ]
    assert shown("php", TEXT, "Boat") == ("final class Boat extends Hull", "Floats.")


def test_imports():
    listed = [("Sea", "Tide", "Tide"), ("Sea", "Wind", "Wind")]
    assert imported("php", TEXT) == [("Sea\\Gear", "Line", "Rope"), *listed, ("/setup.php", "*", "")]


def test_php_inside_html():
    assert declared("php", "<p>function no() {}</p><?php define('DEPTH', 3); ?>") == ["constant DEPTH"]


def test_uses():
    check_uses(
        "php",
        r"""
        <?php class A { function f(«Boat|NAME» $«boat|LOCAL», $other) {
            $boat->«moor|MEMBER»($this->«crew|NAME A», \Sea\«Tide|NAME Sea»::«NOW|NAME Sea.Tide», "«at|STRING»");
            $other->«sink|MEMBER»(PREFIX.«SUFFIX|NAME»); // «why|COMMENT»
        } }
        """,
    )
