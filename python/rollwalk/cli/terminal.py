"""Writes to the terminal, where text that came from a file must never act as a command."""

from rich.console import Console
from rich.text import Text

from rollwalk._text import plain


def write(console: Console, *parts: tuple[str, str]) -> None:
    """Prints a line made of (text, style) parts. No part is read as markup."""
    line = Text()
    for text, style in parts:
        line.append(plain(text).encode(console.encoding, "replace").decode(console.encoding), style)
    console.print(line, soft_wrap=True)
