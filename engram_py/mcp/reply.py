"""What a tool answers, and how an answer or a failure is worded."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engram_py.mcp.parameters import ONLY_A_PERSON
from engram_py.mcp.sizing import encodable, fit_data, fit_lines
from engram_py.model.errors import EngramError, as_problem
from engram_py.model.finding import Finding
from engram_py.model.quoting import OPENING, data_block, quote
from engram_py.model.text import clip

_MOST_WARNINGS = 5
_WARNING_WIDTH = 400
_LEAD_BYTES = 4000


class Reply(NamedTuple):
    data: dict[str, Any]
    # engram's own words.
    lead: Sequence[str] = ()
    # Lines that hold a memory's text, or anything else that a stranger may have written.
    recalled: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # Shortens the structure to the size that it may have.
    fit: Callable[[dict[str, Any]], dict[str, Any]] = fit_data
    # The faults in the store that the answer worked around.
    faults: Sequence[Finding] = ()
    # A task for the agent, which quotes its own data. It is given whole.
    work: str = ""

    def warned_of(self, findings: Sequence[Finding]) -> "Reply":
        return self._replace(warnings=[*self.warnings, *(found.brief for found in findings)])

    def text(self) -> str:
        if self.work:
            return encodable(self.work)
        quoted = fit_lines(map(quote, self.recalled))
        shown = "\n".join(quoted)
        quoted += [f"Warning: {text}" for text in self._warnings() if quote(text) not in shown]
        lines = fit_lines(map(quote, self.lead), _LEAD_BYTES)
        return encodable("\n".join([*lines, data_block(quoted)] if quoted else lines))

    def structure(self) -> dict[str, Any]:
        """Claude Code and Codex show the model this and not the text, so it has the label too."""
        data = self.data
        if warnings := list(dict.fromkeys([*data.get("warnings", []), *self._warnings()])):
            data = data | {"warnings": warnings}
        if any(data.values()) and not self.work:
            data = {"notice": OPENING} | data
        return self.fit(data)

    def _warnings(self) -> list[str]:
        distinct = list(dict.fromkeys(self.warnings))
        shown = [clip(text, _WARNING_WIDTH) for text in distinct[:_MOST_WARNINGS]]
        if more := len(distinct) - len(shown):
            shown.append(f"{more} more; `engram validate` lists them all.")
        return shown


def failure_text(error: Exception) -> str:
    error = as_problem(error) if isinstance(error, OSError) else error
    if isinstance(error, EngramError):
        message = error.message
        hint = ONLY_A_PERSON if "--unfreeze" in error.hint else error.hint
    else:
        message = f"unexpected {type(error).__name__}: {error}"
        hint = "This is a fault in engram. The server's log has the traceback; please report it."
    lines = [f"error: {clip(message, 1000)}", *f"hint: {hint}".split("\n")]
    return encodable("\n".join(fit_lines(map(quote, lines), _LEAD_BYTES)))
