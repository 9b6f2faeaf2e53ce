"""Integers of any size as text.

`str` takes quadratic time, in one step that no interrupt can enter. Decimal arithmetic multiplies in nearly linear
time, so a large number is converted by halves.
"""

from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from functools import cache

# Under any setting, `str` converts 640 digits.
_BITS_AT_ONCE = 2_048
_LEADING_BITS = 200


def digits_of(number: int) -> str:
    if number.bit_length() <= _BITS_AT_ONCE:
        return str(number)
    exact = Context(prec=MAX_PREC, Emax=MAX_EMAX)

    @cache
    def power_of_two(bits: int) -> Decimal:
        if bits <= _BITS_AT_ONCE:
            return Decimal(1 << bits)
        return exact.multiply(power_of_two(bits // 2), power_of_two(bits - bits // 2))

    def converted(part: int, bits: int) -> Decimal:
        if bits <= _BITS_AT_ONCE:
            return Decimal(part)
        half = bits // 2
        high, low = converted(part >> half, bits - half), converted(part & ((1 << half) - 1), half)
        return exact.add(exact.multiply(high, power_of_two(half)), low)

    return "-" * (number < 0) + str(converted(abs(number), number.bit_length()))


def abridged(number: int, most_digits: int) -> str:
    """A number that has more digits is given approximately, from its leading bits alone."""
    if number.bit_length() <= max(most_digits, 100) * 10 // 3:
        return digits_of(number)
    dropped = number.bit_length() - _LEADING_BITS
    rounding = Context(prec=50, Emax=MAX_EMAX)
    return f"<an integer of about {rounding.multiply(number >> dropped, rounding.power(2, dropped)):.15e}>"
