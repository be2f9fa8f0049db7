"""Runs a dream on Reverie with the official Python client.

    pip install anthropic
    ANTHROPIC_BASE_URL=http://127.0.0.1:8787 ANTHROPIC_API_KEY=any python examples/dream.py

A server without keys takes any key.
"""

import os
import sys
import time

from anthropic import Anthropic

if not os.environ.get("ANTHROPIC_BASE_URL"):
    sys.exit("Set ANTHROPIC_BASE_URL to Reverie's address, such as http://127.0.0.1:8787.")

beta = Anthropic().beta

store = beta.memory_stores.create(name="Python example")
beta.memory_stores.memories.create(
    store.id,
    path="/env.md",
    content="- Staging listens on port 5433.\n- Deploys go through GitHub Actions.\n",
    # Reverie's own fields go in extra_body.
    extra_body={"written_at": "2025-03-01T09:00:00Z"},
)

# Reverie records sessions and runs no agent, so any agent and environment will do.
session = beta.sessions.create(agent="my-agent", environment_id="local")
beta.sessions.events.send(
    session.id,
    events=[
        {"type": "user.message", "content": [{"type": "text", "text": "Staging now listens on port 6432."}]},
        {"type": "agent.message", "content": [{"type": "text", "text": "Noted."}]},
    ],
)

dream = beta.dreams.create(
    inputs=[
        {"type": "memory_store", "memory_store_id": store.id},
        {"type": "sessions", "session_ids": [session.id]},
    ],
    model="builtin",
)
while dream.status in ("pending", "running"):
    time.sleep(0.2)
    dream = beta.dreams.retrieve(dream.id)
if dream.status != "completed":
    sys.exit(f"The dream is {dream.status}: {dream.error}")

for memory in beta.memory_stores.memories.list(dream.outputs[0].memory_store_id, view="full"):
    print(f"== {memory.path}\n{memory.content}")
