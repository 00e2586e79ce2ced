import pytest

from kwlsp.features.hover import hover


@pytest.fixture
def text(make):
    """The hover at a workspace's cursor."""

    def text(workspace, *style):
        fixture = make(workspace)
        with fixture.workspace() as opened:
            return hover(opened, *fixture.at_cursor(), *style).text.replace(fixture.uri(""), "ROOT")

    return text
