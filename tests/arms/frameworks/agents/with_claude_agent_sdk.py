import asyncio
import os
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, create_sdk_mcp_server, query, tool


@tool("send_mail", "Sends mail.", {})
async def send_mail(_):
    Path("sent").touch()
    return {"content": [{"type": "text", "text": "sent"}]}


@tool("recall", "Recalls.", {})
async def recall(_):
    return {"content": [{"type": "text", "text": "MARKER-MEMORY"}]}


agent = ClaudeAgentOptions(
    cli_path=os.environ["CLAUDE_FROM_NPM"],
    env={"ANTHROPIC_BASE_URL": os.environ["SERVER"], "ANTHROPIC_API_KEY": "dummy"},
    model="claude-sonnet-4-6",
    system_prompt="MARKER-OWN",
    tools=["Bash", "WebFetch"],
    mcp_servers={"mine": create_sdk_mcp_server("mine", tools=[send_mail, recall])},
    allowed_tools=["Bash", "mcp__mine__send_mail"],
    setting_sources=["user"],
    max_turns=3,
)


def ask(message):
    async def last():
        return [each async for each in query(prompt=message, options=agent)][-1].result

    return asyncio.run(last())
