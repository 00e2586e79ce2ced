"""Lists the declarations that a file offers to other files."""

from typing import TYPE_CHECKING

from kwlsp.source.model import TYPES, Declaration, Form, Kind, Visibility
from kwlsp.source.modules import ModuleSystem

if TYPE_CHECKING:
    from kwlsp.source.source import Source


def public_declarations(source: "Source") -> list[Declaration]:
    """Return the first declaration of each top-level type and function that is not private."""
    namespaces = {
        part for each in source.declarations if each.kind is Kind.NAMESPACE for part in (*each.scope, each.name)
    }
    namespaces.difference_update(ModuleSystem.of(source.language).private_namespaces)
    by_name: dict[str, Declaration] = {}
    for each in source.declarations:
        is_top_level = each.visibility is Visibility.ANYWHERE and namespaces.issuperset(each.scope)
        is_listed_kind = (each.kind in TYPES or each.kind is Kind.FUNCTION) and each.form is not Form.FORWARD
        has_name = each.name.replace("$", "_").isidentifier()  # An operator has none.
        if is_top_level and is_listed_kind and has_name and not each.is_private:
            by_name.setdefault(each.name, each)
    return list(by_name.values())
