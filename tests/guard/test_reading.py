"""Which files a shell command opens to read."""

from engram_py.actions.effects import files_read

A, B, SPACED = "src/a.py", "src/b.py", "docs/read me.md"
CASES = {
    "cat src/a.py ./src/b.py src/a.py": [A, B],
    "sed -n '1,80p' src/a.py": [A],
    "sed -n -e 5,9p -- src/a.py 2>/dev/null": [A],
    "head -n 20 src/a.py; tail -5 src/b.py": [A, B],
    "nl -ba src/a.py | sed -n '10,20p'": [A],
    "cd src && less +G b.py": [B],
    "(cd docs && bat 'read me.md'); cat src/a.py": [SPACED, A],
    "bash -lc 'cd src && /bin/cat a.py | grep x'": [A],
    "awk 'NR<9' < src/a.py": [A],
    "cat src/*.py": [A, B],
    "cat src/{a,b}.py": [A, B],
    'for f in src/a.py src/b.py; do cat "$f"; done': [A, B],
    r"Get-Content -Path src\a.py -TotalCount 40": [A],
    'powershell -Command "gc src/a.py,src/b.py"': [A, B],
    r"type src\b.py": [B],
    "sed -i.bak s/a/b/ src/a.py": [],
    "cat > src/a.py <<EOF\ncat src/b.py\nEOF": [],
    "echo cat src/a.py": [],
    "pytest src/a.py | tail -3": [],
    "grep -n cat src/a.py": [],
    "ssh host cat src/a.py": [],
    "cat ../outside.txt src missing.py $SOMEWHERE/a.py 'a\0*'": [],
    "cat '": [],
}


def test_files_that_a_command_shows(repo):
    for name in (A, B, SPACED, "../outside.txt"):
        repo.write(name, "text\n")
    repository = repo.project.repository
    assert {command: files_read(command, "", repository) for command in CASES} == CASES
    assert files_read(f"cat a.py {repository.path(B)}", repository.path("src"), repository) == [
        A,
        B,
    ]
