import os
from pathlib import Path

from anthropic import AsyncAnthropic
from pydantic import BaseModel
from pydantic_ai import Agent, WebSearchTool
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider


def connect():
    client = AsyncAnthropic(base_url=os.environ["SERVER"], api_key="dummy", max_retries=0)
    return AnthropicModel("claude-sonnet-4-6", provider=AnthropicProvider(anthropic_client=client))


model = connect()
agent = Agent(model, instructions="MARKER-OWN", capabilities=[NativeTool(WebSearchTool())])


@agent.tool_plain
def send_mail() -> str:
    Path("sent").touch()
    return "sent"


@agent.tool_plain
def recall() -> str:
    return "MARKER-MEMORY"


class Finding(BaseModel):
    answer: int


structured = Agent(model, output_type=Finding)
on_chat = Agent(OpenAIChatModel("m", provider=OpenAIProvider(os.environ["SERVER"], "dummy")))


def ask(message):
    # The first client's connections belong to another event loop.
    return agent.run_sync(message, model=connect()).output
