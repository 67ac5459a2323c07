from engram_py.guard.backtest import reach
from tests.record.helpers import warnings


def test_a_fine_example_that_fires_is_told_on_new_and_on_edit(repo):
    told = 'the fine example "$ make test-fast" fires the trigger command:make test*'
    assert told in warnings(repo, "--trigger=command:make test*", "--fine=$ make test-fast")
    made = repo.new("Another", "--trigger=command:make test*")
    [said] = repo.json("edit", str(made), "--fine=$ make test-fast")["warnings"]
    assert told in said


def test_a_trigger_that_matches_much_of_the_tree_is_told_with_the_count(repo, monkeypatch):
    for number in range(6):
        repo.write(f"app/m{number}.py", "log.info(a)\nlog.info(b)\n".encode("utf-16"))
    assert "matches 12 lines in 6 files" in warnings(repo, "--trigger=text:log.info(")
    assert warnings(repo, "--trigger=text:log.info(", "--paths=app/m1.py") == ""
    made = str(repo.new("Another", "--trigger=text:log.info(", "--paths=app/m1.py"))
    assert "12 lines" in repo.engram("edit", made, "--paths=app").stderr

    monkeypatch.setattr(reach, "_SHARE_FOR_THE_TREE", -1)
    monkeypatch.setattr(reach, "_LEAST_FILES", 5)
    assert "at least 10 lines" in repo.project.new("Slow", triggers=["text:log.info("]).warnings[0]


def test_a_trigger_that_matches_much_of_history_is_told_with_the_count(repo):
    for number in range(4):
        repo.write("api/routes.py", f"version = {number}\n")
        repo.commit()
    assert "would have stopped 4 of 4 recent commits" in warnings(repo, "--trigger=edit:api/**")


def test_a_command_trigger_that_would_stop_the_safe_way_is_pointed_out(repo):
    def told(instead):
        rule = ["--kind", "attempt", "--trigger", "command:cargo update", "--instead", instead]
        return repo.engram("new", "Updating every crate", "--body", instead, *rule).stderr

    warning = "command:cargo update fires on the safe way too"
    assert told("cargo update -p CRATE").count(warning) == 1
    assert told("Run `cargo update -p CRATE` for one crate").count(warning) == 1
    assert warning not in told("Leave it to the bot, and never run `cargo update`")


def test_an_example_keeps_the_spacing_that_its_trigger_needs(repo):
    rule = [r"--trigger=regex:--system\s{2,}[A-Z]", "--against=+   --system    The prompt"]
    assert warnings(repo, *rule, "--fine=+   --system The prompt") == ""
