"""What a name or a link refers to.

A keyword file lists names (its entries) from one file, its subject. That may be another page. The source file at the
end of this chain is the origin. If the origin is missing, the copy that its docs page embeds is read in its place.

`cursor` finds what is at an offset of a page, and `lookup` turns that into a `Resolution`: a link through
`destinations`, and a name through `names`.

For source code there are two entry points, in `occurrences`:

    meaning(workspace, origin, word)    What the word at a span of `origin.string` refers to, with a `Verdict`:
        CERTAIN   `declarations` or `module` say what. Several declarations are overloads, a prototype and its body,
                  alternatives for different builds, the members of a union's arms, or the key and the value of `{a}`.
                  The likeliest is first. The name of a declaration is certain, and gives that declaration first.
        OUTSIDE   It is no declaration of the project: a local (`binding` says where it is bound), a keyword, a name
                  or a member from a library, or a word in a comment or a string.
        UNKNOWN   The text does not say, as for a member of a value whose type is not known.
    supertypes(workspace, declaration)  The direct base types that the project declares, through aliases. Those of a
                  Rust type are the traits that its own file implements for it, and those of a Go type are embedded.

Behind them, `evaluator` turns an expression into one of the `values`, with the help of `members`, `calls` and
`narrowing`. It finds names through `scopes`, which asks `imports`, `includes` or `global_names`, as the language
requires, and last the stub in `library`.
"""
