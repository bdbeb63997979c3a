"""Words as the script compares them."""

import re

_COMMON = """
    a about after all also an and answer any are as at be been before but by can close could did do does for
    from give had has have here how i if in into is it its many may me much my need no not now of on one
    only or our out please queue quick row say should so than that the their them then there they this to us
    was we were what when where which who why will with would you your
"""
COMMON = frozenset(_COMMON.split())


def stem(word: str) -> str:
    return word.removesuffix("s")[:6] if word.isalpha() and len(word) > 3 else word


def stems_in(text: str) -> set[str]:
    """Of the words of substance."""
    return {stem(word) for word in re.findall(r"[^\W_]{2,}", text.lower()) if word not in COMMON}


def shape_of(identifier: str) -> str:
    """A pattern that matches others of its kind, as `db-4` is of the kind of `db-3`."""
    return "".join(
        r"\d+" if part.isdigit() else r"[^\W\d]+" if part[0].isalpha() else re.escape(part)
        for part in re.findall(r"\d+|[^\W\d]+|.", identifier)
    )
