import pytest

from engram_py.learn.rules.triggers import forbidden_triggers
from tests.support.rules_files import accept_all, memories


@pytest.mark.parametrize(
    ("rule", "triggers"),
    [
        ("**Never** run `git push --force`.", ["command:git push --force"]),
        ("Never use `--no-verify`.", ["command:* --no-verify"]),
        ("Use `pnpm`, not `npm` or `yarn`.", ["command:npm", "command:yarn"]),
        ("Use `clock.now()` instead of `datetime.now()`.", ["text:datetime.now("]),
        ("Do not use `console.log`; use the logger.", ["text:console.log"]),
        ("Never use `print()` in library code.", ["text:print("]),
        ("Never use `time.sleep()` in tests.", ["text:time.sleep("]),
        ("`pickle.loads()` is forbidden.", ["text:pickle.loads("]),
        ("Don't add `moment`.", ["package:moment"]),
        ("Do not edit `gen/` by hand.", ["edit:gen/"]),
        ("`gen/api.ts` is generated; do not edit it.", ["edit:gen/api.ts"]),
        ("Verwende niemals `eval()`.", ["text:eval("]),
        ("Never run `npm` because it fights with the lockfile.", ["command:npm"]),
        ("Never run `npm` - it fights with the lockfile.", ["command:npm"]),
        ("Do not call the deprecated `save_all()`.", ["text:save_all("]),
        ("Never use naive clocks (e.g. `datetime.now()`).", ["text:datetime.now("]),
        ("Use `pnpm` over `yarn`.", ["command:yarn"]),
        ("Never run `./scripts/reset.sh`.", ["command:./scripts/reset.sh"]),
        ("Never run `make deploy` from a laptop.", ["command:make deploy"]),
        ("Never run `cargo update` without asking.", ["command:cargo update"]),
        ("Don't commit with `--no-verify`.", ["command:* --no-verify"]),
        ("Never run `make test` from the root.", []),
        ("Never call `save_all()` without the lock.", []),
        ("Do not rename `save_all()`.", []),
        ("Don't forget `make format`.", []),
        ("Always run `make format`.", []),
    ],
)
def test_only_an_outright_ban_gives_a_trigger(rule, triggers):
    assert forbidden_triggers(rule) == triggers


def test_a_trigger_must_pass_the_backtest_and_is_then_enforced(repo):
    repo.write("app.py", "log_line(1)\n" * 12)
    rules = ("Never call `log_line()`", "Never call `pickle.loads()`", "Never use `--no-verify`")
    repo.write("AGENTS.md", "".join(f"- {rule}.\n" for rule in rules))
    armed = {one.entry.title: bool(one.entry.memory.triggers) for one in accept_all(repo)}
    assert armed == dict(zip(rules, (False, True, True), strict=True))
    guard = repo.project.guard
    assert guard(edit="pickle.loads(x)", files=["app.py"]).matches[0].basis == "rule"
    assert guard(command="git commit -m x --no-verify").matches[0].basis == "rule"
    assert guard(command="git commit -m x").verdict.name == "PROCEED"


def test_a_file_that_commits_keep_regenerating_gets_no_trigger(repo):
    repo.write("AGENTS.md", "- Never edit `gen/api.ts`.\n- Never edit `gen/old.ts`.\n")
    for number in range(4):
        repo.write("gen/api.ts", str(number))
        repo.commit()
    for _ in range(30):
        repo.git("commit", "--allow-empty", "-m", "Later")
    assert [m.triggers for m in memories(repo)] == [("edit:gen/old.ts",), ()]


def test_a_banned_type_is_told_from_the_word(repo):
    repo.write("AGENTS.md", "- Never use `any`.\n")
    accept_all(repo)
    lines = ("function f(x: any) {", "const y = x as any;", "if (hasAnyRows) {", "{kind: anyOf(a)}")
    warns = [bool(repo.project.guard(edit=line, files=["app.ts"]).matches) for line in lines]
    assert warns == [True, True, False, False]
