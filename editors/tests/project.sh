#!/bin/sh
# Writes the project that the editor tests open into the folder $1: two sources and a git-ignored book.
set -eu
mkdir -p "$1/shop" "$1/docs/shop"
cd "$1"
git init --quiet
echo docs/ >.gitignore
echo '# Shop' >README.md

cat >shop/cart.py <<'END'
"""Carts."""


class ShoppingCart:
    """Holds items until they are paid for."""

    def add_item(self, name):
        self.last = name

    def total_price(self):
        return 0
END

cat >shop/till.h <<'END'
namespace shop {
/// Counts the takings.
class BankDepositPlan {};
}
END

cat >docs/shop/cart.py_kw.md <<'END'
# Keyword Index: `shop/cart.py`

## File Information

- **Original File**: [shop/cart.py](../../shop/cart.py)
- **Documentation**: [`cart.py_docs.md`](./cart.py_docs.md)
- **Folder**: `shop`

## Keywords Extracted

### Identifiers

- **`ShoppingCart`**: [about](./cart.py_docs.md#pricing)
- **`add_item`**: [about](./cart.py_docs.md)
END

cat >docs/shop/cart.py_docs.md <<END
# Documentation: \`shop/cart.py\`

## Original Source

\`\`\`python
$(cat shop/cart.py)
\`\`\`

## High-Level Overview

A cart.

## Pricing

Everything is free.
END

cat >docs/shop/till.h_kw.md <<'END'
# Keyword Index: `shop/till.h`

## File Information

- **Original File**: [shop/till.h](../../shop/till.h)
- **Folder**: `shop`

## Keywords Extracted

### Identifiers

- **`BankDepositPlan`**: [till.h](../../shop/till.h)
END
