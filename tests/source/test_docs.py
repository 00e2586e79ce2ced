import pytest

from tests.source.reading import source


@pytest.mark.parametrize(
    ("suffix", "text", "signature", "doc"),
    [
        (
            "h",
            "/**\n * Adds.\n *\n *   code\n */\nLIB_API int it(\n  int a, // one\n  int b);",
            "LIB_API int it(int a, int b)",
            "Adds.\n\n  code",
        ),
        (
            "h",
            "// far\n\n/// Near.\n// NOLINTNEXTLINE(x)\ntemplate <class T>\nclass API it : B {};",
            "template <class T> class API it : B",
            "Near.",
        ),
        ("h", '// Old.\nDEPRECATED("x")\nvoid it() const { go(); }', "void it() const", "Old."),
        ("cc", "it::it(int a) noexcept\n  : a_(a) {}", "it::it(int a) noexcept", ""),
        ("h", "struct S {\n  int other; // not it\n  int it = 1; ///< Count.\n};", "int it = 1", "Count."),
        ("h", "enum E {\n  it = 2, // Two.\n};", "it = 2", "Two."),
        ("h", "// Twice.\n#define it(x) \\\n  (x + x)", "#define it(x) (x + x)", "Twice."),
        ("h", "//~~~~~~\n//    The it\n//~~~~~~\n// Counts.\nint it;", "int it", "Counts."),
        ("h", "/* ======\n * it\n * ======\n * Counts.\n */\nint it;", "int it", "Counts."),
        ("h", "// ------\n// Counts them.\n// ------\n// Twice.\nint it;", "int it", "Counts them.\n\nTwice."),
        ("h", "// ------\n// The count\n// ------\nint it;", "int it", "The count"),
        ("h", "int it; /* One. */ int other; /* Two. */", "int it", "One."),
        ("js", f"// Of a.\nvar a = 1;{' ' * 200}function it() {{}}", "function it()", ""),
        ("h", "// Copyright 2020 Someone\nint it;", "int it", ""),
        (
            "py",
            '@cache(\n  1)\ndef it(a="#",  # note\n       b=2) -> int:\n    r"""Adds.\n\n    More.\n    """',
            'def it(a="#", b=2) -> int',
            "Adds.\n\nMore.",
        ),
        ("py", "# Above.\nclass it(Base):\n    x = 'no'", "class it(Base)", "Above."),
        ("py", 'it = 1\n"""After."""', "it = 1", "After."),
        ("js", "/** Adds. */\nexport const it = (a, b) => a + b;", "export const it = (a, b)", "Adds."),
        ("rs", "//! Crate.\n/// Adds.\n#[inline]\npub fn it(a: u8) -> u8 { a }", "pub fn it(a: u8) -> u8", "Adds."),
        ("go", "package p\n// it holds.\ntype it struct { a int }", "type it struct", "it holds."),
        (
            "java",
            "class C {\n  /** Adds. */\n  @Override\n  public int it() { return 1; }\n}",
            "public int it()",
            "Adds.",
        ),
        ("rb", "# Waits.\ndef it(a)\nend", "def it(a)", "Waits."),
        ("sh", "#!/bin/sh\n# Builds.\nit() { :; }", "it()", "Builds."),
    ],
)
def test_signature_and_doc(suffix, text, signature, doc):
    read = source(suffix, text)
    declaration = read.named("it")[0]
    assert (read.signature(declaration), read.doc(declaration)) == (signature, doc)


def test_a_long_value_is_cut():
    read = source("py", "TABLE = [\n" + "    'some row of a table',\n" * 5000 + "]\nWIDE = '" + "x" * 5000 + "'")
    table, wide = map(read.signature, read.declarations)
    assert table.startswith("TABLE = [\n    'some row") and table.endswith("…") and table.count("\n") < 10
    assert wide.endswith("…") and len(wide) < 200


@pytest.mark.parametrize(
    ("suffix", "text", "summary"),
    [
        ("py", '#!/usr/bin/env python\n# mypy: ignore-errors\n"""Tools.\n\nMore."""', "Tools.\n\nMore."),
        ("py", "# mypy: allow-untyped-defs\nimport os", ""),
        ("h", "/* Copyright 2020 Someone */\n#pragma once\n\n// Shapes.\n\n#include <a>", "Shapes."),
        ("h", "#ifndef A_H\n#define A_H\n// Shapes.\n\nint a;\n#endif", "Shapes."),
        ("h", "#pragma once\n// Of the class.\nclass A {};", ""),
        ("js", "// @flow\nimport a from 'a';", ""),
        ("rs", "//! Parsing.\nfn a() {}", "Parsing."),
        ("rs", "/// Of the type.\n#[derive(Debug)]\nstruct A;", ""),
        ("go", "// Licensed under MIT.\n\n// Package p sells.\npackage p", "Package p sells."),
        ("sh", "#!/bin/sh\n# Deploys.\n\nset -e", "Deploys."),
    ],
)
def test_summary(suffix, text, summary):
    assert source(suffix, text).summary == summary


