import pytest

from tests.support.rules_files import titles


@pytest.mark.parametrize(
    "text",
    [
        "## Report a bug\n- Describe what you expected to happen.\n",
        "## Paid work\n### Terms\n- Only adults can be paid for a change.\n",
        "## Reviewing pull requests\nDo not overwhelm the author of a change.\n",
        "## Changes\n1. Fork the project\n2. Write tests for your change\n",
        "## Changes\nPlease use our form to report a vulnerability.\n",
    ],
)
def test_joining_in_is_not_working_on_the_code(text):
    rules = "## Issues and pull requests\nEvery commit must be signed off.\n"
    guide = f"# Contributing\n{text}{rules}"
    assert titles(guide, is_for_people=True) == ["Every commit must be signed off"]
