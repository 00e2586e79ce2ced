from tools.bench import tables


def test_a_row_stands_beside_its_peers_and_its_floor():
    tenth = {"check-warm": [0.2, 0.3, 0.9]}
    full = {"check-warm": [0.8], "lychee": [12.0], "stat": [0.4], "stall-move": [0.0421]}
    assert tables.figure_tables({"tenth": tenth, "full": full}).split("\n") == [
        "|  | tenth | full | peers | floor |",
        "| --- | --- | --- | --- | --- |",
        "| `check` after one edit | 0.30 s | 0.80 s | lychee 12.0 s | stat 0.40 s |",
        "",
        "| slowest hover during | tenth | full |",
        "| --- | --- | --- |",
        "| moving `docs/` |  | 42.1 ms |",
    ]


def test_a_ratio_is_the_median_of_the_turns_so_a_drifting_machine_cancels_out():
    earlier = {"check-warm": [4.0, 8.0, 8.0]}
    present = {"check-warm": [4.2, 8.4, 16.0]}
    assert "| check-warm | 8.0 s | 8.4 s | 1.05 | 1.05 to 2.00 | 1.1 |" in tables.comparison_table(earlier, present)
    assert tables.is_within_budget(earlier, present)


def test_only_a_row_with_a_budget_can_be_over_it():
    assert tables.is_within_budget({"generate": [1.0]}, {"generate": [9.0]})
    earlier, present = {"sources-change": [0.04]}, {"sources-change": [0.03]}
    assert not tables.is_within_budget(earlier, present)
    assert tables.comparison_table(earlier, present).endswith("| 0.75 | 0.75 to 0.75 | 0.4 **over** |")
