"""Leaving the next session what it needs, with git filling in what was done."""

from collections.abc import Mapping, Sequence
from typing import Any

from engram_py.git.history import RecentWork, recent_work
from engram_py.git.repository import current_branch
from engram_py.git.state import code_files, uncommitted_files
from engram_py.model.confidence import BANDS, band_of
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.record.changes import change_to
from engram_py.record.recorded import Recorded
from engram_py.record.recorder import Recorder
from engram_py.record.succession import live_handoffs
from engram_py.store.secrets import redacted, refuse_secrets
from engram_py.store.writer import Writer
from engram_py.text.lines import clip

_MOST_FILES_LISTED = 20
_MOST_PATHS = 8


def hand_off(
    recorder: Recorder,
    next_action: str,
    focus: str,
    actions: Sequence[str],
    more: Mapping[str, Any],
) -> Recorded:
    """`more` holds further fields; its `body` goes after what is filled in."""
    if not next_action.strip():
        raise EngramError("a handoff needs a next action", hint='Give --next "what to do first".')
    refuse_secrets("\n".join([focus, *actions]), recorder.config.secrets_allow)
    visible = [e for e in _live(recorder) if more.get("private") or not e.memory.private]
    work = recent_work(recorder.repository, visible[0].memory.commit if visible else "")
    uncommitted = code_files(uncommitted_files(recorder.repository))
    parts = [
        f"**Focus:** {focus.strip()}" if focus.strip() else "",
        _listed("Actions", [_action(action) for action in actions]),
        *_from_git(work, uncommitted),
        f"**Notes:** {more['body']}" if more.get("body") else "",
    ]
    given = {
        **more,
        "kind": "handoff",
        "title": clip(f"Handoff: {next_action}", 100),
        "next": next_action,
        "body": "\n\n".join(filter(None, parts)),
    }
    draft, _ = recorder.check(given)
    touched = [path for path in (*uncommitted, *code_files(work.files)) if path.isprintable()]
    touched.sort(key=lambda path: path.rpartition("/")[2] not in f"{next_action} {focus}")
    paths = draft.paths or tuple(dict.fromkeys(touched))[:_MOST_PATHS]

    def make(writer: Writer) -> list[Memory]:
        # A shared file may not cite a private one, so private handoffs are closed in private.
        closing = [
            change_to(entry, "resolved", "A later handoff follows it.")
            for entry in _live(recorder)
            if entry.memory.private and not draft.private
        ]
        return recorder.numbered(writer, [draft._replace(paths=paths), *closing])

    return recorder.save(make)[0]


def _live(recorder: Recorder) -> list[Entry]:
    branch = current_branch(recorder.repository) or ""
    return recorder.read(lambda index: live_handoffs(index, branch))


def _from_git(work: RecentWork, uncommitted: list[str]) -> list[str]:
    # The person handing off cannot take a secret out of an old commit's subject.
    commits = list(map(redacted, work.commits))
    files = [clip(path, 200) for path in uncommitted[:_MOST_FILES_LISTED]]
    if len(uncommitted) > len(files):
        files.append(f"and {len(uncommitted) - len(files)} more")
    return [
        _listed("Commits", [clip(commit, 120) for commit in commits], work.window),
        f"**Changes:** {work.summary}" if work.summary else "",
        _listed("Uncommitted", files),
    ]


def _listed(label: str, items: Sequence[str], remark: str = "") -> str:
    lines = [f"**{label}:** {remark}".rstrip(), "", *(f"- {item}" for item in items)]
    return "\n".join(lines) if items else ""


def _action(text: str) -> str:
    """`what was done=85` or `what was done=confident`; the confidence is optional."""
    done, _, stated = (part.strip() for part in " ".join(text.split()).rpartition("="))
    percent = stated.removesuffix("%")
    if done and percent.isdecimal() and len(percent) <= 3 and int(percent) <= 100:
        return f"{done} ({band_of(int(percent)).lower()}, {percent}%)"
    if done and stated.upper() in BANDS:
        return f"{done} ({stated.lower()})"
    return " ".join(text.split())
