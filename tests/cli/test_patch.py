from hypothesis import given, strategies

from kwlsp.cli.patch import _hunks

lines = strategies.lists(strategies.sampled_from(["a\n", "b\n", "c\n", "\n"]), max_size=25)


@given(lines, lines)
def test_the_hunks_turn_the_old_lines_into_the_new(old, new):
    patched, done = [], 0
    for line in _hunks(old, new):
        if line.startswith("@@"):
            start, _, length = line.split()[1].removeprefix("-").partition(",")
            first = int(start) if length == "0" else int(start) - 1
            patched += old[done:first]
            done = first
            continue
        if line[0] != "+":
            assert old[done] == line[1:]
            done += 1
        if line[0] != "-":
            patched.append(line[1:])
    assert patched + old[done:] == new


def test_a_line_among_many_equal_ones_is_a_hunk_of_its_own():
    old = ["same\n"] * 300
    new = [*old[:150], "other\n", *old[151:]]
    assert [line for line in _hunks(old, new) if line[0] != " "] == ["@@ -148,7 +148,7 @@\n", "-same\n", "+other\n"]
