"""Where a host cannot ask, an action is refused until the person's whole next message is a yes."""

import re

from engram_py.agent_hooks.session import Session, key_of

_YES = ("y", "yes", "yes please", "yes go ahead", "go ahead", "ok")
WAIT = 'It is refused until the person\'s whole next message is "yes". Ask them to type just that.'


def refuse(conversation: Session, key: str) -> None:
    conversation.note("awaiting", key)


def hear(conversation: Session, message: str) -> None:
    """Take in a message from the person."""
    # A host that runs two sets of hooks delivers each message twice.
    refused = conversation.values("awaiting", since="heard")
    heard = key_of(message)
    if not refused and conversation.latest("heard") == heard:
        return
    conversation.note("heard", heard)
    if is_yes(message):
        conversation.note("agreed", *refused)
    else:
        withdraw(conversation)


def withdraw(conversation: Session) -> None:
    conversation.note("withdrawn", True)


def is_given(conversation: Session, key: str) -> bool:
    return key in conversation.values("agreed", since="withdrawn")


def is_yes(message: str) -> bool:
    """Case, quotation marks, commas and a closing stop do not count."""
    return " ".join(re.sub(r'[,.!"]', " ", message).lower().split()) in _YES
