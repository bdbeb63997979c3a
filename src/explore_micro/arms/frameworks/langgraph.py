"""A graph of LangGraph, from `create_agent` or built by hand.

A graph has no list of its models and tools: its nodes simply refer to them. So a copy of it is made in which
each set of tools is replaced, and a callback stops the turn if one that was dropped shows up after all.
"""

import sys
import sysconfig
from collections.abc import Collection, Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import replace
from typing import Any, TypeAlias

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from langchain_core.outputs import LLMResult
from langchain_core.runnables import Runnable, RunnableBinding, RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.errors import GraphRecursionError
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.base import BaseStore, Op, PutOp, Result
from langsmith import tracing_context

from explore_micro.arms.bare import BOX
from explore_micro.arms.frameworks.substitution import LOOK_INSIDE, Substitution
from explore_micro.arms.frameworks.turn import NO_ENDING, FrameworkTurn, provider_fault
from explore_micro.records.errors import ProviderFault, SeatFault

Graph: TypeAlias = CompiledStateGraph[Any, Any, Any, Any]

_OUT_OF_REACH = "so play the graph through a function of (prompt, box), in which you give it `box` yourself"
_OUT_OF_STEPS = "Sorry, need more steps to process this request."
"""What `create_react_agent` replies at its limit."""


class LangGraph:
    limits = (GraphRecursionError,)
    has_more_tools = False

    def __init__(self, agent: Any) -> None:
        graph = agent.compile() if isinstance(agent, StateGraph) else agent
        if not isinstance(graph, CompiledStateGraph) or "messages" not in graph.channels:
            raise TypeError("name a graph whose state has `messages`")
        self._graph: Graph = graph
        survey = _Copy(graph, [], ())
        self.tools, self._has_tools = survey.names, survey.has_tools

    async def play(self, prompt: str, turn: FrameworkTurn) -> Any:
        def act(command: str) -> str:
            return str(turn.box(command))

        box = StructuredTool.from_function(act, turn.act, name=BOX.name, description=BOX.description)
        graph = _Copy(self._graph, [box] if turn.box else [], turn.kept, bare=not self._has_tools).graph
        watcher = _Watcher(turn)
        config: RunnableConfig = {
            "callbacks": [watcher],
            "recursion_limit": turn.max_requests * len(graph.builder.nodes),
            "configurable": {
                **(self._graph.config or {}).get("configurable", {}),
                "thread_id": "explore-micro",
            },
        }
        messages: list[Any] = [HumanMessage(prompt)]
        with tracing_context(enabled=False):
            for _ in range(turn.max_requests):
                state = await graph.ainvoke({"messages": messages}, config)
                if state.get("__interrupt__"):
                    raise SeatFault(f"the graph waits for a person, {_OUT_OF_REACH}", lasting=True)
                messages = list(state["messages"])
                if not (calls := getattr(messages[-1], "tool_calls", ())):
                    break
                # A graph without tools has no node that would run ours.
                messages += [await box.ainvoke(call) for call in calls]
            else:
                raise GraphRecursionError
        if watcher.failure:
            raise watcher.failure
        if turn.box and not watcher.saw_the_box:
            raise SeatFault(f"the graph's model could not be given the box, {_OUT_OF_REACH}", lasting=True)
        if messages[-1].text == _OUT_OF_STEPS or messages[-1].type != "ai":
            raise GraphRecursionError
        return state.get("structured_response") or str(messages[-1].text)


class _Copy:
    """The graph with the box and the kept tools, no checkpointer, and a store that it only reads."""

    def __init__(
        self, graph: Graph, box: list[BaseTool], kept: Collection[str], *, bare: bool = False
    ) -> None:
        self.names: list[str] = []
        self.has_tools = False
        self._box, self._kept, self._bare = box, kept, bare
        self._substitute = Substitution(self._replacement, _is_the_users)
        self.graph: Graph = self._substitute(graph)

    def _replacement(self, value: Any) -> Any:
        if isinstance(value, CompiledStateGraph):
            builder = copy(value.builder)
            builder.nodes = {
                name: replace(node, runnable=self._substitute(node.runnable))
                for name, node in builder.nodes.items()
            }
            return builder.compile(store=value.store and _ReadOnly(value.store), name=value.name)
        if isinstance(value, ToolNode):
            tools = list(value.tools_by_name.values())
            node = deepcopy(value, {id(tool): tool for tool in tools})
            node.tools_by_name.clear()
            node.tools_by_name.update({tool.name: tool for tool in self._box + self._keep(tools)})
            return node
        if (
            isinstance(value, RunnableBinding)
            and isinstance(value.bound, BaseChatModel)
            and _offers_tools(value.kwargs)
        ):
            ours = value.bound.bind_tools(self._box).kwargs["tools"] if self._box else []  # type: ignore[attr-defined]
            tools = ours + self._keep(value.kwargs["tools"])
            return (
                value.model_copy(update={"kwargs": {**value.kwargs, "tools": tools}})
                if tools
                else value.bound
            )
        if isinstance(value, BaseChatModel):
            return value.bind_tools(self._box) if self._bare and self._box else value
        if isinstance(value, list | tuple) and any(isinstance(part, BaseTool) for part in value):
            return self._box + self._keep(value)
        if isinstance(value, dict) and value and all(isinstance(part, BaseTool) for part in value.values()):
            return {tool.name: tool for tool in self._box + self._keep(value.values())}
        if isinstance(value, BaseStore):
            return _ReadOnly(value)
        if isinstance(value, Runnable) and not isinstance(value, BaseTool):
            return self._substitute.in_attributes(value)
        return LOOK_INSIDE

    def _keep(self, tools: Collection[Any]) -> list[Any]:
        self.has_tools |= bool(tools)
        self.names += map(_name, tools)
        return [tool for tool in tools if _name(tool) in self._kept]


