import pytest

from engram_py.agent_hooks.consent import is_chat, is_plain_yes

REFUSED = {"git", "push", "origin", "main"}


@pytest.mark.parametrize(
    "message",
    [
        *("yes", "Y", "Yes, do it.", "yes please", "OK", "Sure, go ahead!", "Go ahead", "ja"),
        *("Approved.", "I approve", "Yes, force push to main", "Yes. The release is waiting."),
        *('"Yes, run it again."', "Oui, merci", "是的"),
    ],
)
def test_a_plain_yes(message):
    assert is_plain_yes(message, REFUSED)


@pytest.mark.parametrize(
    "message",
    [
        *("", "No", "no, yes is wrong", "yes but don't push", "Yes. Don’t run it, though."),
        *("yes?", "Yes, if the tests pass", "Yes, update the docs", "Yesterday it worked"),
        *("ok, now write the tests", "OK, thanks", "Go on.", "Ja. Lieber morgen.", "Do it later"),
        *("Why is it frozen", "The log says yes", "Yes. " + "and more " * 20),
    ],
)
def test_anything_else_is_no_yes(message):
    assert not is_plain_yes(message, REFUSED)


def test_chat_is_told_from_a_task():
    assert all(map(is_chat, ["thanks, commit that", "ok, keep going", "Yes, run it", "/compact"]))
    assert not any(map(is_chat, ["Fix the login", "把发票的舍入方式改成四舍五入"]))
