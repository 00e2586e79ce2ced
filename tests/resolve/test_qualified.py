import pytest

from kwlsp.resolve.occurrences import supertypes
from kwlsp.resolve.qualified import in_scope, qualified

KITCHEN = """
    --- kitchen/__init__.py
    from . import tools
    --- kitchen/tools/__init__.py
    from .blades import Knife
    --- kitchen/tools/blades.py
    from kitchen.base import Utensil
    class Knife(Utensil): ...
    --- kitchen/base.py
    class Utensil:
        def rinse(self): ...
    --- kitchen/legacy/old/tools.py
    class Knife: ...
    --- pantry/jar.go
    package pantry
    func Seal() {}
"""


def files(workspace, declarations):
    return [workspace.relative(declaration.origin) for declaration in declarations]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("kitchen.tools.Knife", ["kitchen/tools/blades.py"]),
        ("tools.Knife", ["kitchen/tools/blades.py"]),
        ("old.tools.Spoon", []),
        ("tools.Knife.rinse", ["kitchen/base.py"]),
        ("pantry.Seal", ["pantry/jar.go"]),
        ("Knife", []),
    ],
)
def test_a_qualified_name_is_followed_through_re_exports(make, written, expected):
    with make(KITCHEN).workspace() as workspace:
        assert files(workspace, qualified(workspace, written).declarations) == expected


def test_a_name_in_a_scope_and_the_bases_of_a_type(make):
    with make(KITCHEN).workspace() as workspace:
        (knife,) = qualified(workspace, "tools.Knife").declarations
        assert [base.name for base in supertypes(workspace, knife)] == ["Utensil"]
        rinse = in_scope(workspace, knife.origin, (), "Utensil.rinse")
        assert files(workspace, rinse.declarations) == ["kitchen/base.py"]
