"""Asking the person. Where a host cannot, an action is refused until they answer yes."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from engram_py.agent_hooks.call import Call
from engram_py.agent_hooks.session import Session, key_of
from engram_py.hosts.base import Reply

if TYPE_CHECKING:
    from engram_py.actions.action import Action

_YES = ("y", "yes", "yes please", "yes go ahead", "go ahead", "ok")
_WAIT = 'It is refused until the person\'s whole next message is "yes". Ask them to type just that.'


def ask_person(call: Call, action: "Action", warning: Callable[[str], str]) -> Reply:
    """Ask the person to allow the action. `warning` builds the text from a closing sentence."""
    if call.host.can_ask:
        call.usage.count_tokens(question := warning(""))
        return call.host.ask(question)
    key = key_of(repr((action.command, action.edits, action.cwd)))
    if key in call.conversation.values("agreed", since="withdrawn"):
        return call.tell(warning("Go on only if they agreed."))
    call.conversation.note("awaiting", key)
    call.usage.count_tokens(refusal := warning(_WAIT))
    return call.host.deny(refusal)


def note_reply(conversation: Session, message: str) -> None:
    """Record the person's message: a yes allows the refused actions, anything else ends consent."""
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


def is_yes(message: str) -> bool:
    """Case, quotation marks, commas and a closing stop do not count."""
    return " ".join(re.sub(r'[,.!"]', " ", message).lower().split()) in _YES
