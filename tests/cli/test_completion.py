def test_shell_completion(repo):
    assert "_ENGRAM_COMPLETE" in repo.engram("completion", "zsh").stdout
    asked = {"_ENGRAM_COMPLETE": "bash_complete", "COMP_WORDS": "engram sea", "COMP_CWORD": "1"}
    assert repo.engram(env=asked).stdout == "plain,search\n"
