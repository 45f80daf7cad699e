"""Small random changes that keep a file near enough to its format to get deep into its reader."""

import copy
import json
import math
import re
from xml.etree import ElementTree

FLOATS = [0.5, 1e-9, 1e-30, 1e4, 1e6, 1e38, math.nan, math.inf, -math.inf]
NUMBERS = [0, 1, -1, 2, 3, 90, 255, 999, 2**31, 2**64, 1e308, 10**400, *FLOATS]
VALUES = [None, True, "", "a", "\0", "\ud800", "é" * 1100, [], {}, [[]], [0], [0, 0, 0], {"x": 0}]
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def of_bytes(data, random):
    data = bytearray(data or b"0")
    at = random.randrange(min(len(data), random.choice([64, len(data), len(data)])))
    width = random.choice([1, 2, 4, 8, 64])
    match random.randrange(6):
        case 0:
            del data[at : at + random.choice([width, len(data)])]
        case 1:
            data[at:at] = data[at : at + width]
        case 2:
            data[at : at + width] = random.choice([b"\0", b"\xff", b"\x7f"]) * width
        case _:
            data[at] ^= 1 << random.randrange(8)
    return bytes(data)


def _number_near(old, random):
    if random.random() < 0.5 or not abs(old) < 1e100:
        return random.choice(NUMBERS)
    shift = random.choice([1e-6, 0.01, 0.3, 1, 4]) * random.choice([-1, 1])
    return random.choice([old + shift, old + shift, -old, type(old)(old * 10), old / 10])


def _places(holder, path=()):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key, (*path, key if isinstance(holder, dict) else "")
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key], (*path, key if isinstance(holder, dict) else ""))


def of_value(value, random):
    """Each kind of place is as likely as another, however many of it there are."""
    root, kinds = [value], {}
    for holder, key, path in _places(root):
        kinds.setdefault(path, []).append((holder, key))
    alike = random.choice(list(kinds.values()))
    holder, key = random.choice(alike)
    old, way = holder[key], random.randrange(10)
    if way == 0 and holder is not root:
        del holder[key]
    elif way == 1 and isinstance(holder, list):
        holder.insert(key, copy.deepcopy(old))
    elif way in (2, 3):
        other, other_key = random.choice(alike)
        holder[key] = copy.deepcopy(other[other_key])
    elif way > 4 and isinstance(old, int | float):
        holder[key] = _number_near(old, random)
    elif way > 6 and isinstance(old, list):
        old.reverse()
    else:
        holder[key] = copy.deepcopy(random.choice(VALUES + NUMBERS[:4]))
    return root[0]


def of_json(data, random):
    try:
        return json.dumps(of_value(json.loads(data), random)).encode()
    except (ValueError, RecursionError):
        return of_bytes(data, random)


def _of_words(text, random):
    if numbers := list(_NUMBER.finditer(text)):
        found = random.choice(numbers)
        if random.random() < 0.1:
            return _NUMBER.sub(str(random.choice(NUMBERS)), text)
        return (
            f"{text[: found.start()]}{_number_near(float(found[0]), random)}{text[found.end() :]}"
        )
    return random.choice(["", text * 2, text.upper(), text[:-1], "0"])


def of_lines(data, random):
    lines = data.decode("latin-1").split("\n")
    at, other = random.randrange(len(lines)), random.choice(lines)
    alike = [line for line in lines if line.split()[:1] == lines[at].split()[:1]]
    match random.randrange(12):
        case 0:
            del lines[at : at + random.choice([1, 1, 5, 9])]
        case 1:
            lines.insert(at, other)
        case 2 | 3 | 4:
            lines[at] = random.choice(alike)
        case 5:
            return of_bytes(data, random)
        case _:
            lines[at] = _of_words(lines[at], random)
    return "\n".join(lines).encode("latin-1", "replace")


def of_xml(data, random):
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError):
        return of_bytes(data, random)
    pairs = [(parent, child) for parent in root.iter() for child in parent]
    if not pairs or random.random() < 0.03:
        return of_bytes(data, random)
    (parent, child), (_, other) = random.choice(pairs), random.choice(pairs)
    name, way = random.choice([*child.attrib] or [None]), random.randrange(10)
    if way == 0:
        parent.remove(child)
    elif way == 1 or name is None:
        random.choice([parent, child]).append(copy.deepcopy(random.choice([child, other])))
    elif way == 2:
        del child.attrib[name]
    elif way < 6:
        child.set(name, random.choice([it.get(name) for _, it in pairs if name in it.attrib]))
    else:
        child.set(name, _of_words(child.get(name), random))
    return ElementTree.tostring(root)
