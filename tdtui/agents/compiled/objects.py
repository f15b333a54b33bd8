"""Lets compiled code use plain Python objects, so that `self.Q[s][a]` and `self.traces.visit(...)` compile as written.

The attributes of an object, and of those that it holds, are laid out in one array of 64-bit words: a number takes one,
and a list two. Numba's `jitclass` cannot be cached, and needs every attribute declared.
"""

import hashlib
import inspect
import sys
from dataclasses import fields, is_dataclass
from functools import cache, wraps
from struct import Struct
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_method,
    register_model,
)
from numba.np.numpy_support import as_dtype

from tdtui.agents.compiled.rows import OPTIONS, WORD, RowType, TableType, struct
from tdtui.agents.tables import Rows

NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
FORMATS = {bool: "?7x" if sys.byteorder == "little" else "7x?", int: "q", float: "d"}  # of a word, for `Struct`


class Field(NamedTuple):
    type: Any
    word: int = -1  # where it is; a class's own attribute is a constant instead
    constant: Any = None


class ObjectType(types.Type):
    """Its value is the address of all the words, in which each of its fields has a fixed place."""

    def __init__(self, name: str, fields: dict[str, Field]) -> None:
        self.fields = fields
        super().__init__(name)


@infer_getattr
class Attributes(AttributeTemplate):
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> Any:
        return owner.fields[name].type if name in owner.fields else None


@cache
def type_of(cls: type) -> type[ObjectType]:
    """A Numba type that has the methods of a Python class."""
    kind: Any = type(f"{cls.__name__}Type", (ObjectType,), {})
    register_model(kind)(models.OpaqueModel)
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("__"):
            overload_method(kind, name, jit_options=OPTIONS)(wraps(method)(lambda *_, method=method: method))
    return kind  # type: ignore[no-any-return]


@cache
def class_constants(cls: type) -> dict[str, Field]:
    numbers = inspect.getmembers(cls, lambda value: type(value) in NUMBERS)
    return {name: Field(NUMBERS[type(value)], constant=value) for name, value in numbers}


def word_at(builder: Any, words: Any, index: int, kind: Any = WORD) -> Any:
    return builder.bitcast(builder.gep(builder.bitcast(words, WORD.as_pointer()), [WORD(index)]), kind.as_pointer())


@lower_getattr_generic(ObjectType)
def get_attribute(context: Any, builder: Any, owner: ObjectType, words: Any, name: str) -> Any:
    kind, word, constant = owner.fields[name]
    if isinstance(kind, ObjectType):
        return words
    if constant is not None:
        return context.get_constant(kind, constant)
    if isinstance(kind, RowType | TableType):
        pair = struct(context, builder, kind)
        for member in (0, 1):
            pair[member] = builder.load(word_at(builder, words, word + member, pair[member].type))
        return pair._getvalue()
    if kind is types.boolean:
        return builder.icmp_signed("!=", builder.load(word_at(builder, words, word)), WORD(0))
    return builder.load(word_at(builder, words, word, context.get_value_type(kind)))


@lower_setattr_generic(ObjectType)
def set_attribute(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (owner, given), (words, value) = signature.args, arguments
    kind, word, _ = owner.fields[name]
    if word < 0 or kind not in NUMBERS.values():
        raise TypeError(f"compiled code can assign only to an object's own numbers, not to {name}")
    value = context.cast(builder, value, given, kind)
    if kind is types.boolean:
        value = builder.zext(value, WORD)
    builder.store(value, word_at(builder, words, word, value.type))


class Number(NamedTuple):
    owner: object
    name: str
    kind: type
    word: int


class Layout:
    """Some objects as words. Their lists become arrays, which compiled code and Python then share."""

    def __init__(self, roots: tuple[object, ...], first_pair: np.ndarray[Any, Any], version: str) -> None:
        self._first_pair, self._version = first_pair, version
        widths = set(np.diff(first_pair).tolist())
        self._width = max(widths) if len(widths - {0}) == 1 else 0
        self._is_rectangular = widths == {self._width}
        self._words: list[int] = []
        self._arrays: list[np.ndarray[Any, Any]] = []  # kept for as long as the words may hold their addresses
        self._types: dict[int, ObjectType] = {}
        self.numbers: list[Number] = []
        self.types = tuple(map(self._add_object, roots))
        self.words = np.array(self._words, dtype=np.int64)
        self._places = [(number.owner, number.name) for number in self.numbers]
        codes = {number.word: FORMATS[number.kind] for number in self.numbers}
        self._format = Struct("=" + "".join(codes.get(word, "8x") for word in range(len(self.words))))

    def _add_object(self, owner: Any) -> ObjectType:
        if id(owner) not in self._types:
            cls: Any = type(owner)
            found = dict(class_constants(cls))
            names = [field.name for field in fields(owner)] if is_dataclass(owner) else list(vars(owner))
            for name in names:
                if field := self._add_attribute(owner, name):
                    found[name] = field
            # Numba tells types, and so their machine code, apart by name alone.
            described = repr([self._version, cls.__module__, cls.__qualname__, found])
            self._types[id(owner)] = type_of(cls)(f"{cls.__name__}_{digest(described)}", found)
        return self._types[id(owner)]

    def _add_attribute(self, owner: object, name: str) -> Field | None:
        value, word = getattr(owner, name), len(self._words)
        if name in getattr(owner, "constants", ()):
            return Field(NUMBERS[type(value)], constant=value)
        if type(value) in NUMBERS:
            self.numbers.append(Number(owner, name, type(value), word))
            self._words.append(np.float64(value).view(np.int64).item() if isinstance(value, float) else int(value))
            return Field(NUMBERS[type(value)], word)
        if isinstance(value, list) and value and isinstance(value[0], list):
            value = Rows(np.array([item for row in value for item in row]), self._first_pair)
            setattr(owner, name, value)
        if isinstance(value, Rows):
            self._words += [value.flat.ctypes.data, value.first.ctypes.data]
            row = RowType(numba.from_dtype(value.flat.dtype), self._width)
            return Field(TableType(row, self._is_rectangular), word)
        if isinstance(value, list | memoryview | np.ndarray):
            array = np.ascontiguousarray(value)
            setattr(owner, name, array)
            self._arrays.append(array)
            self._words += [array.ctypes.data, len(array)]
            return Field(RowType(numba.from_dtype(array.dtype)), word)
        if type(value).__module__.startswith("tdtui.agents"):
            return Field(self._add_object(value))
        return None

    def reread_lists(self, owner: object) -> list[np.ndarray[Any, Any]]:
        """Point the words at the lists that the object has now. The caller must keep the arrays that are returned."""
        arrays = []
        for name, (kind, word, _) in self._types[id(owner)].fields.items():
            if isinstance(kind, RowType):
                arrays.append(np.ascontiguousarray(getattr(owner, name), dtype=as_dtype(kind.dtype)))
                self.words[word : word + 2] = arrays[-1].ctypes.data, len(arrays[-1])
        return arrays

    def copy_out(self) -> None:
        """Give the objects the numbers that compiled code has left in the words."""
        for (owner, name), value in zip(self._places, self._format.unpack(self.words.data), strict=True):
            setattr(owner, name, value)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:15]
