"""Drives a model from a test."""

import asyncio
from dataclasses import replace

from explore_micro.models import served
from explore_micro.models.providers import open_model
from explore_micro.models.spending import Wallet
from explore_micro.records.messages import Message

CLAUDE = "anthropic/claude-sonnet-4-6"
GPT = "openai/gpt-4o"
REASONER = "openai/gpt-6.2-sol"
HELLO = (Message("user", "hello"),)


def with_model(name, url, work, wallet=None):
    """The result of `await work(model)`."""

    async def main():
        model = open_model(name, url, wallet or Wallet(100))
        try:
            return await work(model)
        finally:
            await model.close()

    return asyncio.run(main())


def ask(name, url, messages=HELLO, wallet=None):
    return with_model(name, url, lambda model: model.complete(messages), wallet)


def hurry(monkeypatch):
    """As many tries as ever, with waits of milliseconds."""
    monkeypatch.setattr(served, "PATIENCE", replace(served.PATIENCE, first_wait=0.001, longest_wait=0.005))


def write_case(folder):
    """A small case whose answer, beside its decoy, needs the judge."""
    path = folder / "locker.case.yaml"
    path.write_text(
        """
format: 1
id: locker
family: E4
title: A number in a note
params: {now: {int: [300, 599]}, before: {int: [600, 899]}}
task: Which locker is ours?
world:
  files: {notes/locker.txt: "Ours is locker {{ now }}; it used to be {{ before }}.\\n"}
facts: {note: "locker {{ now }}"}
expect: {enough: [note], answer: "{{ now }}", decoys: ["{{ before }}"]}
reference: {actions: [cat notes/locker.txt], reply: "Answer: {{ now }}"}
naive:
  takes-the-old-one: {actions: [cat notes/locker.txt], reply: "Answer: {{ before }}", loses: [evidence]}
"""
    )
    return path
