"""OpenCode. It has no hook commands, so a plugin passes its events to `engram agent-hook`."""

from typing import Any

from engram_py.hosts.base import (
    EDIT,
    INACTIVE,
    READ,
    SHELL,
    Host,
    Payload,
    Reply,
    Settings,
    as_object,
)

_PLUGIN = """\
// Passes OpenCode's events to `engram agent-hook`, and its replies to the model.
import { execFile } from "node:child_process"

const INACTIVE = "%s"

export const Engram = async ({ directory, client }) => {
  const parents = new Map()
  const briefings = new Map()
  const waiting = new Map()

  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id)

  // Null when engram is missing, or is another program.
  const send = (action, hook, input, output) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 15000 }
      const child = execFile("engram", ["agent-hook", action], options, (error, stdout) => {
        try {
          resolve(error ? null : JSON.parse(stdout))
        } catch {
          resolve(null)
        }
      })
      const root = rootOf(input.sessionID)
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ hook, input, output, root, cwd: directory }))
    })

  const start = (sessionID, source) => {
    const reply = send("start", "start", { sessionID, source })
    briefings.set(sessionID, reply.then((said) => (said ? said.context : INACTIVE)))
  }

  const briefing = (sessionID) => {
    if (!briefings.has(sessionID)) start(sessionID, "")
    return briefings.get(sessionID)
  }

  return {
    event: async ({ event: { type, properties } }) => {
      const { info, sessionID } = properties ?? {}
      if (type.startsWith("session.") && info?.parentID) parents.set(info.id, info.parentID)
      if (type === "session.compacted") start(sessionID, "compact")
      if (type === "session.idle") {
        const text = (await send("stop", type, { sessionID }))?.followUp
        const body = { parts: [{ type: "text", text }] }
        if (text) await client.session.prompt({ path: { id: sessionID }, body }).catch(() => {})
      }
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const text = sessionID && (await briefing(sessionID))
      if (text) output.system.push(text)
    },
    "chat.message": async (input, output) => {
      await briefing(input.sessionID)
      const parts = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      const reply = parts.length && (await send("prompt", "chat.message", input, { parts }))
      if (reply?.context) parts.at(-1).text += `\\n\\n${reply.context}`
    },
    "tool.execute.before": async (input, output) => {
      const reply = await send("pre-tool", "tool.execute.before", input, output)
      if (reply?.deny) throw new Error(reply.deny)
      // Kept for the next result of any tool, since one that throws has none.
      const earlier = waiting.get(input.sessionID) ?? []
      if (reply?.context) waiting.set(input.sessionID, [...earlier, reply.context])
    },
    "tool.execute.after": async (input, output) => {
      const acts = ["bash", "edit", "write", "patch", "apply_patch"].includes(input.tool)
      const reply = acts && (await send("post-tool", "tool.execute.after", input, output))
      const texts = [...(waiting.get(input.sessionID) ?? []), reply?.context].filter(Boolean)
      if (!texts.length || typeof output.output !== "string") return
      output.output = [output.output, ...texts].join("\\n\\n")
      waiting.delete(input.sessionID)
    },
  }
}
"""


class OpenCodeSettings(Settings):
    hooks_file = ".opencode/plugins/engram.js"
    plugin = _PLUGIN % INACTIVE
    server_file = "opencode.json"
    server_key = "mcp"
    server = {"type": "local", "command": ["engram", "mcp"]}
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    next_step = "restart OpenCode"


class OpenCode(Host):
    name = agent_name = "opencode"
    settings = OpenCodeSettings
    variables = ("OPENCODE",)
    tools = {
        "bash": SHELL,
        "edit": EDIT,
        "write": EDIT,
        "patch": EDIT,
        "apply_patch": EDIT,
        "read": READ,
    }
    arguments = {
        "command": "command",
        "patchText": "command",
        "workdir": "folder",
        "filePath": "path",
        "oldString": "old",
        "newString": "new",
        "replaceAll": "everywhere",
        "content": "content",
    }
    # A plugin can only let a tool run, or throw.
    can_ask = False

    def __init__(self, payload: Payload, event: str) -> None:
        super().__init__(payload, event)
        self.input = as_object(payload.get("input"), "")
        self.result = as_object(payload.get("output"), "")

    @classmethod
    def recognises(cls, payload: Payload, event: str) -> bool:
        return "hook" in payload

    def session_id(self) -> str:
        return self.text("root") or str(self.input.get("sessionID", ""))

    def subagent_id(self) -> str:
        own = str(self.input.get("sessionID", ""))
        return "" if own == self.session_id() else own

    def start_source(self) -> str:
        return str(self.input.get("source", ""))

    def prompt(self) -> str:
        text = "\n".join(part.get("text", "") for part in self.result.get("parts", ()))
        # `opencode run` puts quotation marks around its argument.
        return text[1:-1] if text.startswith('"') and text.endswith('"') else text

    def tool(self) -> tuple[str, dict[str, Any]]:
        given = self.input.get("args") or self.result.get("args")
        return str(self.input.get("tool", "")), as_object(given, "")

    def output(self) -> str:
        return str(self.result.get("output", ""))

    def failure(self) -> str:
        failed = as_object(self.result.get("metadata"), "").get("exit")
        return self.output() if failed else ""

    def context(self, text: str) -> Reply | None:
        return {"context": text}

    def deny(self, reason: str) -> Reply:
        return {"deny": reason}

    def carry_on(self, reason: str) -> Reply:
        return {"followUp": reason}


HOST = OpenCode
