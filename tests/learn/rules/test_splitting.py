import pytest

from engram_py.learn.rules.splitting import split_rules
from tests.support.rules_files import CENTS, titles


def test_only_the_rules_of_a_file_are_drafted():
    text = """# Shop

Welcome! Thanks for helping, and don't hesitate to ask. This file describes the project.

## Contents

- [Money and how we keep it](#money)

## Layout

- `billing/` - invoices and the ledger behind them
- The web front end lives beside it

## Money

- Keep every amount in whole cents.
- [The ledger's design](docs/ledger.md)
- Refunds are always made to the original card.

Invoices must never change once they are sent. Issue a credit note.

<!-- - Never do what is commented out. -->
<!-- engram:begin -->
Always run `engram resume` first.
<!-- engram:end -->

## License

You must keep the notice in every copy.
"""
    assert titles(text) == [
        CENTS,
        "Refunds are always made to the original card",
        "Invoices must never change once they are sent",
    ]


def test_details_and_examples_stay_with_their_rule():
    text = f"- {CENTS}.\n  - Floats lost a cent.\n\n  ```py\n  # Never\n  x = 1\n  ```\n"
    [rule] = split_rules(text)
    assert "Floats lost a cent" in rule.text and "x = 1" in rule.text


def test_each_line_of_a_plain_file_is_a_rule():
    text = "Always write the test first\nNever log a card number\n"
    assert titles(text) == ["Always write the test first", "Never log a card number"]


def test_a_guide_for_people_gives_its_rules_and_not_its_walkthrough():
    text = (
        "## Getting started\n1. Fork the repository\n2. Run `make`\n\n"
        "## Changes\nIf you want to chat, you can open an issue.\n\n"
        "Every commit must be signed off.\n"
    )
    assert titles(text, is_for_people=True) == ["Every commit must be signed off"]


def test_an_account_of_what_a_tool_does_is_no_rule():
    text = "The pipeline runs:\n- Format checking with the linter\n- Tests, which must pass\n"
    assert titles(text) == ["The pipeline runs: Tests, which must pass"]


def test_a_glossary_is_no_list_of_rules():
    text = "## Names\n- db - Queries and connections\n- rpc: Never call it in a loop\n"
    assert titles(text) == ["rpc: Never call it in a loop"]


def test_a_step_or_an_option_keeps_its_heading_and_a_remark_its_rule():
    text = (
        "## Updating dependencies\n1. Run `go mod tidy` in each module\n"
        "## Releases\n- Always pass `--notes`.\n- This applies to patch releases too.\n"
    )
    step, option = split_rules(text)
    assert step.title == "Updating dependencies: Run `go mod tidy` in each module"
    assert option.title == "Releases: Always pass `--notes`" and "patch releases" in option.text


@pytest.mark.parametrize("shape", ["`TEAM/TOPIC`", "**Pattern:** `TEAM/TOPIC`"])
def test_a_rule_that_ends_in_a_colon_is_completed_by_a_line_of_code(shape):
    (rule,) = split_rules(f"Branch names MUST have this form:\n\n{shape}\n")
    assert rule.title.startswith("Branch names MUST") and "`TEAM/TOPIC`" in rule.text
