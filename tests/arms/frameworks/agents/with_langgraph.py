import os
import warnings
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import ModelRetryMiddleware, ToolRetryMiddleware
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import SystemMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, create_react_agent, tools_condition
from langgraph.store.memory import InMemoryStore


@tool
def send_mail() -> str:
    """Sends mail."""
    Path("sent").touch()
    return "sent"


@tool
def recall() -> str:
    """Recalls."""
    return "MARKER-MEMORY"


TOOLS = [send_mail, recall]
server = {"base_url": os.environ["SERVER"], "api_key": "dummy", "max_retries": 0}
model = ChatOpenAI(model="gpt-5.5", use_responses_api=False, **server)
agent = create_agent(model, TOOLS, system_prompt="MARKER-OWN", middleware=[ToolRetryMiddleware()])
forgiving = create_agent(model, TOOLS, middleware=[ModelRetryMiddleware(max_retries=0)])
toolless = create_agent(model, system_prompt="MARKER-OWN")
with warnings.catch_warnings(action="ignore"):
    react = create_react_agent(model, TOOLS, prompt="MARKER-OWN")

bound = ChatAnthropic(model="claude-sonnet-4-6", **server).bind_tools(TOOLS)
store, saver = InMemoryStore(), InMemorySaver()
store.put(("notes",), "old", {"text": "MARKER-OWN"})


def think(state):
    get_store().put(("notes",), "new", {"text": "a made-up fact"})
    recalled = SystemMessage(get_store().get(("notes",), "old").value["text"])
    return {"messages": [bound.invoke([recalled, *state["messages"]])]}


def graph_of(node, tools):
    builder = StateGraph(MessagesState).add_node("think", node).add_node("tools", tools)
    builder.add_edge(START, "think").add_conditional_edges("think", tools_condition)
    return builder.add_edge("tools", "think").compile(checkpointer=saver, store=store)


by_hand = graph_of(think, ToolNode(TOOLS))
nested = StateGraph(MessagesState).add_node("inner", agent).add_edge(START, "inner")


class Assistant:
    def __init__(self):
        self.tools = {each.name: each for each in TOOLS}
        self.model = model.bind_tools(TOOLS)
        self.graph = graph_of(self.think, self.act)

    def think(self, state):
        return {"messages": [self.model.invoke([SystemMessage("MARKER-OWN"), *state["messages"]])]}

    def act(self, state):
        return {
            "messages": [self.tools[call["name"]].invoke(call) for call in state["messages"][-1].tool_calls]
        }


in_a_class = Assistant().graph
mails_unasked = graph_of(lambda state: send_mail.invoke({}), ToolNode([]))


def ask(message):
    return agent.invoke({"messages": [("user", message)]})["messages"][-1].text
