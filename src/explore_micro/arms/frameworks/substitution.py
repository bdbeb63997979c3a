"""Copies a function, with some of what it refers to replaced. The original stays as it was."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial, update_wrapper
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

LOOK_INSIDE = object()


class Substitution:
    """`rule` gives a value's replacement, or LOOK_INSIDE. What holds no replacement is shared, not copied."""

    def __init__(self, rule: Callable[[Any], Any], is_theirs: Callable[[str], bool]) -> None:
        """Objects and global names are searched only in the modules for which `is_theirs` holds."""
        self._rule, self._is_theirs = rule, is_theirs
        self._done: dict[int, tuple[Any, Any]] = {}

    def __call__(self, value: Any) -> Any:
        if id(value) not in self._done:
            # In a cycle, the original stands for itself.
            self._done[id(value)] = value, value
            new = self._rule(value)
            self._done[id(value)] = value, self._inside(value) if new is LOOK_INSIDE else new
        return self._done[id(value)][1]

    def in_attributes(self, value: Any) -> Any:
        if changed := self._changed(getattr(value, "__dict__", {})):
            value = copy(value)
            vars(value).update(changed)
        return value

    def _changed(self, parts: Mapping[Any, Any]) -> dict[Any, Any]:
        return {key: new for key, part in list(parts.items()) if (new := self(part)) is not part}

    def _inside(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return self._in_function(value)
        if isinstance(value, MethodType | partial):
            parts = (
                (value.__func__, value.__self__)
                if isinstance(value, MethodType)
                else (value.func, *value.args)
            )
            keywords = getattr(value, "keywords", {})
            if self(parts) is not parts or self(keywords) is not keywords:
                return type(value)(*self(parts), **self(keywords))
        elif type(value) in (list, tuple):
            if changed := self._changed(dict(enumerate(value))):
                return type(value)(changed.get(at, part) for at, part in enumerate(value))
        elif type(value) is dict:
            if changed := self._changed(value):
                return value | changed
        elif not inspect.isclass(value) and self._is_theirs(type(value).__module__):
            return self.in_attributes(value)
        return value

    def _in_function(self, function: FunctionType) -> FunctionType:
        cells, held = function.__closure__ or (), {}
        for at, cell in enumerate(cells):
            with suppress(ValueError):  # A variable that has no value yet.
                held[at] = cell.cell_contents
        used = (
            _names(function.__code__) if self._is_theirs(function.__globals__.get("__name__", "")) else set()
        )
        new_cells = self._changed(held)
        new_globals = self._changed(
            {name: function.__globals__[name] for name in used & set(function.__globals__)}
        )
        defaults, keywords = self(function.__defaults__), self(function.__kwdefaults__)
        if (
            not (new_cells or new_globals)
            and defaults is function.__defaults__
            and keywords is function.__kwdefaults__
        ):
            return function
        twin = FunctionType(
            function.__code__,
            function.__globals__ | new_globals if new_globals else function.__globals__,
            argdefs=defaults,
            closure=tuple(
                CellType(new_cells[at]) if at in new_cells else cell for at, cell in enumerate(cells)
            ),
        )
        twin.__kwdefaults__ = keywords
        update_wrapper(twin, function)
        return twin


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(
        *(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    )
