"""A name does not lead to another thing of the same name."""

import pytest

from tests.resolve.landing import check_landing

CASES = {
    "Java: a case label is a constant of the tested enum": ("EBB", """
        --- Pilot.java
        import static sea.Codes.*;
        class Pilot { void steer(sea.Port port) { switch (port.tide()) { case EBB: break; } } }
        --- sea/Codes.java
        class Codes { static final int EBB = 1; }
        --- sea/Port.java
        class Port { Tide tide() { return null; } }
        --- sea/Tide.java
        enum Tide { EBB } HERE
    """),
    "Java: a case label of a number is a plain name": ("EBB", """
        --- Pilot.java
        import static sea.Codes.*;
        class Pilot { int steer(int code) { return switch (code) { case 0, EBB -> 1; }; } }
        --- sea/Codes.java
        class Codes { static final int EBB = 1; } HERE
    """),
    "Python: a star takes only what __all__ lists": ("moor", """
        --- trip.py
        from port import *
        from boat import *
        moor()
        --- port.py
        def moor(): ... HERE
        --- boat.py
        __all__ = [
            "sail",  # not moor
        ]
        def moor(): ...
    """),
    "Python: an __all__ that grows hides nothing": ("moor", """
        --- trip.py
        from boat import *
        moor()
        --- boat.py
        __all__ = ["sail"]
        __all__ += ["moor"]
        def moor(): ... HERE
    """),
    "Lua: a module's function comes before its local": ("moor", """
        --- trip.lua
        local boat = require("boat")
        boat.moor()
        --- boat.lua
        local M = {}
        local function moor() end
        function M.moor() end HERE
        return M
    """),
    "Lua: a local that is not exported is not the module's": ("moor", """
        --- trip.lua
        local boat = require("boat")
        boat.moor()
        --- boat.lua
        local function moor() end
        return setmetatable({}, { __index = hull })
    """),
    "Lua: nor is a module that it requires": ("tide", """
        --- trip.lua
        local boat = require("boat")
        print(boat.tide)
        --- boat.lua
        local tide = require("tide")
        return setmetatable({}, { __index = hull })
        --- tide.lua
        return {}
    """),
    "Lua: the returned table exports a local": ("moor", """
        --- trip.lua
        local boat = require("boat")
        boat.moor()
        --- boat.lua
        local function moor() end HERE
        return { sail = sail, moor = moor }
    """),
    "Lua: it may give that name to another local": ("moor", """
        --- trip.lua
        local boat = require("boat")
        boat.moor()
        --- boat.lua
        local function moor() end
        local function tie_up() moor() end HERE
        return {
          sail = sail, -- with the wind
          moor = tie_up -- at the quay
        }
    """),
    "Lua: a required module is passed on": ("turn", """
        --- trip.lua
        local boat = require("boat")
        boat.tide.turn()
        --- boat.lua
        local tide = require("tide")
        return { tide = tide }
        --- tide.lua
        local M = {}
        function M.turn() end HERE
        return M
    """),
}  # fmt: skip

GLOBAL_NAMES = {
    "Kotlin: an imported class of Java": ("Oar", """
        --- sea/Boat.kt
        package sea
        import sea.gear.Oar
        --- sea/gear/Oar.java
        package sea.gear;
        class Oar {} HERE
        --- land/Oar.java
        package land;
        class Oar {}
    """),
    "Kotlin: a private function is its file's": ("moor", """
        --- a/Trip.kt
        fun go() { moor() }
        --- a/Boat.kt
        private fun moor() {}
        --- b/Port.kt
        fun moor() {} HERE
    """),
    "Swift: a fileprivate function is its file's": ("moor", """
        --- a/Trip.swift
        func go() { moor() }
        --- a/Boat.swift
        fileprivate func moor() {}
        --- b/Port.swift
        func moor() {} HERE
    """),
    "Kotlin: a local has the type of a call's result": ("moor", """
        --- Trip.kt
        fun go() { val boat = Port().launch(2); boat.moor() }
        --- Port.kt
        class Port {
          fun launch(crew: Int): Boat = Boat()
          fun moor() {}
        }
        class Boat {
          fun moor() {} HERE
        }
    """),
    "Swift: a local has the type of a call's result": ("moor", """
        --- Trip.swift
        func go() { let boat = try Port().launch(crew: 2); boat.moor() }
        --- Port.swift
        class Port {
          func launch(crew: Int) throws -> Boat { Boat() }
          func moor() {}
        }
        class Boat {
          func moor() {} HERE
        }
    """),
    "PHP: a local has the type of a call's result": ("moor", """
        --- trip.php
        <?php function go() { $boat = Port::open()->launch(2); $boat?->moor(); }
        --- Port.php
        <?php class Port {
          static function open(): self {}
          function launch($crew): Boat {}
          function moor() {}
        }
        class Boat { function moor() {} } HERE
    """),
    "CMake: a variable comes from above, and not from a neighbour": ("FLAGS", """
        --- sea/boat/CMakeLists.txt
        message(${FLAGS})
        --- sea/boat/oar/CMakeLists.txt
        set(FLAGS oar)
        --- CMakeLists.txt
        set(FLAGS all) HERE
    """),
    "CMake: a cache variable comes from anywhere": ("FLAGS", """
        --- boat/CMakeLists.txt
        message(${FLAGS})
        --- port/CMakeLists.txt
        set(FLAGS all CACHE STRING "") HERE
    """),
    "PHP: a call is no property": ("speed", """
        --- trip.php
        <?php function go(Boat $boat) { $boat->speed(); }
        --- Boat.php
        <?php class Boat {
          public $speed;
          function speed() {} HERE
        }
    """),
    "PHP: a property is no method": ("speed", """
        --- trip.php
        <?php function go(Boat $boat) { return $boat->speed; }
        --- Boat.php
        <?php class Boat {
          function speed() {}
          public $speed; HERE
        }
    """),
    "Ruby: a leading :: starts at the top level": ("Boat", """
        --- trip.rb
        module Sea
          FLEET = [::Boat]
        end
        --- sea.rb
        module Sea
          class Boat; end
        end
        --- boat.rb
        class Boat; end HERE
    """),
    "Ruby: an instance has no class method": ("build", """
        --- trip.rb
        boat = Boat.new
        boat.build
        --- boat.rb
        class Boat
          def self.build; end
          class << self
            def build; end
          end
          def build; end HERE
        end
    """),
    "Ruby: a class has no instance method": ("build", """
        --- trip.rb
        Sea::Boat.build
        --- boat.rb
        module Sea
          class Boat
            def build; end
            class << self
              def build; end HERE
            end
          end
        end
    """),
    "Ruby: a local has the class that made it": ("moor", """
        --- trip.rb
        boat = Sea::Boat.new(2)
        boat.moor
        --- sea.rb
        module Sea
          class Raft; def moor; end; end
          class Boat; def moor; end; end HERE
        end
    """),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_landing(make, case):
    check_landing(make, *CASES[case])


@pytest.mark.parametrize("case", GLOBAL_NAMES)
def test_landing_by_the_index(make, case):
    check_landing(make, *GLOBAL_NAMES[case], needs_index=True)
