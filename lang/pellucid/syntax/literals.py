"""The values of numbers, strings and characters."""

import math
import re
import sys

from pellucid.diagnostics import Failure
from pellucid.source import Span
from pellucid.syntax import errors
from pellucid.syntax.lexer import Token

_DIGITS = r"[0-9]++(?:_[0-9]++)*+"
_NUMBER = re.compile(rf"{_DIGITS}(?P<fraction>\.{_DIGITS})?(?P<exponent>[eE][-+]?{_DIGITS})?")
_ESCAPE = re.compile(r"\\(?:u\{(?P<code>[0-9a-fA-F]{1,6})\}|(?P<letter>.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'"}
_SURROGATES = range(0xD800, 0xE000)


def number(token: Token) -> int | float:
    parts = _NUMBER.fullmatch(token.text)
    if parts is None:
        raise Failure(errors.MalformedNumber(token.span))
    if parts.lastgroup is None:
        return integer(token.text.replace("_", ""))
    value = float(token.text)
    if math.isinf(value):
        raise Failure(errors.FloatTooLarge(token.span))
    return value


def integer(digits: str) -> int:
    """`int` takes quadratic time and so refuses long input. Converting by halves has neither fault."""
    if len(digits) < sys.int_info.str_digits_check_threshold:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return integer(digits[:-half]) * scale + integer(digits[-half:])


def string(token: Token) -> str:
    def unescape(escape: re.Match[str]) -> str:
        if escape["letter"] in _ESCAPED:
            return _ESCAPED[escape["letter"]]
        if escape["code"] and (code := int(escape["code"], 16)) <= sys.maxunicode and code not in _SURROGATES:
            return chr(code)
        inside = token.span.start + 1
        span = Span(token.span.source, inside + escape.start(), inside + escape.end())
        raise Failure(errors.UnknownEscape(span, escape[0]))

    return _ESCAPE.sub(unescape, token.text[1:-1])
