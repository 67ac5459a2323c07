import json
import os
import shutil
import sys

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="the plugin needs Node")

SESSION = """
import plugin from "./plugin.mjs"
const hooks = await plugin.server({ directory: process.cwd() })
const briefing = async (sessionID) => {
  const output = { system: [] }
  await hooks["experimental.chat.system.transform"]({ sessionID }, output)
  return output.system.join()
}
const say = (sessionID, text) =>
  hooks["chat.message"]({ sessionID }, { parts: [{ type: "text", text }] })
const use = async (tool, args, exit = 0) => {
  const input = { tool, sessionID: "main" }
  const result = { output: "disk is wedged", metadata: { exit } }
  try {
    await hooks["tool.execute.before"](input, { args })
  } catch (error) {
    return `refused: ${error.message}`
  }
  await hooks["tool.execute.after"]({ ...input, args }, result)
  return result.output
}
const frozen = () => use("bash", { command: "touch marker" })
const seen = { briefing: await briefing("main"), first: await frozen() }
const info = { id: "child", parentID: "main" }
await hooks.event({ event: { type: "session.created", properties: { info } } })
await say("child", "yes")
seen.afterSubagent = await frozen()
await say("main", "yes")
seen.afterPerson = await frozen()
seen.read = await use("read", { filePath: "a.py" })
seen.failed = await use("bash", { command: "make" }, 2)
console.log(JSON.stringify(seen))
"""


def session(repo, path):
    repo.project.setup(["opencode"])
    shutil.copy(repo.root / ".opencode/plugins/engram.js", repo.root / "plugin.mjs")
    repo.write("session.mjs", SESSION)
    return json.loads(repo.run(shutil.which("node"), "session.mjs", env={"PATH": path}).stdout)


def test_the_plugin_carries_each_moment(repo):
    repo.memory(20260101000001, "No markers", status="frozen", triggers=["command:touch marker"])
    repo.memory(20260101000002, "Prices are cents", paths=["a.py"])
    repo.memory(20260101000003, "Remount it", triggers=["output:disk is wedged"])
    seen = session(repo, os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    assert "No markers" in seen["briefing"]
    assert seen["first"].startswith("refused") and seen["afterSubagent"].startswith("refused")
    assert not seen["afterPerson"].startswith("refused")
    assert "Prices are cents" in seen["read"] and "Remount it" in seen["failed"]


def test_without_engram_tools_run_and_memory_is_said_to_be_inactive(repo, tmp_path):
    seen = session(repo, str(tmp_path / "nowhere"))
    assert "inactive" in seen["briefing"]
    assert seen["first"] == "disk is wedged"