@pytest.mark.parametrize(
    ("suffix", "text", "bases"),
    [
        ("h", "class API it : public a::B<C, D<E>>, private virtual F {};", [("a", "B"), ("F",)]),
        ("py", "class it(a.B[C], D, metaclass=abc.Meta): pass", [("a", "B"), ("D",)]),
        ("ts", "class it extends React.Component<P> implements I {}", [("React", "Component"), ("I",)]),
        ("java", "class it extends A<B> implements C, D {}", [("A",), ("C",), ("D",)]),
        ("rs", "trait it: fmt::Debug + Send {}", [("fmt", "Debug"), ("Send",)]),
        ("h", "struct it {};", []),
    ],
)
def test_bases(suffix, text, bases):
    read = source(suffix, text)
    assert read.bases(read.named("it")[0]) == bases


def test_a_long_list_of_parameters_is_seen_whole():
    read = source("py", "def it(\n" + "".join(f"    number_{n}: dict[str, int],\n" for n in range(12)) + "): ...")
    lines = read.signature(read.named("it")[0]).split("\n")
    assert lines[0] == "def it(number_0: dict[str, int], number_1: dict[str, int],"
    assert lines[-1].endswith("number_11: dict[str, int])")


@pytest.mark.parametrize(
    ("suffix", "text", "doc"),
    [
        ("ts", "/** Adds. */\n/*@__NO_SIDE_EFFECTS__*/\nexport function it() {}", "Adds."),
        ("ts", "/** Adds. */\n/* #__PURE__ */ export function it() {}", "Adds."),
        ("ts", "/**\n * Adds.\n * @__NO_SIDE_EFFECTS__\n */\nfunction it() {}", "Adds."),
        ("ts", "/** Adds. */\n// eslint-disable-next-line a\n// TODO: more\nfunction it() {}", "Adds."),
        ("ts", "// Adds.\n/* istanbul ignore next */\nfunction it() {}", "Adds."),
        ("ts", "// eslint needs this.\nfunction it() {}", "eslint needs this."),
        ("ts", "class A { /** Adds. */ it() {} }", "Adds."),
        ("ts", "/**\n * Reads src/*.ts files.\n */\nfunction it() {}", "Reads src/*.ts files."),
        ("ts", "class A {\n  /** Adds. */\n  @Input({\n    a: ')',\n  })\n  it() {}\n}", "Adds."),
        ("js", "let a;\n/** Adds. */\n\nfunction it() {}", "Adds."),
        ("js", "let a;\n// A section.\n\nfunction it() {}", ""),
        ("js", "let a;\n/** @typedef {number} Sum */\n\nfunction it() {}", ""),
        ("js", "/** Of the file. */\n\nfunction it() {}", ""),
        ("go", "package p\n// Adds.\n//\n//go:noinline\n//lint:ignore U1 why\n//export it\nfunc it() {}", "Adds."),
        ("go", "package p\nconst (\n\t// Of it.\n\tALPHA = iota\n\t// No.\n\tBETA\n\tit\n)", ""),
        ("go", "package p\n/** Apart. */\n\nfunc it() {}", ""),
        ("rb", "# frozen_string_literal: true\n# typed: strict\ndef it; end", ""),
        ("rb", "# Adds.\nsig { void }\ndef it; end", "Adds."),
        ("rb", "# Adds.\nsig do\n  params(a: A)\n    .void\nend\ndef it(a); end", "Adds."),
        ("rb", "# No.\ndef other\n  1\nend\ndef it; end", ""),
        ("rs", '/// Adds.\n#[derive(\n    A, // one)\n    B,\n)]\n// Why.\n#[a = "]"]\nstruct it;', "Adds."),
        ("rs", "enum E {\n    /// No.\n    #[default] A,\n    it,\n}", ""),
        ("rs", "//! Crate.\nstruct it;", ""),
        ("java", "class C {\n  /** No. */\n  @Inject int other;\n  int it;\n}", ""),
        ("kt", "/** Adds. */\ncontext(log: Log)\nfun it() {}", "Adds."),
        ("swift", "/// Adds.\n// swiftlint:disable:next a\nfunc it() {}", "Adds."),
        ("swift", "// MARK: - Sums\nfunc it() {}", ""),
        ("cs", "///<summary>Adds.</summary>\nclass it {}", "<summary>Adds.</summary>"),
        ("py", "x = 1\n# Adds.\n# pylint: disable=a\nit = 1  # noqa", "Adds."),
        ("h", "/* implicit */ void it(int a);", ""),
        ("h", "enum E {\n  A, ///< Of A.\n  ///< More.\n  it, ///< Of it.\n};", "Of it."),
        ("h", "enum E {\n  it, ///< One.\n  ///< Two.\n  B, ///< No.\n};", "One.\nTwo."),
        ("h", "struct S {\n  // Sizes.\n  int it; /**< One.\n   * Two. */\n};", "One.\nTwo."),
        ("h", "struct S {\n  int it;\n  //!< Below.\n};", "Below."),
        ("h", "struct S {\n  int a; // Of a,\n         // still.\n  int it;\n};", ""),
        ("h", "struct S {\n  int it; // One,\n          // two.\n  int b;\n};", "One,\ntwo."),
    ],
)
def test_a_declaration_has_its_own_comment_and_no_directive(suffix, text, doc):
    read = source(suffix, text)
    assert read.doc(read.named("it")[0]) == doc
