"""Names from other languages that have a plain counterpart in the prelude."""

SPELLINGS = {
    **{name: name.lower() for name in ("True", "False", "None", "Some", "Ok", "Err", "Nil", "Cons")},
    **{"Just": "some", "Nothing": "none", "Left": "err", "Right": "ok", "Maybe": "Option", "Optional": "Option"},
    **{"Either": "Result", "Boolean": "Bool", "bool": "Bool", "boolean": "Bool", "void": "Unit"},
    **{"list": "List", "dict": "Dict", "HashMap": "Dict"},
    **dict.fromkeys(("int", "Integer", "number", "Number", "usize", "isize"), "Int"),
    **{f"{sign}{bits}": "Int" for sign in "iu" for bits in (8, 16, 32, 64, 128)},
    **dict.fromkeys(("float", "Double", "f32", "f64"), "Float"),
    **dict.fromkeys(("str", "string", "Text"), "String"),
    "char": "Char",
    **{"putStrLn": "println", "putStr": "print", "puts": "println", "sorted": "sort", "reversed": "reverse"},
}
