"""Keeping tests and benchmarks away from the developer's home, git configuration and agent host."""

import os

_HOST_PREFIXES = ("CLAUDE", "CODEX", "CURSOR", "GEMINI", "COPILOT", "AI_AGENT")
_OUTSIDE_PREFIXES = (
    "GIT_",
    "XDG_",
    "ENGRAM_",
    "GITHUB_",
    "GITHEAD_",
    "PRE_COMMIT",
    "EDITOR",
    "VISUAL",
    *_HOST_PREFIXES,
)
# Maintenance outlives the git that starts it, and changes `.git` under whatever walks or copies it.
_NO_MAINTENANCE = "[maintenance]\nauto = false\n[gc]\nauto = 0\n[receive]\nautogc = false\n"


def seal(home):
    for name in list(os.environ):
        if name.startswith(_OUTSIDE_PREFIXES) or name == "PYTHONDONTWRITEBYTECODE":
            del os.environ[name]
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home)))
    os.environ["GIT_CONFIG_NOSYSTEM"] = "1"
    (home / ".gitconfig").write_text(_NO_MAINTENANCE)
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "dev", f"GIT_{role}_EMAIL": "dev@example.com"})
