import pytest

from tests.support.rules_files import CENTS, RULE, titles


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Never:\n- Commit secrets\n", "Never commit secrets"),
        ("**Never**\n- Commit secrets\n", "Never commit secrets"),
        ("## Don't\n- Commit secrets\n", "Don't commit secrets"),
        ("## Don't\n- Never commit any secrets here\n", "Never commit any secrets here"),
        ("- Never:\n  - commit secrets\n", "Never commit secrets"),
        ("Agents **must not**:\n\n- Skip the tests\n", "Agents must not skip the tests"),
        ("Never do any of these:\n- Skip a test\n", "Never do any of these: Skip a test"),
        ("- Changes to the schema go in a migration\n", "Changes to the schema go in a migration"),
        ("## Before a release\n- Run `make docs`\n", "Before a release: Run `make docs`"),
        ("## Migrations\n- They must be reversible.\n", "Migrations: They must be reversible"),
        ("To release:\n1. Bump it\n2. Run `tag`\n", "To release: Bump it; Run `tag`"),
        ("Always format with:\n```sh\nmake fmt\n```\n", "Always format with: `make fmt`"),
        ("Beträge dürfen niemals gerundet werden.\n", "Beträge dürfen niemals gerundet werden"),
        ("金额必须以分为单位保存。\n", "金额必须以分为单位保存"),
        (
            "- Rahat säilytetään aina kokonaisina sentteinä\n",
            "Rahat säilytetään aina kokonaisina sentteinä",
        ),
    ],
)
def test_a_title_can_be_read_alone(text, title):
    assert titles(text) == [title]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"Some key facts:\n{RULE}", CENTS),
        (f"Money has cost us a great deal over the years:\n{RULE}", CENTS),
        (f"In the ledger:\n{RULE}", f"In the ledger: {CENTS}"),
        (f"- **{CENTS}** This is what the bank expects.\n", CENTS),
        (f"- {CENTS}, because {'floats lose a little, ' * 6}and it adds up.\n", CENTS),
    ],
)
def test_a_title_has_only_what_the_rule_needs(text, title):
    assert titles(text) == [title]


def test_a_long_title_does_not_pass_for_whole_without_its_exception():
    [title] = titles(f"- {CENTS}; {'do so all over the shop, ' * 5}unless it is a rate.\n")
    assert len(title) <= 140 and title.endswith("...")
