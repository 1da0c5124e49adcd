// Written by devstate install, which also replaces and removes this file.
// It runs the hooks in ../devstate.json, and gives their answers to OpenCode.

import { spawn } from "node:child_process"
import { readFile } from "node:fs/promises"

// runHook resolves to the hook's answer. Whatever goes wrong, that is an empty one.
function runHook({ command, timeout }, event) {
  return new Promise((resolve) => {
    const child = spawn(command, { shell: true, windowsHide: true, stdio: ["pipe", "pipe", "ignore"] })
    const timer = setTimeout(() => {
      child.kill()
      resolve("")
    }, (timeout ?? 10) * 1000)
    let output = ""
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.on("error", () => resolve(""))
    child.on("close", () => {
      clearTimeout(timer)
      resolve(output)
    })
    child.stdin.on("error", () => {}) // a missing devstate reads nothing
    child.stdin.end(JSON.stringify(event))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}

// harmless wraps each handler, because an error in one would fail the agent's tool or the user's prompt.
function harmless(handlers) {
  const wrap = (handler) => (input, output) => handler(input, output).catch(() => {})
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, wrap(handler)]))
}

export const Devstate = async ({ client, directory }) => {
  const chats = new Map() // what is known of each of OpenCode's sessions, by its id
  let shell // the program behind the tool bash
  let stopping // the work on the latest Stop

  // opencode run exits when the turn ends, so it cannot be sent back. With --attach, a server runs this plugin.
  const hasArgument = (...words) => words.some((word) => process.argv.includes(word))
  const endsWithTurn = hasArgument("run") && !hasArgument("--interactive", "-i")

  // chatOf looks a session up. A sub-agent has one of its own, whose root is the user's chat.
  async function chatOf(id) {
    if (!chats.has(id)) {
      const { data } = await client.session.get({ path: { id } })
      const root = data.parentID ? (await chatOf(data.parentID)).root : id
      if (!chats.has(id)) chats.set(id, { id, root, isSubagent: root !== id })
    }
    return chats.get(id)
  }

  // send runs the hooks of one event, and returns their answer.
  async function send(name, chat, fields) {
    const event = { hook_event_name: name, session_id: chat.root, cwd: directory, ...fields }
    if (chat.isSubagent) event.agent_id = chat.id
    const settings = JSON.parse(await readFile(new URL("../devstate.json", import.meta.url), "utf8"))
    const answer = {}
    for (const { matcher, hooks } of settings.hooks[name] ?? []) {
      if (matcher && !matcher.split("|").includes(event.tool_name)) continue
      for (const hook of hooks) Object.assign(answer, await runHook(hook, event))
    }
    return answer
  }

  async function sendTool(name, { sessionID, tool, callID }, args, result) {
    const fields = { tool_name: tool, tool_use_id: callID, tool_input: args, tool_response: result, shell }
    await send(name, await chatOf(sessionID), fields)
  }

  // brief fetches the status, which from now on goes with one message of the user's.
  async function brief(chat, source, messageID) {
    chat.briefing = { messageID, at: Date.now() }
    const answer = await send("SessionStart", chat, { source })
    chat.briefing.text = answer.hookSpecificOutput?.additionalContext
  }

  // stop has the agent's final message checked. A turn that was aborted or has failed has none.
  async function stop(chat) {
    const { reply, said, request } = chat
    chat.reply = undefined
    if (chat.isSubagent || !reply?.finish || reply.finish === "tool-calls" || reply.error || reply.summary) return
    const answer = await send("Stop", chat, {
      last_assistant_message: said?.messageID === reply.id ? said.text : "",
      stop_hook_active: chat.wasSentBack,
      permission_mode: request?.agent === "plan" ? "plan" : "default",
    })
    const text = answer.reason ?? answer.systemMessage
    if (!text) return
    if (endsWithTurn) {
      console.error(text)
    } else if (answer.reason && chat.request === request) { // and not if the user has gone on meanwhile
      // The agent keeps its model and its permissions.
      const { agent, model, tools, system } = request
      const body = { agent, model, variant: model?.variant, tools, system, parts: [{ type: "text", text }] }
      await client.session.promptAsync({ path: { id: chat.id }, body })
    } else {
      await client.tui.showToast({ body: { message: text, variant: "info" } })
    }
  }

  return harmless({
    async "chat.message"({ sessionID }, { message, parts }) {
      const chat = await chatOf(sessionID)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      chat.request = message
      chat.wasSentBack = prompt.startsWith("devstate: ") // by this plugin, or by that of the other level
      if (!chat.briefing) await brief(chat, "startup", message.id)
      await send("UserPromptSubmit", chat, { prompt })
    },

    // This comes before each request to the model. What it changes is not stored.
    async "experimental.chat.messages.transform"(_, { messages }) {
      const request = messages.findLast(({ info }) => info.role === "user").info
      const summary = messages.findLast(({ info }) => info.role === "assistant" && info.summary)?.info
      const chat = await chatOf(request.sessionID)
      if (summary?.time.created > (chat.briefing?.at ?? 0)) await brief(chat, "compact", request.id)
      const { messageID, text } = chat.briefing ?? {}
      const at = messages.findIndex(({ info }) => info.id === messageID)
      if (at < 0 || !text) return
      const part = { id: "prt_devstate", sessionID: chat.id, messageID, type: "text", synthetic: true, text }
      messages[at] = { ...messages[at], parts: [...messages[at].parts, part] }
    },

    // Only the tool's description tells which shell OpenCode has chosen.
    async "tool.definition"({ toolID }, { description }) {
      if (toolID !== "bash") return
      const name = description.match(/Executes a given (.+?) command/)?.[1]
      shell = { "PowerShell (7+)": "pwsh", "Windows PowerShell (5.1)": "powershell" }[name] ?? name
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.DEVSTATE_OPENCODE_SESSION = (await chatOf(sessionID)).root
    },

    async "tool.execute.before"(call, { args }) {
      await sendTool("PreToolUse", call, args)
    },

    async "tool.execute.after"(call, result) {
      await sendTool("PostToolUse", call, call.args, result)
    },

    async "experimental.text.complete"({ sessionID, messageID }, { text }) {
      const chat = await chatOf(sessionID)
      const earlier = chat.said?.messageID === messageID ? chat.said.text + "\n" : ""
      chat.said = { messageID, text: earlier + text }
    },

    async event({ event: { type, properties } }) {
      const chat = chats.get(properties.sessionID ?? properties.info?.sessionID)
      if (!chat) return
      if (type === "message.updated" && properties.info.role === "assistant") chat.reply = properties.info
      if (type === "session.idle" && chat.reply) await (stopping = stop(chat))
    },

    // OpenCode waits for this before it exits, and not for an event's handler.
    async dispose() {
      await stopping
    },
  })
}
