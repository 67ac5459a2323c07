"""A scripted model on 127.0.0.1. It speaks four wire formats and keeps every request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

# Ends the person's first prompt. A subagent's requests lack it.
MAIN_MARK = "(rig-main)"
# How hosts ask for a summary while they still offer tools.
SUMMARY_REQUESTS = (
    "Respond with TEXT ONLY",
    "CHECKPOINT COMPACTION",
    "is being compacted",
    "You MUST summarize the conversation",
)
SUMMARY = "<summary>\n## Objective\nThe rig has summed up.\n</summary>"


class Call(NamedTuple):
    """A tool call. Text in place of arguments makes it a Responses custom tool call."""

    name: str
    args: dict | str
    namespace: str | None = None


class Request(NamedTuple):
    lane: str  # main, sub, or side: titles, summaries and the like
    path: str
    body: dict

    @property
    def text(self):
        return "\n".join(strings(self.body))


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)


def anthropic(step, n, tokens):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": step.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.args)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": "mock"}
    reason = "tool_use" if isinstance(step, Call) else "end_turn"
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step, n, tokens):
    if not isinstance(step, Call):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step.args, str):
        item = {"type": "custom_tool_call", "input": step.args}
    else:
        item = {"type": "function_call", "arguments": json.dumps(step.args)}
    if isinstance(step, Call):
        item |= {"call_id": f"call_{n}", "name": step.name, "namespace": step.namespace}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    item, response = {"id": f"item_{n}", **item}, {"id": f"resp_{n}", "output": []}
    done = {**response, "status": "completed", "output": [item], "usage": usage}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": done},
    ]


def chat(step, n, tokens):
    delta, reason = {"content": step}, "stop"
    if isinstance(step, Call):
        function = {"name": step.name, "arguments": json.dumps(step.args)}
        call = {"index": 0, "id": f"call_{n}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    head = {"id": f"chat_{n}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        {**head, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
    ]


def gemini(step, n, tokens):
    is_call = isinstance(step, Call)
    part = {"functionCall": {"name": step.name, "args": step.args}} if is_call else {"text": step}
    answer = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [{"candidates": [answer], "usageMetadata": usage}]


DIALECTS = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":streamGenerateContent": gemini,
    ":generateContent": gemini,
}


class Mock(ThreadingHTTPServer):
    """Each request takes the next step of its lane: a Call, or text that ends the turn.

    A function among the steps is called when it is reached, and takes no request.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.tokens = {}, [], 100
        self.offers_tools = True  # If so, a request without tools is not the agent's own.
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, path, body):
        text = json.dumps(body)
        lane = "sub" if "sub" in self.script and MAIN_MARK not in text else "main"
        has_tools = body.get("tools") or "additional_tools" in text
        is_aside = self.offers_tools and not has_tools
        if is_aside or any(words in text for words in SUMMARY_REQUESTS):
            lane = "side"
        self.requests.append(Request(lane, path, body))
        steps = self.script.get(lane)
        while steps and callable(steps[0]):
            steps.pop(0)()
        return steps.pop(0) if steps else SUMMARY if lane == "side" else "Done."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path, mock = self.path.partition("?")[0], self.server
        dialect = next((d for end, d in DIALECTS.items() if path.endswith(end)), None)
        if not dialect:
            self.send_error(404)
            return
        events = dialect(mock.next_step(path, body), len(mock.requests), mock.tokens)
        if path.endswith(":generateContent"):
            kind, text = "application/json", json.dumps(events[0])
        else:
            kind, text = "text/event-stream", ""
            for event in events:
                text += f"event: {event['type']}\n" if "type" in event else ""
                text += f"data: {json.dumps(event)}\n\n"
            text += "data: [DONE]\n\n" if dialect is chat else ""
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
