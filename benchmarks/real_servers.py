"""Meet programs that we did not write: model servers, and the TypeScript SDK's MCP client.

    python -m benchmarks.real_servers model ollama|llamacpp URL MODEL
    python -m benchmarks.real_servers mcp

Start the model's server yourself, on loopback. A tiny model finishes no task, but shows whether our
schemas, a history with a call in it, and a full context get through. `mcp` needs npm.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from harness.bare import bare_gate
from harness.resources import BUILD
from harness.rigs import served
from physiclaw.brain import prompt
from physiclaw.brain.model import Answer
from physiclaw.brain.providers import choose, model_at
from physiclaw.control.tools import PHONE_TOOLS
from physiclaw.settings import Settings

_SDK = "@modelcontextprotocol/sdk@1.32.3"
_CLIENT = """
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
const client = new Client({ name: "benchmark", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[1])));
console.log((await client.listTools()).tools.length, "tools");
for (const [name, given] of JSON.parse(process.argv[2])) {
  const { isError, content } = await client.callTool({ name, arguments: given });
  console.log(isError ? "FAILED" : "ok", name, content[0].text.split("\\n")[0]);
}
await client.close();
"""
# As desktop clients send them.
_CALLS = [
    ["open_app", {"name": "Notes"}],
    ["swipe", {"bbox": "[0.4, 0.6, 0.6, 0.7]", "direction": "up"}],
    ["tap", {"id": "4"}],
    ["drag", {"start": '{"bbox": [0.5, 0.4, 0.6, 0.42]}', "end": "[0.5, 0.3, 0.6, 0.32]"}],
    ["sequence", {"actions": '[{"tool_name": "go_back"}, {"tool_name": "home_screen"}]'}],
]


def mcp():
    (folder := BUILD / "mcp-client").mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, _SDK], check=True)
    with tempfile.TemporaryDirectory() as home, served(bare_gate(Path(home))) as url:
        node = ["node", "--input-type=module", "-e", _CLIENT, f"{url}/mcp", json.dumps(_CALLS)]
        subprocess.run(node, cwd=folder, check=True)


def model(provider, url, name):
    start = model_at(choose(Settings(model={"provider": provider, "model": name, "base_url": url})))
    chat = start(prompt.SYSTEM, [tool.spec for tool in PHONE_TOOLS.values()])
    first = chat.send([Answer("Task: list the screen. Call peek.")], 60)
    print(f"With every tool: {first.stop}, {first.tokens} tokens, calls {list(first.calls)}")
    answers = [Answer("It is blank.", call) for call in first.calls] or [Answer("Go on.")]
    second = chat.send(answers, 20)
    print(f"With that history: {second.stop}, {second.tokens} tokens")
    print("With far too much:", chat.send([Answer("tea " * 40_000)], 20).stop)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("model", "mcp"))
    parser.add_argument("given", nargs="*")
    options = parser.parse_args()
    (model if options.what == "model" else mcp)(*options.given)
