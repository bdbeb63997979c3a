"""An agent of pydantic-ai."""

from copy import copy
from dataclasses import replace
from typing import Any

from pydantic_ai import (
    Agent,
    DeferredToolRequests,
    FunctionToolset,
    ModelResponse,
    RunContext,
    Tool,
    UsageLimits,
    exceptions,
)
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.tools import ToolDefinition

from explore_micro.arms.bare import BOX
from explore_micro.arms.frameworks.turn import NO_ENDING, FrameworkTurn
from explore_micro.records.errors import SeatFault


class PydanticAI:
    limits = (
        exceptions.UsageLimitExceeded,
        exceptions.OutputTokenLimitExceeded,
        exceptions.ToolRetriesExceeded,
        exceptions.OutputRetriesExceeded,
    )

    def __init__(self, agent: Any) -> None:
        if not isinstance(agent, AbstractAgent):
            raise TypeError("name a pydantic_ai.Agent")
        self._agent: AbstractAgent[Any, Any] = agent
        listed = [toolset for toolset in agent.toolsets if isinstance(toolset, FunctionToolset)]
        self.tools = [name for toolset in listed for name in toolset.tools]
        self.tools += [getattr(tool, "kind", "") for tool in agent.root_capability.get_native_tools()]
        self.has_more_tools = len(listed) < len(agent.toolsets) or "" in self.tools
        self.tools = list(filter(None, self.tools))
        if isinstance(agent, Agent):
            # Made-up episodes stay out of the user's traces.
            self._agent = copy(agent)
            self._agent.instrument = False

    async def play(self, prompt: str, turn: FrameworkTurn) -> Any:
        async def box(command: str) -> str:
            return await turn.act(command)

        tools = [Tool(box, name=BOX.name, description=BOX.description, sequential=True)] if turn.box else []
        result = await self._agent.run(
            prompt,
            toolsets=[FunctionToolset(tools)],
            capabilities=[_Seated(turn)],
            usage_limits=UsageLimits(request_limit=turn.max_requests),
            infer_name=False,
        )
        if isinstance(result.output, DeferredToolRequests):
            raise SeatFault(
                "the agent waits for a kept tool to be approved; leave that tool out", lasting=True
            )
        return result.output


class _Seated(AbstractCapability[Any]):
    """Takes away the tools that are not kept, and counts each request."""

    def __init__(self, turn: FrameworkTurn) -> None:
        self._turn = turn

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    async def prepare_tools(
        self, ctx: RunContext[Any], tool_defs: list[ToolDefinition]
    ) -> list[ToolDefinition]:
        names = (BOX.name, *self._turn.kept)
        return [replace(tool, defer_loading=False) for tool in tool_defs if tool.name in names]

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._turn.waits.begin()
        asked = request_context.model_request_parameters
        at_the_provider = [tool for tool in asked.native_tools if tool.kind in self._turn.kept]
        return replace(request_context, model_request_parameters=replace(asked, native_tools=at_the_provider))

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        used, model = response.usage, f"{response.provider_name}/{response.model_name}"
        self._turn.count(
            model, used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
        )
        self._turn.ended(_ending(request_context.model, response))
        return response


def _ending(model: Model, response: ModelResponse) -> str | None:
    said = (response.provider_details or {}).get("finish_reason")
    if response.finish_reason is None:
        # A model that stands in for a provider, as in tests, has no response id.
        return said or (response.provider_response_id and NO_ENDING)
    if response.finish_reason == "stop" and not said and _makes_up_endings(model):
        return NO_ENDING
    return {"tool_call": "tool_calls"}.get(response.finish_reason, response.finish_reason)


def _makes_up_endings(model: Model) -> bool:
    """The chat client writes `stop` where the server gave no reason. Its package may not be installed."""
    if isinstance(model, WrapperModel):
        return _makes_up_endings(model.wrapped)
    if isinstance(model, FallbackModel):
        return all(map(_makes_up_endings, model.models))
    return any(kind.__name__ == "OpenAIChatModel" for kind in type(model).__mro__)
