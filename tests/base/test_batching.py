from kwlsp.base.batching import batched


def test_only_the_last_batch_is_short_and_none_is_empty():
    assert list(batched(iter("abcde"), 2)) == [["a", "b"], ["c", "d"], ["e"]]
    assert list(batched("ab", 2)) == [["a", "b"]]
    assert list(batched("", 2)) == []
