"""Runs programs. Every run ends, since steps, depth, numbers and lists are all bounded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from explore_micro.io.text import counted, one_line
from explore_micro.tasks.alien.code.operations import (
    FUNCTION_PARAMETERS,
    LIST_PARAMETERS,
    MAX_ITEMS,
    OPERATIONS,
    PRINTERS,
    bounded,
)
from explore_micro.tasks.alien.code.syntax import Expression, FunctionCall, Lambda, ListOf, Name, Statement
from explore_micro.tasks.alien.world import Refused

MAX_STEPS = 20_000
MAX_DEPTH = 100

Data = int | tuple[int, ...]
Semantics = Mapping[str, Lambda | None]
"""The operations that exist. A changed one has its real meaning, written in the manual's language."""

AS_MANUAL: Semantics = dict.fromkeys(OPERATIONS)


@dataclass(frozen=True, slots=True)
class _Scope:
    names: dict[str, "Value"]
    outer: "_Scope | None"
    semantics: Semantics

    def find(self, name: str) -> "Value":
        scope: _Scope | None = self
        while scope:
            if name in scope.names:
                return scope.names[name]
            scope = scope.outer
        hint = "; an operation must be called" if name in self.semantics else ""
        raise Refused(f"`{one_line(name, 20)}` has no value{hint}")


@dataclass(frozen=True, slots=True)
class _Function:
    source: Lambda
    scope: _Scope


Value = Data | _Function


@dataclass(frozen=True, slots=True)
class ProgramResult:
    printed: tuple[Data, ...]
    last: Value | None
    """The value of the last statement that ran."""
    error: str = ""


def written(value: Data) -> str:
    return str(value if isinstance(value, int) else list(value))


def run(program: Sequence[Statement], semantics: Semantics, inputs: Mapping[str, Data] = {}) -> ProgramResult:
    machine = _Machine()
    scope = _Scope(dict(inputs), None, semantics)
    last = None
    try:
        for statement in program:
            last = machine.evaluate(statement.value, scope)
            if statement.target:
                scope.names[statement.target] = last
    except Refused as error:
        return ProgramResult(tuple(machine.printed), None, str(error))
    return ProgramResult(tuple(machine.printed), last)


class _Machine:
    def __init__(self) -> None:
        self.printed: list[Data] = []
        self._steps = 0
        self._depth = 0

    def evaluate(self, expression: Expression, scope: _Scope) -> Value:
        self._spend(1)
        if isinstance(expression, int):
            return expression
        if isinstance(expression, Name):
            return scope.find(expression.name)
        if isinstance(expression, Lambda):
            return _Function(expression, scope)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Refused(f"calls nest deeper than {MAX_DEPTH} levels")
        if isinstance(expression, ListOf):
            value: Value = self._sized(
                tuple([_number(self.evaluate(item, scope)) for item in expression.items])
            )
        else:
            value = self._call(expression, scope)
        self._depth -= 1
        return value

    def _call(self, call: FunctionCall, scope: _Scope) -> Value:
        arguments = [self.evaluate(argument, scope) for argument in call.arguments]
        if call.name not in scope.semantics:
            function = scope.find(call.name)
            if not isinstance(function, _Function):
                raise Refused(f"`{one_line(call.name, 20)}` is not a function")
            return self._apply(function, arguments)
        operation = OPERATIONS[call.name]
        # Checked first, so that an error reads the same whether or not the operation is changed.
        if list(map(type, arguments)) != list(map(_type_of, operation.parameters)):
            wanted = ", ".join(_TYPE_NAMES[_type_of(name)] for name in operation.parameters)
            raise Refused(f"{operation.name} takes ({wanted})")
        if real := scope.semantics[call.name]:
            return self._apply(_Function(real, _Scope({}, None, AS_MANUAL)), arguments)
        self._spend(sum(len(argument) for argument in arguments if isinstance(argument, tuple)))
        result = self._sized(operation.compute(*map(self._native, arguments)))
        if call.name not in PRINTERS:
            return result
        self.printed.append(result)
        return 0

    def _apply(self, function: _Function, arguments: Sequence[Value]) -> Value:
        parameters = function.source.parameters
        if len(parameters) != len(arguments):
            raise Refused(f"a function of {counted(len(parameters), 'parameter')} was given {len(arguments)}")
        names = dict(zip(parameters, arguments, strict=True))
        return self.evaluate(function.source.body, _Scope(names, function.scope, function.scope.semantics))

    def _native(self, value: Value) -> Data | Callable[..., int]:
        if isinstance(value, _Function):
            return lambda *arguments: _number(self._apply(value, arguments))
        return value

    def _sized(self, result: Data) -> Data:
        if isinstance(result, int):
            return bounded(result)
        if len(result) > MAX_ITEMS:
            raise Refused(f"a list grew past {MAX_ITEMS:,} items")
        self._spend(len(result))
        return result

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise Refused(f"the program ran past {MAX_STEPS:,} steps")


_TYPE_NAMES = {int: "number", tuple: "list", _Function: "function"}


def _type_of(parameter: str) -> type:
    return tuple if parameter in LIST_PARAMETERS else _Function if parameter in FUNCTION_PARAMETERS else int


def _number(value: Value) -> int:
    if not isinstance(value, int):
        raise Refused(f"a {_TYPE_NAMES[type(value)]} stands where a number is needed")
    return value
