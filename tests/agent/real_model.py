"""Against a real `llama-server`. Its name keeps it out of the suite: docs/builtin.md says how to run it."""

import json
import os
import socket
import subprocess
import urllib.request

import pytest

from tests.support import real_agents
from tests.support.world import wait_until

pytestmark = pytest.mark.timeout(3600)
CONTEXT = 4096


@pytest.fixture
def llama():
    real_agents.require_offline()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [os.environ["LLAMA_SERVER"], "--model", os.environ["LLAMA_MODEL"], "--alias", "real", "--port", str(port)]
    options = (
        f"--host 127.0.0.1 --ctx-size {CONTEXT} --n-predict 60 --temp 0 --threads 1 --parallel 1 --jinja --offline"
    )

    def is_ready():
        assert server.poll() is None
        try:
            return urllib.request.urlopen(f"http://127.0.0.1:{port}/health").status == 200
        except OSError:
            return False

    with subprocess.Popen([*command, *options.split()], env={}) as server:
        try:
            wait_until(is_ready, 300)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_a_real_server_answers_counts_and_names_a_full_context(world, llama):
    world.configure(
        f'[builtin]\nmodel = "local:real"\n[providers.local]\nkind = "openai-compatible"\nbase_url = "{llama}"'
    )
    with world.calling() as call:
        id = call("sessions/create", folder=str(world.repo), agent="builtin")["id"]

        def turn(text):
            ended = call("sessions/turn", id=id, text=text, policy={"allow": "none", "ask": False})
            print(json.dumps(ended))
            return ended

        def is_answered(ended):
            """A small model may well run on to its limit."""
            return bool(ended["text"]) and (ended["outcome"] == "completed" or "token limit" in str(ended["problem"]))

        assert is_answered(turn("What is the capital of France?"))
        assert 100 < world.show(id)["controls"]["usage"]["context_used"] < CONTEXT
        assert "context of local:real is too small" in turn("one two " * CONTEXT)["problem"]["message"]
        assert is_answered(turn("What is the capital of Italy?"))
