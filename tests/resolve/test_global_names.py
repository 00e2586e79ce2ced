import pytest

from kwlsp.features.definition import definition

CASES = {
    "C#: a type of a namespace that is used": """
        --- land/Boat.cs
        namespace Land { class Boat {} }
        --- far/away/Boat.cs
        namespace Sea.Port;
        class Boat {}
              ^^^^
        --- land/Trip.cs
        using Sea.Port;
        class Trip { Boat boat; }
        --- book land/Trip.cs: Bo$0at
    """,
    "C#: a global using": """
        --- Boat.cs
        namespace Sea { class Boat {} }
                              ^^^^
        --- app/GlobalUsings.cs
        global using Sea;
        --- app/trips/Trip.cs
        class Trip { Boat boat; }
        --- book app/trips/Trip.cs: Bo$0at
    """,
    "C#: a member of another part of a base type": """
        --- Hull.cs
        namespace Sea { partial class Hull {} class Boat : Hull {} }
        --- Hull.More.cs
        namespace Sea { partial class Hull { void Float() {} } }
                                                  ^^^^^
        --- Trip.cs
        namespace Sea.Trips;
        class Trip { void Go() { var boat = new Boat(); boat.Float(); } }
        --- book Trip.cs: Flo$0at
    """,
    "C#: a type of a namespace that is not used": """
        --- Boat.cs
        namespace Land { class Boat {} }
        --- Trip.cs
        class Trip { Boat boat; }
                     ^^^^
        --- book Trip.cs: Bo$0at
    """,
    "PHP: an alias": r"""
        --- src/Line.php
        <?php namespace Sea\Gear; class Line {}
                                        ^^^^
        --- Boat.php
        <?php use Sea\Gear\Line as Rope;
        --- book Boat.php: Ro$0pe
    """,
    "PHP: a method of a parameter": r"""
        --- src/Line.php
        <?php namespace Sea; class Line { function tie() {} }
                                                   ^^^
        --- Boat.php
        <?php namespace Sea; function moor(Line $line) { $line->tie(); }
        --- book Boat.php: t$0ie
    """,
    "PHP: a method of a property": r"""
        --- src/Line.php
        <?php namespace Sea; class Line { function tie() {} }
                                                   ^^^
        --- Boat.php
        <?php namespace Sea; class Boat { private Line $line; function moor() { $this->line->tie(); } }
        --- book Boat.php: t$0ie
    """,
    "PHP: an outside class with a namesake": r"""
        --- Line.php
        <?php namespace Sea; class Line {}
        --- Boat.php
        <?php namespace Sea; use Vendor\Line; new Line();
                                        ^^^^
        --- book Boat.php: Li$0ne
    """,
    "Ruby: a constant of a module that is opened again": """
        --- lib/sea/tide.rb
        module Sea
          class Tide; end
                ^^^^
        end
        --- lib/sea/boat.rb
        module Sea
          class Boat
            def moor = Tide.new
          end
        end
        --- book lib/sea/boat.rb: Ti$0de
    """,
    "Ruby: a required file": """
        --- lib/sea/tide.rb
        ^file
        --- test/a.rb
        require "sea/tide"
        --- book test/a.rb: sea/ti$0de
    """,
    "Kotlin: an imported function": """
        --- Knots.kt
        package sea.gear
        fun tie() {}
            ^^^
        --- Boat.kt
        package sea
        import sea.gear.tie
        --- book Boat.kt: t$0ie
    """,
    "Kotlin: a method of a parameter": """
        --- Line.kt
        package sea
        class Line { fun tie() {} }
                         ^^^
        --- Boat.kt
        package sea
        fun moor(line: Line) { line.tie() }
        --- book Boat.kt: t$0ie
    """,
    "Swift: a method of an extension": """
        --- Line.swift
        struct Line {}
        --- Knots.swift
        extension Line { func tie() {} }
                              ^^^
        --- Boat.swift
        func moor(line: Line) { line.tie() }
        --- book Boat.swift: t$0ie
    """,
    "Lua: a function of a required module": """
        --- lua/sea/tide.lua
        local M = {}
        function M.level() end
                   ^^^^^
        return M
        --- main.lua
        local tide = require("sea.tide")
        print(tide.level())
        --- book main.lua: lev$0el
    """,
    "Terraform: a variable of the same folder": """
        --- other/variables.tf
        variable "region" {}
        --- net/variables.tf
        locals { region = 1 }
        variable "region" {}
                  ^^^^^^
        --- net/main.tf
        output "where" { value = var.region }
        --- book net/main.tf: reg$0ion
    """,
    "Terraform: a variable of another folder": """
        --- other/variables.tf
        variable "region" {}
        --- net/main.tf
        output "where" { value = var.region }
                                     ^^^^^^
        --- book net/main.tf: reg$0ion
    """,
    "Terraform: a resource": """
        --- store.tf
        resource "cloud_bucket" "log-store" {}
                                 ^^^^^^^^^
        --- main.tf
        output "url" { value = cloud_bucket.log-store.url }
        --- book main.tf: log-st$0ore
    """,
    "dbt: a model": """
        --- models/staging/trips.sql
        ^file
        --- models/core/facts.sql
        select * from {{ ref('trips') }}
        --- book models/core/facts.sql: tri$0ps
    """,
    "dbt: a macro": """
        --- macros/units/speed.sql
        {% macro to_kmh(column) %}{% endmacro %}
                 ^^^^^^
        --- models/facts.sql
        select {{ to_kmh("speed") }} from trips
        --- book models/facts.sql: to_k$0mh
    """,
    "CMake: an option of the folder above": """
        --- CMakeLists.txt
        option(WITH_TIDES "Model the tides")
               ^^^^^^^^^^
        --- lib/CMakeLists.txt
        if(WITH_TIDES)
        endif()
        --- book lib/CMakeLists.txt: WITH_TI$0DES
    """,
    "Make: a variable of an included file": """
        --- rules.mk
        FLAGS = -a
        ^^^^^
        --- lib/Makefile
        include ../rules.mk
        all: ; cc $(FLAGS)
        --- book lib/Makefile: FLA$0GS
    """,
    "Cython: a cimport": """
        --- sea/tide.pxd
        cdef int level(int at)
                 ^^^^^
        --- sea/boat.pyx
        from .tide cimport level
        --- book sea/boat.pyx: lev$0el
    """,
    "Vue: a function of a script": """
        --- tide.ts
        export function level() {}
                        ^^^^^
        --- Boat.vue
        <script setup>import { level } from './tide'</script>
        --- book Boat.vue: lev$0el
    """,
    "a notebook: code comes before prose": """
        --- study.ipynb
        {"cells": [{"cell_type": "markdown", "source": "We use pandas."},
                   {"cell_type": "code", "source": "import pandas"}]}
                                                           ^^^^^^
        --- book study.ipynb: pan$0das
    """,
    "a notebook: an imported function": r"""
        --- tide.py
        def level(): ...
            ^^^^^
        --- study.ipynb
        {"cells": [{"cell_type": "code", "source": "import tide\ntide.level()"}]}
        --- book study.ipynb: lev$0el
    """,
}


@pytest.mark.parametrize("text", CASES.values(), ids=CASES)
def test_a_name_leads_to_its_declaration_in_another_file(make, text):
    fixture = make(text)
    with fixture.workspace() as workspace:
        assert fixture.marked(definition(workspace, *fixture.at_cursor()).locations) == fixture.marks
