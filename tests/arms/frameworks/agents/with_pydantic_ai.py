import os
from pathlib import Path

from pydantic import BaseModel
from pydantic_ai import Agent, WebSearchTool
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

model = AnthropicModel(
    "claude-sonnet-4-6", provider=AnthropicProvider(base_url=os.environ["SERVER"], api_key="dummy")
)
model.client.max_retries = 0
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


def ask(message):
    return agent.run_sync(message).output
