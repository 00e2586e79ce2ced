import re
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from kwlsp.index import fuzzy_matcher
from kwlsp.index.name_matches import NameMatches
from kwlsp.index.ranking import Match
from kwlsp.index.symbol_table import SymbolTable, SymbolTableBuilder

NAMES = st.lists(st.text("abAB_1é", min_size=1, max_size=8), max_size=12, unique=True)


def plain_matches(name, query):
    lower, words = name.lower(), re.findall(r"[^\W_]+", query)
    marked = re.sub(r"(?<=[a-zé0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-zé])", "_", f"_{name}").lower()
    starts = [f"_{word[0]}" + "".join(f"(?:.*_)?{letter}" for letter in word[1:]) for word in words]
    return {
        Match.EXACT: lower == query,
        Match.PREFIX: lower.startswith(query),
        Match.INITIALS: len(query) > 1 and "".join(re.findall("_([^_])", marked)) == query,
        Match.WORD_STARTS: words and re.search(".*".join(starts), marked),
        Match.TYPO: len(query) > 2 and OSA.distance(lower, query) == 1,
        Match.SUBSTRING: query in lower,
        Match.SUBSEQUENCE: re.search(".*".join(query), lower),
    }


@given(
    NAMES,
    st.text("ab_1é", min_size=1, max_size=7),
    st.none() | st.sets(st.integers(0, 11)),
    st.sampled_from([3, 1_500]),
    st.sampled_from([2, 16, 4096]),
)
def test_the_matches_are_those_of_a_plain_search(names, query, among, few, short):
    builder = SymbolTableBuilder()
    builder.add_words(names, [-number for number in range(len(names))])
    table = SymbolTable.unpacked(list(builder.table().packed()))
    among = among and {line for line in among if line < len(names)}
    lines = range(len(names)) if among is None else sorted(among)
    with mock.patch.multiple(fuzzy_matcher, _FEW=few, _SHORT=short):
        for match in plain_matches("", query):
            expected = [line for line in lines if plain_matches(names[line], query)[match]]
            assert (match, list(NameMatches(table, query, among).lines(match))) == (match, expected)
