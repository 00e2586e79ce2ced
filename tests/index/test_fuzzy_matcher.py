import re
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from kwlsp.index import fuzzy_matcher
from kwlsp.index.symbol_table import SymbolTable, Tier

NAMES = st.lists(st.text("abAB_1é", min_size=1, max_size=8), max_size=12, unique=True)


def has_word_starts(name, query):
    marked = re.sub(r"(?<=[a-zé0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-zé])", "_", f"_{name}").lower()
    words = [f"_{word[0]}" + "".join(f"(?:.*_)?{letter}" for letter in word[1:]) for word in query.split("_") if word]
    return bool(words and re.search(".*".join(words), marked))


def tier(name, query):
    lower = name.lower()
    tests = lower == query, lower.startswith(query), has_word_starts(name, query), query in lower
    return next((Tier(n) for n, holds in enumerate([*tests, re.search(".*".join(query), lower)]) if holds), None)


@given(NAMES, st.text("ab_1é", min_size=1, max_size=5), st.sampled_from([3, 1_500]), st.sampled_from([2, 16, 4096]))
def test_the_tiers_are_those_of_a_plain_search(names, query, few, short):
    symbol_table = SymbolTable.unpacked(SymbolTable.of([(name, 0) for name in names]).packed())
    with mock.patch.multiple(fuzzy_matcher, _FEW=few, _SHORT=short):
        found = [(name, found_tier) for found_tier, _, name in symbol_table.matches(query)]
    assert dict(found) == {name: tier(name, query) for name in names if tier(name, query) is not None}
    assert [each for _, each in found] == sorted(each for _, each in found)
