// Passes OpenCode's events to `engram agent-hook`, and its replies to the model.
// OpenCode 1 calls `server`, and OpenCode 2 calls `setup`.
import { execFile } from "node:child_process"

const INACTIVE = "%s"
const READING_TOOLS = ["read", "grep", "glob"]

// `parentOf` gives the session that started a subagent's, and nothing for any other.
const connect = (directory, parentOf) => {
  const briefings = new Map()
  const waiting = new Map()

  const rootOf = async (id) => {
    const parent = await parentOf(id)
    return parent ? rootOf(parent) : id
  }

  // Null when engram is missing, or is another program.
  const send = async (action, input, output) => {
    const root = await rootOf(input.sessionID)
    return new Promise((resolve) => {
      const options = { cwd: directory, timeout: 15000 }
      const child = execFile("engram", ["agent-hook", action], options, (error, stdout) => {
        try {
          resolve(error ? null : JSON.parse(stdout))
        } catch {
          resolve(null)
        }
      })
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ hook: action, input, output, root, cwd: directory }))
    })
  }

  const start = (sessionID, source) => {
    const reply = send("start", { sessionID, source })
    briefings.set(sessionID, reply.then((said) => (said ? said.context : INACTIVE)))
  }

  const briefing = (sessionID) => {
    if (!briefings.has(sessionID)) start(sessionID, "")
    return briefings.get(sessionID)
  }

  return {
    briefing,
    compacted: (sessionID) => start(sessionID, "compact"),
    stop: async (sessionID) => (await send("stop", { sessionID })) ?? {},
    withRecall: async (sessionID, text) => {
      await briefing(sessionID)
      const reply = await send("prompt", { sessionID }, { parts: [{ text }] })
      return reply?.context ? `\n\n${reply.context}` : ""
    },
    beforeTool: async (sessionID, tool, args) => {
      const reply = await send("pre-tool", { sessionID, tool, args })
      if (reply?.deny) throw new Error(reply.deny)
      // Kept for the next result of any tool, since one that throws has none.
      if (reply?.context) waiting.set(sessionID, [...(waiting.get(sessionID) ?? []), reply.context])
    },
    afterTool: async (sessionID, tool, args, result) => {
      const acts = !READING_TOOLS.includes(tool)
      const reply = acts && (await send("post-tool", { sessionID, tool, args }, result))
      const texts = [...(waiting.get(sessionID) ?? []), reply?.context].filter(Boolean)
      waiting.delete(sessionID)
      return texts.map((text) => `\n\n${text}`).join("")
    },
  }
}

const server = async ({ directory, client }) => {
  const parents = new Map()
  const engram = connect(directory, (id) => parents.get(id))
  return {
    event: async ({ event: { type, properties } }) => {
      const { info, sessionID } = properties ?? {}
      if (type.startsWith("session.") && info?.parentID) parents.set(info.id, info.parentID)
      if (type === "session.compacted") engram.compacted(sessionID)
      if (type === "session.idle") {
        const { followUp: text, systemMessage: message } = await engram.stop(sessionID)
        if (message) await client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
        const body = { parts: [{ type: "text", text }] }
        if (text) await client.session.prompt({ path: { id: sessionID }, body }).catch(() => {})
      }
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const text = sessionID && (await engram.briefing(sessionID))
      if (text) output.system.push(text)
    },
    "chat.message": async ({ sessionID }, output) => {
      const parts = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      const typed = parts.map((part) => part.text).join("\n")
      if (parts.length) parts.at(-1).text += await engram.withRecall(sessionID, typed)
    },
    "tool.execute.before": ({ sessionID, tool }, { args }) => engram.beforeTool(sessionID, tool, args),
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (typeof result?.output !== "string") return
      result.output += await engram.afterTool(sessionID, tool, args, result)
    },
  }
}

const setup = async ({ location, session, tool }) => {
  const parentOf = async (sessionID) => (await session.get({ sessionID })).parentID
  const engram = connect(location.directory, parentOf)
  await session.hook("context", async ({ sessionID, system }) => {
    const text = await engram.briefing(sessionID)
    if (text) system.push({ type: "text", text })
  })
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    prompt.text += await engram.withRecall(sessionID, prompt.text)
  })
  await session.hook("compaction", ({ sessionID }) => engram.compacted(sessionID))
  await session.hook("experimental.idle", async ({ sessionID }) => {
    const { followUp, systemMessage } = await engram.stop(sessionID)
    if (followUp) await session.synthetic({ sessionID, text: followUp })
    else if (systemMessage) {
      // Added before the turn has ended, it would go to the model and prolong the turn.
      const show = () => session.synthetic({ sessionID, text: systemMessage, resume: false })
      session.wait({ sessionID }).then(show).catch(() => {})
    }
  })
  await tool.hook("execute.before", (call) => engram.beforeTool(call.sessionID, call.tool, call.input))
  await tool.hook("execute.after", async (call) => {
    if (call.status !== "completed") return
    const { content = [], metadata } = call.result
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content
    const output = parts.map((part) => part.text ?? "").join("\n")
    const text = await engram.afterTool(call.sessionID, call.tool, call.input, { output, metadata })
    if (text) call.result = { ...call.result, content: [...parts, { type: "text", text }] }
  })
}

export default { id: "engram", server, setup }
