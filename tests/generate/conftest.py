import pytest

from tests.generate.books import SHOP


@pytest.fixture
def shop(make, kwlsp):
    fixture = make(SHOP)
    assert kwlsp(fixture, "generate").status == 0
    return fixture


@pytest.fixture
def generate(kwlsp):
    return lambda fixture, *words: kwlsp(fixture, "generate", "--format", "json", *words)
