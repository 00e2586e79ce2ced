from tests.source.reading import check_uses, declared, imported, shown

TEXT = '''
    from sea.tides cimport (Gauge,
                            level as height)
    cimport numpy as np
    include "consts.pxi"
    DEF LIMIT = 3
    cdef extern from "sea.h" nogil:
        ctypedef unsigned long tick_t
        ctypedef void (*on_wave)(int size)
        int sea_depth "depth"(double *at) except -1
        struct point:
            double x, y[2]
        enum: CALM
        enum Wind:
            NORTH = 1, SOUTH
    cdef class Boat(Hull):
        cdef readonly object name
        cdef:
            int *crew
        cpdef (int, int) moor(self, int knots=2) noexcept:
            """Tie up."""
            cdef int turns = 0
            return turns, 1
    class Log:
        def __init__(self):
            self.lines = []
'''


def test_python_and_c_declarations():
    assert declared("pyx", TEXT) == [
        "constant LIMIT",
        "alias tick_t",
        "alias on_wave",
        "function sea_depth prototype",
        "struct point",
        "field point.x",
        "field point.y",
        "enumerator CALM",
        "enum Wind",
        "enumerator Wind.NORTH",
        "enumerator Wind.SOUTH",
        "class Boat",
        "field Boat.name",
        "field Boat.crew",
        "method Boat.moor",
        "class Log",
        "constructor Log.__init__",
        "field Log.lines",
    ]


def test_imports():
    assert set(imported("pyx", TEXT)) == {
        ("sea.tides", "Gauge", "Gauge"),
        ("sea.tides", "level", "height"),
        ("numpy", "", "np"),
        ("consts.pxi", "*", ""),
    }


def test_a_docstring_is_the_doc():
    assert shown("pyx", TEXT, "moor") == ("cpdef (int, int) moor(self, int knots=2) noexcept", "Tie up.")


def test_uses():
    check_uses("pyx", "cdef class A:\n    def f(self): self.«g|NAME A»(np.«ones|NAME np», '«s|STRING»') # «c|COMMENT»")
