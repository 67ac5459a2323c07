def test_a_write_without_rules_is_asked_for_them_in_one_line(repo):
    [hint] = repo.engram("new", "Money is whole cents", "--kind=constraint").stderr.splitlines()
    assert "engram edit 2" in hint and "--trigger RULE --against EXAMPLE --fine EXAMPLE" in hint
    assert repo.engram("new", "Who owns billing?", "--kind=question").stderr == ""
    assert repo.engram("new", "One queue", "--against=Add a second broker").stderr == ""


def test_no_trigger_is_guessed_from_the_text(repo):
    made = repo.json("new", "Never `make ship`", "--kind=constraint")
    assert made["suggested_triggers"] == [] and "--trigger RULE" in made["hint"]
