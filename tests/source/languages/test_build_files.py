from tests.source.reading import check_uses, declared, imported, shown

MAKE = """\
include $(TOP)/rules.mk
export CC ?= cc
FLAGS := -a \\
  hidden=1
FLAGS += -b
ifeq ($(A),b:c)
\tmode = 1
endif
.PHONY: all
# Builds it.
all docs/index.html: $(SRC:.c=.o)
\tinner=1 run

\techo no: rule
%.o: %.c
$(OUT): all
fast: LEVEL = 3
define banner
no: rule
endef
"""
CMAKE = """
    project(Harbour)
    include(cmake/Tools.cmake)
    option(WITH_TIDES "Model the tides" ON) # set(no 1)
    #[[ set(no 2) ]]
    SET(SOURCES a.c "b (1).c")
    set(SOURCES c.c)
    set(${PREFIX}_DIR x)
    # Adds a boat.
    function(add_boat name)
      set(local 1)
      set(COUNT 1 PARENT_SCOPE)
      add_library(${name} a.c)
    endfunction()
    macro(reset)
    endmacro()
    add_library(sea::core ALIAS core)
"""


def test_make_declares_targets_variables_and_macros():
    variables = ["variable CC", "variable FLAGS", "variable mode"]
    assert declared("mk", MAKE) == [
        *variables,
        "target all",
        "target docs/index.html",
        "variable LEVEL",
        "macro banner",
    ]
    assert imported("mk", MAKE) == [("$(TOP)/rules.mk", "*", "")]


def test_a_target_is_shown_with_its_recipe():
    assert shown("mk", MAKE, "all") == (
        "all docs/index.html: $(SRC:.c=.o)\n\tinner=1 run\n\techo no: rule",
        "Builds it.",
    )


def test_cmake_declares_what_is_not_local_or_computed():
    assert declared("cmake", CMAKE) == [
        "module Harbour",
        "option WITH_TIDES",
        "variable SOURCES",
        "function add_boat",
        "variable COUNT",
        "macro reset",
        "target sea::core",
    ]
    assert imported("cmake", CMAKE) == [("cmake/Tools.cmake", "*", "")]


def test_cmake_docs_are_help_texts_and_comments():
    assert shown("cmake", CMAKE, "WITH_TIDES")[1] == "Model the tides"
    assert shown("cmake", CMAKE, "add_boat") == ("function(add_boat name)", "Adds a boat.")


def test_uses():
    check_uses("cmake", '«message|NAME»("«at|STRING» ${«DIR|NAME»}") # «why|COMMENT»')
    check_uses("mk", "a: $(«DIR|NAME») # «why|COMMENT»")
