"""Whole programs, as people write them. Each `#>` line is one that the program prints."""

import re
from pathlib import Path

import pytest

from programs import accepts


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("samples").glob("*.pel")), ids=lambda file: file.stem)
def test_a_sample_prints_what_it_says(file):
    text = file.read_text(encoding="utf-8")
    accepts(file.stem, text, *re.findall(r"^#> (.*)", text, re.MULTILINE)).check("")
