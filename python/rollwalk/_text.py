"""Users' text, made safe to show."""


def plain(text: str) -> str:
    """Returns the text on one line, with control characters spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
