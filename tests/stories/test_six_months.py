"""A store ages through half a year of ordinary work, and is mended in one sitting."""

import re
import shlex

SOURCES = ["app/billing/invoice.py", "app/billing/tax.py", "app/db/schema.sql", "app/settings.py"]
PROSE = "Nightly exports stream compressed batches through the archive gateway."


def move(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)


def verdicts(repo, billing, schema, settings):
    edits = [
        (f"{billing}/tax.py", "rate = float(text)"),
        (schema, "drop table users;"),
        (f"{billing}/invoice.py", "key = os.environ['KEY']"),
        (settings, "key = os.environ['KEY']"),
        (f"{billing}/tax.py", "time.sleep(1)"),
    ]
    judged = [
        repo.json("guard", "--files", path, "--edit", line, code=None) for path, line in edits
    ]
    return [[m["id"] for m in one["matches"] if m["basis"] == "rule"] for one in judged]


def test_one_fix_and_its_judgements_leave_an_aged_store_healthy(repo):
    for name in SOURCES:
        repo.write(name, "".join(f"# {name} {n} {hash((name, n))}\n" for n in range(10)))
    money, schema, environment, sleep = (20260101120000 + n for n in range(4))
    repo.memory(money, "Money is Decimal", paths=["app/billing/"], triggers=["text:float("])
    repo.memory(schema, "Generated", status="frozen", triggers=["edit:app/db/schema.sql"])
    scope = ["app/**/*.py", "!app/settings.py"]
    repo.memory(environment, "One reader", paths=scope, triggers=["text:os.environ"])
    repo.memory(sleep, "Never block", triggers=["command:sleep"])
    repo.memory(20260102120000, "Which queue?", kind="question")
    repo.memory(20260103120000, "Exports", PROSE)
    repo.project.new("Tax rounds half up", evidence=["file:app/billing/tax.py:2-3"])
    repo.project.write_briefing("BRIEFING.md")
    repo.commit()
    before = verdicts(repo, "app/billing", "app/db/schema.sql", "app/settings.py")
    assert before == [[money], [schema], [environment], [], []]

    months = [
        lambda: move(repo, "app/billing/tax.py", "app/payments/tax.py"),
        lambda: move(repo, "app/billing/invoice.py", "app/payments/invoice.py"),
        lambda: move(repo, "app/settings.py", "app/config.py"),
        lambda: move(repo, "app/db", "app/storage"),
        lambda: repo.git("mv", "app/storage", "app/db"),
        lambda: move(repo, "app", "src/shop"),
    ]
    for month, work in enumerate(months, 1):
        branch = f"month-{month}"
        repo.git("switch", "-qc", branch)
        work()
        repo.memory(
            20260015120000 + month * 10**8, "Go on", kind="handoff", branch=branch, next="Go"
        )
        repo.commit()
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash" if month % 2 else "--no-ff", branch)
        repo.commit()
        if month % 3 == 0:
            repo.git("branch", "-D", branch)
    repo.memory(20260620120000, "Never block", triggers=["text:time.sleep("])
    repo.memory(20260621120000, "Exports again", PROSE)
    repo.memory(20260622120000, "Cache in Redis")
    repo.memory(20260623120000, "Cache in memory", supersedes=[20260622120000])
    repo.commit()
    moved = ("src/shop/payments", "src/shop/db/schema.sql", "src/shop/config.py")
    assert verdicts(repo, *moved)[:3] == [[], [], []]
    assert "3 rules have lost their files" in repo.engram("resume").stdout

    fixed = repo.json("audit", "--fix")
    assert sum(fix["code"] == "dead-handoff" for fix in fixed["fixes"]) == 6
    assert sorted(f["code"] for f in fixed["findings"]) == ["near-duplicate", "old-question"]
    assert repo.project.validate().ok
    commands = [command for fix in fixed["frozen"] for command in fix["commands"]]
    commands += [re.search("`(.+?)`", finding["hint"])[1] for finding in fixed["findings"]]
    for command in commands:
        repo.engram(*shlex.split(command)[1:])

    assert repo.json("audit") == {"ok": True, "findings": []}
    assert verdicts(repo, *moved) == [*before[:4], [sleep]]
    assert "lost their files" not in repo.engram("resume").stdout
    repo.git("add", "-A")
    assert repo.project.check().ok
    assert [fix.code for fix in repo.project.fix().fixes] == ["stale-briefing"]
