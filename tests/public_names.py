"""Finds all that rollwalk makes public."""

import inspect


def public(names):
    return {name for name in names if not name.startswith("_")}


def public_things(name, thing):
    """With their names: a module's, its classes' and those of its own modules."""
    yield name, thing
    if inspect.ismodule(thing):
        own = [
            key for key, it in vars(thing).items() if getattr(it, "__module__", 0) == thing.__name__
        ]
        for key in getattr(thing, "__all__", public(own)):
            yield from public_things(f"{name}.{key}", getattr(thing, key))
    elif inspect.isclass(thing):
        bases = [it for it in thing.__mro__ if it.__module__.startswith("rollwalk")]
        for key in public(key for base in bases for key in vars(base)):
            member = getattr(thing, key, None)
            if inspect.isroutine(member) or inspect.isdatadescriptor(member):
                yield f"{name}.{key}", member
