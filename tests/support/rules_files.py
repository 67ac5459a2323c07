"""For the tests that learn from rules files."""

from engram_py.learn import rules_files
from engram_py.learn.draft import Draft
from engram_py.learn.rules.splitting import split_rules

CENTS = "Keep every amount in whole cents"
RULE = f"- {CENTS}.\n"


def found(repo, *paths):
    return list(rules_files.drafts(repo.project.repository, paths))


def memories(repo, *paths):
    return [one.memory for one in found(repo, *paths) if isinstance(one, Draft)]


def titles(text, **options):
    return [rule.title for rule in split_rules(text, **options)]


def accept_all(repo):
    repo.project.learn()
    return [recorded for _, recorded in repo.project.accept_drafts(None).written]
