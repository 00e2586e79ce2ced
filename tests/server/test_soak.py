from pathlib import Path

from tools.soak import soak


def test_mixed_requests_and_edits_are_all_answered():
    client = soak(Path(__file__).parents[2] / "docs/example", steps=600)
    assert client.faults == []
    assert all(client.answered[f"textDocument/{method}"] for method in ("definition", "hover", "documentSymbol"))
