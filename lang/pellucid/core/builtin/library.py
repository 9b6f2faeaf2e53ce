"""The table of the prelude's symbols that the compiler itself knows about.

Each is resolved once, as the prelude declares it, and carries its entry from then on as `Symbol.known`. Nothing else
goes by their names, so a program may call its own types and functions whatever it likes.
"""

from enum import Enum


class Known(Enum):
    """A value is the name that the prelude declares, with its type's in front if it is a method."""

    LIST = "List"
    OPTION = "Option"
    RESULT = "Result"
    ARRAY = "Array"
    DICT = "Dict"
    BOX = "Box"
    BOXED_CALLABLE = "BoxedCallable"
    ALLOC_ERROR = "AllocError"

    NUM = "Num"
    EQ = "Eq"
    ORD = "Ord"
    SHOW = "Show"
    NUM_DICTIONARY = "num_dictionary"
    ORD_DICTIONARY = "ord_dictionary"

    COMPARE = "compare"
    COMPARE_OR = "compare_or"
    NOT = "bool_not"
    RANGE = "range"
    PANIC = "panic"
    FMAP = "fmap"
    MAP_ARRAY = "map_array"
    MAP_LIST = "map_list"
    MAP_OPTION = "map_option"
    MAP_RESULT = "map_result"
    RECURSIVE = "recursive"
    DESCENDING = "descending"
    BOXED = "boxed"
    BOXED_FUNCTION = "boxed_callable"
    NEW_CALLABLE = "BoxedCallable.new"


BY_NAME = {each.value: each for each in Known}
FIXED_POINTS = (Known.RECURSIVE, Known.DESCENDING)
"""What a local function that calls itself is made with: the second if it is known to end."""

FIRM = {
    "Prelude": "add compare cons div drop eq err false filter floor fmap fold length map mod mul nil none ok "
    "out_of_memory panic print println range reverse round show some sort string_length sub substring sum to_float "
    "true zip",
    "Data.Equal": "cong refl sym trans transport",
    "Data.Fin": "fsucc fzero to_fin to_int to_nat weaken",
    "Data.Nat": "add mul succ to_int zero",
    "Data.Vec": "append at head map replicate tail to_list vcons vnil zip",
}
"""The library's names that compete with a program's own as equals. The rest yield, so adding one breaks nothing."""
