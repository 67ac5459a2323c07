"""An invented rules file in Spanish and Chinese, and a model's unedited answer to its brief."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
BANNED_COMMANDS = [
    "pip install flask",
    "alembic downgrade -1",
    "git cherry-pick f00d",
    "helm uninstall pagos",
    "git merge origin/main",
    "uv add requests",
]
ALLOWED_COMMANDS = ["uv sync", "uv run alembic upgrade head", "git rebase main", "uv add orjson"]
BANNED_LINES = [
    ("app/main.py", "logger.info(request.body)"),
    ("app/main.py", "except:"),
    ("app/main.py", "import stripe"),
    ("app/main.py", "inicio = datetime.now()"),
    ("app/main.py", "precio_total: float = 0"),
    ("app/main.py", "import requests"),
    ("tests/test_a.py", "time.sleep(2)"),
    ("panel/sdk/index.ts", "export const b = 2"),
]
ALLOWED_LINES = [
    ("pagos/cobro.py", "import stripe"),
    ("arranque.py", "inicio = datetime.now()"),
    ("app/main.py", "inicio = datetime.now(UTC)"),
    ("app/main.py", "except KeyError:"),
    ("app/main.py", "precio_total: int = 0"),
    ("app/main.py", "import httpx"),
    ("app/main.py", "time.sleep(2)"),
    ("panel/app.ts", "export const b = 2"),
]


def test_it_is_accepted_whole_and_stops_only_what_is_banned(repo):
    for path, _ in BANNED_LINES + ALLOWED_LINES:
        repo.write(path, "\n")
    repo.write("AGENTS.md", (DATA / "spanish_rules.md").read_bytes())
    repo.commit()
    learned = repo.json("learn", "--answer", DATA / "spanish_answer.json")
    project = repo.project
    assert learned["skipped"] == [] and len(project.accept_drafts(None).written) == 13
    assert project.contradictions() == []

    def stops(**action):
        return project.guard(**action).verdict.name in ("PAUSE", "ASK_HUMAN")

    assert [c for c in BANNED_COMMANDS + ALLOWED_COMMANDS if stops(command=c)] == BANNED_COMMANDS
    lines = BANNED_LINES + ALLOWED_LINES
    assert [(path, line) for path, line in lines if stops(edit=line, files=[path])] == BANNED_LINES
