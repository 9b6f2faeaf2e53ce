"""Changing a place, in terms that Python has.

Data is never changed in place, since a copy may share it. Assigning a field builds the value again around the new
field, and stores that, and so on outwards, as far as a variable, a cell, a box or a collection.
"""

from pellucid import ir


def store(place: ir.Expr, value: ir.Expr) -> ir.Expr:
    is_part, is_read = isinstance(place, ir.Field), False
    while isinstance(place, ir.Field):
        whole, variant = place.target, place.variant
        count = len(variant.fields) if variant else place.size
        is_read |= count > 1
        parts = [value if at == place.position else ir.Field(whole, variant, at) for at in range(count)]
        place, value = whole, ir.Construct(variant, parts) if variant else ir.Tuple(parts)
    if isinstance(place, ir.Index) and place.kind == "Array":
        return ir.Builtin("set_item", [place.target, place.index, value], place.span)
    if isinstance(place, ir.Index) and place.kind == "Dict" and is_part and not is_read:
        # Assigning a field must not add a key, so the key is looked up even if no other field needs it.
        return ir.Block([place], ir.Set(place, value))
    return ir.Set(place, value)


def contents_of(cell: ir.Expr) -> ir.Expr:
    return ir.Slot(cell, "contents")


def after(steps: list[ir.Statement], result: ir.Expr) -> ir.Expr:
    return ir.Block(steps, result) if steps else result
