"""An agent of the OpenAI Agents SDK, with those that it hands off to."""

import re
from collections.abc import Iterator
from contextlib import AsyncExitStack
from copy import copy
from dataclasses import replace
from typing import Any

from agents import (
    Agent,
    Handoff,
    MaxTurnsExceeded,
    ModelBehaviorError,
    ModelRefusalError,
    ModelResponse,
    MultiProvider,
    OpenAIChatCompletionsModel,
    RunConfig,
    RunContextWrapper,
    RunHooks,
    Runner,
    function_tool,
)
from agents.models import get_default_model
from openai import AsyncOpenAI

from explore_micro.arms.bare import BOX
from explore_micro.arms.frameworks.turn import NO_ENDING, FrameworkTurn
from explore_micro.records.errors import ProviderFault, SeatFault

_NO_ANSWER = re.compile(r"max_output_tokens|finish_reason='length'|(?P<failed>response\.\w+|choices)")
"""The SDK raises one kind of error for the token limit, a failed response and the model's own mistakes."""


class OpenAIAgents:
    limits = (MaxTurnsExceeded,)

    def __init__(self, agent: Any) -> None:
        if not isinstance(agent, Agent):
            raise TypeError("name an agents.Agent")
        if agent.prompt:
            raise TypeError("its stored prompt may hold tools, which cannot be dropped; give `instructions`")
        self._agent: Agent[Any] = agent
        team = list(_team(agent, set()))
        self.tools = [tool.name for each in team for tool in (*each.tools, *each.mcp_servers)]
        self.has_more_tools = any(isinstance(way, Handoff) for each in team for way in each.handoffs)

    async def play(self, prompt: str, turn: FrameworkTurn) -> Any:
        counter = _Counter(turn)
        config = RunConfig(
            model_provider=_ByName(turn),
            tracing_disabled=True,
            tool_not_found_behavior="return_error_to_model",
        )
        async with AsyncExitStack() as servers:
            agent = await _Seating(turn, servers).copy_of(self._agent)
            try:
                result = await Runner.run(
                    agent, prompt, max_turns=turn.max_requests, hooks=counter, run_config=config
                )
            except ModelRefusalError as error:
                raise ProviderFault(f"the agent's provider withheld the answer ({error!s:.200})") from None
            except ModelBehaviorError as error:
                if not (found := _NO_ANSWER.search(str(error))):
                    raise
                counter.count(error.run_data.context_wrapper if error.run_data else None)
                turn.ended("length" if "max_output_tokens" in str(error) or not found["failed"] else "error")
                return ""
        if result.interruptions:
            raise SeatFault(
                "the agent waits for a kept tool to be approved; leave that tool out", lasting=True
            )
        return result.final_output


def _team(agent: Agent[Any], seen: set[int]) -> Iterator[Agent[Any]]:
    seen.add(id(agent))
    yield agent
    for other in agent.handoffs:
        if isinstance(other, Agent) and id(other) not in seen:
            yield from _team(other, seen)


def _telling_its_endings(model: Any, turn: FrameworkTurn) -> Any:
    """The SDK drops a chat server's finish reason, so a copy of the model gets a client that passes it on."""
    if not isinstance(model, OpenAIChatCompletionsModel):
        return model

    def telling(own: AsyncOpenAI) -> AsyncOpenAI:
        async def create(**request: Any) -> Any:
            answer = await own.chat.completions.create(**request)
            for choice in (answer.choices or ())[:1]:
                turn.ended(choice.finish_reason or NO_ENDING)
            return answer

        client = own.with_options()
        client.chat.completions.create = create  # type: ignore[method-assign]
        return client

    seated = copy(model)
    for name, value in vars(model).items():
        if isinstance(value, AsyncOpenAI):
            setattr(seated, name, telling(value))
    return seated


class _ByName(MultiProvider):
    def __init__(self, turn: FrameworkTurn) -> None:
        super().__init__()
        self._turn = turn

    def get_model(self, model_name: str | None) -> Any:
        return _telling_its_endings(super().get_model(model_name), self._turn)


class _Seating:
    def __init__(self, turn: FrameworkTurn, servers: AsyncExitStack) -> None:
        async def box(command: str) -> str:
            return await turn.act(command)

        self._box = [function_tool(box, description_override=BOX.description)] if turn.box else []
        self._turn, self._kept, self._servers = turn, turn.kept, servers
        self._copies: dict[int, Agent[Any]] = {}

    async def copy_of(self, agent: Agent[Any]) -> Agent[Any]:
        if id(agent) not in self._copies:
            seated = self._copies[id(agent)] = agent.clone(
                model=_telling_its_endings(agent.model, self._turn),
                model_settings=agent.model_settings,
                tools=[*self._box, *(tool for tool in agent.tools if tool.name in self._kept)],
                mcp_servers=[server for server in agent.mcp_servers if server.name in self._kept],
            )
            for server in seated.mcp_servers:
                if getattr(server, "session", None) is None:
                    await server.connect()  # type: ignore[no-untyped-call]
                    self._servers.push_async_callback(server.cleanup)
            seated.handoffs = [
                await self.copy_of(way) if isinstance(way, Agent) else self._rerouted(way)
                for way in agent.handoffs
            ]
        return self._copies[id(agent)]

    def _rerouted(self, way: Handoff[Any, Any]) -> Handoff[Any, Any]:
        async def hand_off(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            return await self.copy_of(await way.on_invoke_handoff(context, arguments))

        return replace(way, on_invoke_handoff=hand_off)


class _Counter(RunHooks[Any]):
    def __init__(self, turn: FrameworkTurn) -> None:
        self._turn, self._model, self._counted = turn, "", 0

    async def on_agent_start(self, context: Any, agent: Agent[Any]) -> None:
        name = str(getattr(agent.model, "model", agent.model) or get_default_model()).removeprefix("litellm/")
        self._model = name if "/" in name else f"openai/{name}"

    async def on_llm_start(self, *_: Any, **__: Any) -> None:
        self._turn.waits.begin()

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        self.count(context)

    def count(self, context: RunContextWrapper[Any] | None) -> None:
        """From the run's list, which also holds the requests of agents that are kept as tools."""
        requests = context.usage.request_usage_entries[self._counted :] if context else []
        self._counted += len(requests)
        for used in requests:
            cache = used.input_tokens_details
            written = cache.cache_write_tokens or 0
            self._turn.count(self._model, used.input_tokens, used.output_tokens, cache.cached_tokens, written)
        if not requests:
            self._turn.count(self._model, 0, 0)
