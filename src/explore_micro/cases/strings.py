"""One templated string of a case file, compiled once and rendered for every seed."""

import re
from collections.abc import Set
from functools import cached_property
from itertools import islice
from typing import Any

from jinja2 import Template, Undefined, nodes
from jinja2.visitor import NodeTransformer

from explore_micro.cases.sandbox import Dice, allowance, environment, weight

_WHOLE = re.compile(r"\{\{(?:(?!\}\}|\{\{).)*\}\}", re.DOTALL)
_MASK = "\0"
_BATCH = 16
"""So many pieces of a text are written between two checks of its size."""


def is_templated(value: Any) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value or "{##" in value)


def _names(node: nodes.Node) -> set[str]:
    kinds = (nodes.Name, nodes.NSRef)
    return {part.name for part in (node, *node.find_all(kinds)) if isinstance(part, kinds)}


def _through(name: str, node: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Bound(NodeTransformer):
    """Routes loops, and whatever can double in size, through the sandbox's limits."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _through("_turns", node.iter)  # type: ignore[arg-type]
        return node

    def visit_Concat(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        return _through("_bounded", node)

    def visit_List(self, node: nodes.List | nodes.Dict | nodes.Tuple) -> nodes.Node:
        holds_variables = any(name.ctx == "load" for name in node.find_all(nodes.Name))
        return self.visit_Concat(node) if holds_variables else node

    visit_Dict = visit_Tuple = visit_List


class TemplateString:
    """A string that is one whole `{{ x }}` keeps the type of x."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._whole = bool(_WHOLE.fullmatch(source))
        self._masked: dict[frozenset[str], Template] = {}

    @cached_property
    def names(self) -> set[str]:
        return _names(environment().parse(self.source))

    @cached_property
    def _variable(self) -> str | None:
        name = self.source[2:-2].strip()
        return name if self._whole and name.isidentifier() else None

    @cached_property
    def _template(self) -> Template:
        return self._compile(environment().parse(self.source), keep_type=self._whole)

    def render(self, variables: dict[str, Any], key: str) -> Any:
        """`key` seeds this string's own `rand`."""
        if self._variable in variables:
            value = variables[self._variable]
        elif self._whole:
            value = _plain(self._template.make_module(_scope(variables, key), shared=True).value)  # type: ignore[attr-defined]
        else:
            return self._text(self._template, variables, key)
        allowance.get().write(weight(value))
        return value

    def render_without(self, hidden: Set[str], variables: dict[str, Any], key: str) -> str:
        """The text with a blank wherever it prints something that comes from the `hidden` variables."""
        names = frozenset(hidden)
        if names not in self._masked:
            tree = environment().parse(self.source)
            _mask(tree, set(names))
            self._masked[names] = self._compile(tree, keep_type=False)
        return self._text(self._masked[names], variables, key)

    @staticmethod
    def _compile(tree: nodes.Template, keep_type: bool) -> Template:
        if keep_type:
            (expression,) = next(tree.find_all(nodes.Output)).nodes
            tree = nodes.Template(
                [nodes.Assign(nodes.Name("value", "store"), expression, lineno=1)], lineno=1
            )
        return environment().from_string(_Bound().visit(tree).set_environment(environment()))

    @staticmethod
    def _text(template: Template, variables: dict[str, Any], key: str) -> str:
        pieces, batches = template.generate(variables, rand=Dice(key)), []
        while batch := list(islice(pieces, _BATCH)):
            batches.append("".join(batch))
            allowance.get().write(len(batches[-1]))
        return "".join(batches)


def _scope(variables: dict[str, Any], key: str) -> dict[str, Any]:
    return {**environment().globals, **variables, "rand": Dice(key)}


def _plain(value: Any) -> Any:
    """As YAML would have given it: lists for generators, tuples and ranges."""
    if isinstance(value, Undefined):
        return str(value)  # Raises, unless it comes from an `if` without an `else`.
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, str):
        return str(value)
    return [_plain(item) for item in value] if hasattr(value, "__iter__") else value


def _mask(tree: nodes.Template, hidden: set[str]) -> None:
    flows = [(_names(node.target), _names(node.iter)) for node in tree.find_all(nodes.For)]
    flows += [(_names(node.target), _names(node.node)) for node in tree.find_all(nodes.Assign)]
    for _ in flows:
        hidden.update(*(targets for targets, sources in flows if sources & hidden))
    for output in tree.find_all(nodes.Output):
        for index, node in enumerate(output.nodes):
            if _names(node) & hidden:
                # Still evaluated, so that `rand` stays in step with the real rendering.
                both = nodes.List([node, nodes.Const(_MASK)], lineno=node.lineno)
                output.nodes[index] = _through("last", both)
