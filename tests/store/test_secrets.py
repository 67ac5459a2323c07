import json

import pytest

from engram_py import EngramError
from engram_py.store.secrets import find_secrets
from tests.support.fakes import NOISE, TOKEN

A = 20260101120000


@pytest.mark.parametrize(
    "text",
    [
        TOKEN,
        "AKIA" + NOISE[:16].upper(),
        "sk-" + "proj-" + NOISE,
        "sk_" + "live_" + NOISE[:24],
        "xoxb" + "-1234567890-" + NOISE[:24],
        "-----BEGIN RSA PRIVATE" + f" KEY-----\n{NOISE}\n",
        "postgres://app:" + "tr0ub4dor@db.internal/app",
        "postgres://app:" + "hunter2@localhost.evil.net/app",
        f"postgres://app:{NOISE}@localhost/app",
        f"next_auth_token = {NOISE}",
        f"api_key = '{NOISE}'",
        "eyJ" + NOISE[:12] + ".eyJ" + NOISE + "." + NOISE,
    ],
)
def test_a_credential_is_found_on_its_line(text):
    assert [secret.line for secret in find_secrets(f"Notes\nWe used {text} here.")] == [2]


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the password monthly",
        "Fixed in 4f2a91c0d3b5e7f9a1c3e5d7b9f1a3c5e7d9b1f3",
        "token: 4f2a91c0d3b5e7f9a1c3e5d7b9f1a3c5e7d9b1f3",
        "postgres://app:$DB_PASSWORD@db/app and https://user:password@host and ssh://git@host:22/x",
        "Files start with -----BEGIN PRIVATE KEY-----, so grep for that.",
        "secret_name = ProductionDatabaseCredentialsV2",
        "the task-runner-configuration-for-the-nightly-export job",
        "ghp_" + "x" * 36,
        "postgres://app:app@db:5432/app_test and redis://:dev123@127.0.0.1:6379",
        "token = 0x" + "4bE07a91c3" * 4,
        f"token_address = {NOISE}",
        f"nextPageToken: {NOISE}",
        f'"continuation_token": "{NOISE}"',
    ],
)
def test_prose_hashes_and_placeholders_pass(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize(
    "words",
    [
        ["new", f"Use {TOKEN}"],
        ["new", "T", "--body", TOKEN],
        ["new", "T", "--private", "--instead", TOKEN],
        ["new", "T", "--supersedes", TOKEN],
        ["verify", "T", "--outcome=open", f"--evidence=command:curl -u {TOKEN}"],
        ["handoff", "--next=Go", "--focus", TOKEN],
        ["mark", A, "stale", "--reason", TOKEN],
        ["capture"],
    ],
)
def test_every_write_path_refuses_a_secret_without_echoing_it(repo, words):
    repo.memory(A, "Existing")
    batch = json.dumps([{"title": "Fine"}, {"title": "Not", "body": TOKEN}])
    failed = repo.engram(*words, stdin=batch, code=1)
    assert "GitHub token" in failed.stderr
    assert NOISE[:8] not in failed.stdout + failed.stderr
    assert repo.titles("log") == ["Existing"]


def test_scan_names_file_and_line_and_a_false_positive_can_be_allowed(repo):
    repo.memory(A, "Leak", f"One\n{TOKEN}")
    [finding] = repo.json("scan-secrets", code=1)["findings"]
    assert (finding["line"], NOISE[:8] in json.dumps(finding)) == (7, False)
    with pytest.raises(EngramError):
        repo.project.new("Again", body=TOKEN)
    fingerprint = find_secrets(TOKEN)[0].fingerprint
    assert fingerprint in finding["hint"]
    repo.write(".agents/engram.yml", f"secrets:\n  allow: [{fingerprint}]\n")
    assert repo.json("scan-secrets") == {"ok": True, "findings": []}
    assert repo.project.new("Again", body=TOKEN).entry.memory.body == TOKEN


@pytest.mark.parametrize("name", [f"ops/{A}_t.md", "notes.txt", "README.md", ".env"])
def test_a_file_in_the_store_that_is_no_memory_is_scanned(repo, name):
    repo.write("a.txt", "a")
    repo.commit()
    repo.git("switch", "-c", "leak")
    repo.write(f".agents/memories/{name}", f"# T\nTOKEN={TOKEN}\n")
    repo.commit()
    for words in (["scan-secrets"], ["audit"], ["check", "--base", "main"]):
        findings = repo.json(*words, code=1)["findings"]
        found = [(f["file_path"], f["line"]) for f in findings if f["code"] == "secret"]
        assert found == [(f".agents/memories/{name}", 2)], words
