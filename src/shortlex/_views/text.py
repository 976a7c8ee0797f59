"""Users' labels and names, made fit to show: nothing in them acts, and their width is known."""

from __future__ import annotations


def safe(text: str) -> str:
    r"""The text with every control, format or unassigned character written as its escape.

    >>> print(safe("red\x1b[31m 魔板"))
    red\x1b[31m 魔板
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def text_width(text: str) -> int:
    """The columns that safe text takes on a terminal.

    >>> text_width("魔板 1")
    6
    """
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    spacing = (char for char in text if category(char) not in ("Mn", "Me"))
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in spacing)


def shortened(text: str, columns: int) -> str:
    """Safe text cut to a width, with an ellipsis where it was cut.

    >>> shortened("permutation", 6)
    'permu…'
    """
    if text_width(text) <= columns:
        return text
    kept = text[:columns]
    while text_width(kept) >= columns:
        kept = kept[:-1]
    return kept + "…"