def _is_the_users(module: str) -> bool:
    """An installed library's globals and objects are not searched."""
    file = getattr(sys.modules.get(module), "__file__", None)
    libraries = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    return bool(file and not file.startswith(libraries)) and not module.startswith("explore_micro.")


def _offers_tools(settings: Mapping[str, Any]) -> bool:
    """Structured output may be sent as a tool too."""
    return bool(settings.get("tools")) and "ls_structured_output_format" not in settings


def _name(tool: Any) -> str:
    if isinstance(tool, dict):
        return str(tool.get("function", tool).get("name") or tool.get("type") or next(iter(tool), ""))
    return str(getattr(tool, "name", None) or getattr(tool, "__name__", tool))


class _ReadOnly(BaseStore):
    """The agent recalls what it knows, and made-up facts stay out of its memory."""

    def __init__(self, store: BaseStore) -> None:
        self._store = store

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [None if isinstance(op, PutOp) else self._store.batch([op])[0] for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return [None if isinstance(op, PutOp) else (await self._store.abatch([op]))[0] for op in ops]


class _Watcher(BaseCallbackHandler):
    raise_error = run_inline = True

    def __init__(self, turn: FrameworkTurn) -> None:
        self.saw_the_box = False
        self.failure: ProviderFault | None = None
        """The last request's. Middleware may make a reply of it."""
        self._turn = turn
        self._models: dict[Any, str] = {}

    def on_chat_model_start(self, serialized: Any, messages: Any, **about: Any) -> None:
        self._turn.waits.begin()
        known = about.get("metadata") or {}
        self._models[about["run_id"]] = f"{known.get('ls_provider')}/{known.get('ls_model_name')}"
        offered = (about.get("invocation_params") or {}).get("tools") or ()
        self.saw_the_box |= BOX.name in map(_name, offered)
        for tool in offered:
            # A provider runs its own tools, such as a web search, so none of ours would see the call.
            if isinstance(tool, dict) and tool.get("type", "function") not in ("function", "custom"):
                self._refuse_unless_kept(_name(tool))

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, **about: Any) -> None:
        self._refuse_unless_kept(serialized["name"])

    def _refuse_unless_kept(self, name: str) -> None:
        if name not in (BOX.name, *self._turn.kept):
            raise SeatFault(f"the graph's tool {name} could not be dropped, {_OUT_OF_REACH}", lasting=True)

    def on_llm_error(self, error: BaseException, **about: Any) -> None:
        self.failure = provider_fault(error)

    def on_llm_end(self, response: LLMResult, **about: Any) -> None:
        self.failure = None
        message = getattr(response.generations[0][0], "message", None)
        used = getattr(message, "usage_metadata", None) or {}
        cache = used.get("input_token_details", {})
        self._turn.count(
            self._models.pop(about["run_id"], ""),
            used.get("input_tokens", 0),
            max(used.get("output_tokens", 0), used.get("total_tokens", 0) - used.get("input_tokens", 0)),
            # The kinds may start with a service tier, and Anthropic splits what is written by its lifetime.
            sum(count or 0 for kind, count in cache.items() if kind.endswith("cache_read")),
            sum(
                count or 0
                for kind, count in cache.items()
                if kind.endswith(("cache_creation", "_input_tokens"))
            ),
        )
        said = getattr(message, "response_metadata", {})
        incomplete = (said.get("incomplete_details") or {}).get("reason")
        if said.get("finish_reason", "") is None:
            incomplete = NO_ENDING
        self._turn.ended(
            incomplete or said.get("finish_reason") or said.get("stop_reason") or said.get("status")
        )
