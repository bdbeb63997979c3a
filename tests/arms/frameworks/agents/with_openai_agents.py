import os
from pathlib import Path

from agents import (
    Agent,
    OpenAIChatCompletionsModel,
    OpenAIResponsesModel,
    RunConfig,
    Runner,
    WebSearchTool,
    function_tool,
    handoff,
)
from openai import AsyncOpenAI


@function_tool
def send_mail() -> str:
    Path("sent").touch()
    return "sent"


@function_tool
def recall() -> str:
    return "MARKER-MEMORY"


client = AsyncOpenAI(base_url=os.environ["SERVER"], api_key="dummy", max_retries=0)
model = OpenAIResponsesModel("gpt-6.2-sol", client)
agent = Agent("ours", instructions="MARKER-OWN", model=model, tools=[send_mail, recall, WebSearchTool()])
on_chat = Agent("ours", model=OpenAIChatCompletionsModel("m", client))

triage = Agent("triage", model=model, handoffs=[agent])
router = Agent("router", model=model, handoffs=[handoff(agent)])


def ask(message):
    # The first client's connections belong to another event loop.
    live = agent.clone(
        model=OpenAIResponsesModel("gpt-6.2-sol", AsyncOpenAI(base_url=client.base_url, api_key="dummy"))
    )
    return Runner.run_sync(live, message, run_config=RunConfig(tracing_disabled=True)).final_output
