"""What the generator's tests share."""

SHOP = '''
    --- README.md
    # Shop

    Sells things. Cheaply.

    ## Running `shop` locally
    --- shop/__init__.py
    """The shop's code."""
    --- shop/cart.py
    """Carts and their totals."""
    import os
    from shop import prices
    from shop.prices import TAX as RATE

    class Cart:
        """What a customer means to buy."""

        def total(self, discount=0):
            """With `tax`."""
            def rounded(x): ...

    class Basket:
        def total(self): ...
    --- shop/prices.py
    TAX = 0.2
'''


def read(fixture, name):
    return (fixture.folder / name).read_text(encoding="utf-8")


def append(fixture, name, text):
    fixture.write(name, read(fixture, name) + text)


def contents(fixture, folder="docs"):
    top = fixture.folder / folder
    return {file.relative_to(top).as_posix(): file.read_bytes() for file in top.rglob("*") if file.is_file()}


def reasons(ran, key):
    return {each["path"]: each["reason"] for each in ran.json[key]}
