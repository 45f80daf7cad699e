"""One seeded run of calls, each checked as it is made."""

import contextlib
import enum
import functools
import inspect
import operator
import random
import re
import reprlib
import traceback
import warnings
from collections.abc import Generator
from dataclasses import dataclass, is_dataclass

import rollwalk as rw
from misuse import hooks, wrong
from misuse.stock import ALWAYS, AMOUNTS, ARGUMENTS, FIXED, HANDLES, LEFT_OUT, Stock
from public_names import public_things
from rollwalk.world import BodyOptions

# The last is Python's own, for an integer that no float can hold.
REFUSALS = (ValueError, TypeError, rw.Error, OSError, OverflowError)


@dataclass(frozen=True)
class Call:
    """`owner` is the class of the object that comes first, if one does."""

    name: str
    function: object
    owner: type | None
    required: tuple
    optional: tuple

    @property
    def is_setter(self):
        return self.name.endswith("=")

    def key_for(self, parameter):
        """The longest in ARGUMENTS that fits, or None."""
        words = [*self.name.removesuffix(f".{parameter}=").split("."), parameter]
        keys = (".".join(words[start:]) for start in range(len(words)))
        return next((key for key in keys if key in ARGUMENTS), None)


def _call_of(name, function, owner=None):
    parameters = list(inspect.signature(function).parameters.values())[owner is not None :]
    plain = [it for it in parameters if it.kind != it.VAR_KEYWORD and it.name != "args"]
    optional = [it.name for it in plain if it.default is not it.empty and it.name not in FIXED]
    if any("BodyOptions" in str(it.annotation) for it in parameters):
        optional += BodyOptions.__annotations__
    required = [it.name for it in plain if it.default is it.empty]
    fixed = {it.name: FIXED[it.name] for it in plain if it.name in FIXED}
    function = functools.partial(function, **fixed)
    return Call(name, function, owner, tuple(required), tuple(optional))


def _is_plain(kind):
    """A record that checks nothing, an enumeration or an exception."""
    is_record = is_dataclass(kind) and not hasattr(kind, "__post_init__")
    return is_record or issubclass(kind, enum.Enum | BaseException | tuple)


def all_calls():
    """Constructors, functions, methods, reading and setting attributes, and a task's hooks."""
    things, calls = dict(public_things("rw", rw)), []
    for name, thing in sorted(things.items()):
        holder, _, attribute = name.rpartition(".")
        owner = things[holder] if inspect.isclass(things.get(holder)) else None
        if re.fullmatch("|".join(LEFT_OUT), name) or inspect.ismodule(thing):
            continue
        if inspect.isclass(thing):
            calls += [] if _is_plain(thing) or thing in HANDLES else [_call_of(name, thing)]
        elif owner is not None and _is_plain(owner) and not inspect.isroutine(thing):
            continue
        elif owner is not None and not callable(thing):
            calls.append(Call(name, operator.attrgetter(attribute), owner, (), ()))
            is_plain = is_dataclass(owner) or inspect.ismemberdescriptor(thing)
            if getattr(thing, "fset", hasattr(thing, "__set__")) and not is_plain:
                calls.append(Call(f"{name}=", thing.__set__, owner, (attribute,), ()))
        elif inspect.isroutine(thing):
            unbound = inspect.getattr_static(owner, attribute, None)
            takes_none = isinstance(unbound, classmethod | staticmethod)
            calls.append(_call_of(name, thing, None if takes_none else owner))
    for name in hooks.ATTRIBUTES | hooks.RESULTS:
        calls.append(_call_of(f"rw.tasks.Task.{name}", functools.partial(hooks.play_with, name)))
    return calls


def wrong_values(parameter):
    """Without those that would rightly make the call take for ever."""
    values = wrong.OTHERS + ([] if parameter in AMOUNTS else wrong.LARGE)
    return [1 if value is None and parameter in ALWAYS else value for value in values]


class Walk:
    """The current folder gets the files that calls write, and `folder` those that they read."""

    def __init__(self, seed, folder):
        self.random = random.Random(seed)
        self.stock = Stock(folder, self.random)

    def _good(self, call, parameter):
        if call.is_setter and call.key_for(parameter) is None:
            return getattr(self.stock.one(call.owner), parameter)
        value = ARGUMENTS.get(call.key_for(parameter))
        return value(self.stock) if inspect.isfunction(value) else value

    def _bad(self, call, parameter):
        if self.random.random() < 0.4:
            odd = wrong.like(self._good(call, parameter), self.random)
            if odd is not None:
                return odd
        return self.random.choice(wrong_values(parameter) + self.stock.strangers)

    def _arguments(self, call, spoilt):
        given = [it for it in call.optional if it in ALWAYS or self.random.random() < 0.1]
        named = [*call.required, *(it for it in given if call.key_for(it))]
        arguments = {name: self._good(call, name) for name in named}
        names = call.required + call.optional
        if spoilt is None and names and self.random.random() < 0.7:
            name = self.random.choice(names)
            spoilt = {name: self._bad(call, name)}
        return arguments | (spoilt or {})

    def _stored(self):
        """All that a saved world has, and more quickly."""
        return [
            (it._core.store(), [*it._bodies], [each.camera._settings for each in it.replicants])
            for it in (self.stock.world, self.stock.twin)
        ]

    def make(self, call, spoilt=None):
        """Returns whether it was accepted. A fault raises AssertionError.

        `spoilt` has the wrong arguments, by name. By default, one is mostly chosen at random.
        """
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                first = [] if call.owner is None else [self.stock.one(call.owner)]
                arguments = self._arguments(call, spoilt)
            except (*REFUSALS, IndexError):  # earlier calls have removed what it needs
                return False
            return self._checked(call, first, arguments)

    def _checked(self, call, first, arguments):
        before, named = self._stored(), dict(arguments)
        try:
            result = call.function(*first, *map(named.pop, call.required), **named)
            if isinstance(result, Generator):
                result = next(result, None)
        except REFUSALS:
            assert self._stored() == before, f"{_words(call, arguments)} was refused half way"
            return False
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise AssertionError(
                f"{_words(call, arguments)} raised {error!r} at {place.filename}:{place.lineno}"
            ) from error
        if type(result).__module__.startswith("rollwalk"):
            self.stock.objects.append(result)
        return True

    def close(self):
        for each in self.stock.objects:
            if isinstance(
                each, rw.Recorder | rw.Video | rw.tasks.RecordEpisodes | rw.viewer.Viewer
            ):
                with contextlib.suppress(rw.Error, ValueError):  # a video of no frames
                    each.close()


def _words(call, arguments):
    listed = ", ".join(f"{name}={reprlib.repr(value)}" for name, value in arguments.items())
    return f"{call.name}({listed})"
