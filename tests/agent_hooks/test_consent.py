import pytest

from engram_py.agent_hooks.consent import is_yes


@pytest.mark.parametrize("message", ["yes", "Y", "OK", "Yes, go ahead.", '"Yes!"', " yes please\n"])
def test_a_whole_message_from_the_set_is_a_yes(message):
    assert is_yes(message)


@pytest.mark.parametrize(
    "message",
    [
        *("", "No", "yes?", "yes but don't push", "Yes, if the tests pass", "Yesterday it worked"),
        *("Yes. That would be a disaster, so refrain.", "Yes. Take a backup, then run it."),
        *("ok, now write the tests", "OK, thanks", "The log says yes", "yes\nno"),
    ],
)
def test_anything_else_is_no_yes(message):
    assert not is_yes(message)
