from tests.source.reading import check_uses, declared, imported, shown

TEXT = """
    require "sea/tide"
    module Sea
      # Floats.
      class Port::Boat < Hull
        MAX = 1
        def initialize(crew)
          @crew = local = crew
          @log ||= []
        end
        attr_reader :crew, :name
        def self.build; end
        def moored?; end
        def name=(value); end
        alias tied? moored?
      end
    end
"""


def test_declarations():
    assert [line.replace("Sea.Port.", "") for line in declared("rb", TEXT)] == [
        "namespace Sea",
        "class Boat",
        "constant Boat.MAX",
        "constructor Boat.initialize",
        "field Boat.log",
        "property Boat.crew prototype",
        "property Boat.name prototype",
        "function Boat.build",
        "method Boat.moored?",
        "method Boat.name=",
        "method Boat.tied?",
    ]
    assert imported("rb", TEXT) == [("sea/tide", "*", "")]
    assert shown("rb", TEXT, "Boat") == ("class Port::Boat < Hull", "Floats.")


def test_uses():
    check_uses(
        "rb",
        """
        def f(«boat|LOCAL»)
          boat.«moor|MEMBER»(Sea::«Tide|NAME Sea».«now|NAME Sea.Tide», "«at|STRING» #{«boat|LOCAL»}") # «why|COMMENT»
        end
        """,
    )
