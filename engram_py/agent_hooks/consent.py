"""Where a host cannot ask, an action is refused until the person's next message is a plain yes.

A yes that is missed costs one more question, so anything doubtful is no yes.
"""

import re

from engram_py.agent_hooks.session import Session, key_of


def _set(words: str) -> set[str]:
    return set(words.split())


_YES = re.compile(
    r"(please )?(y|yes|yeah|yep|yup|(i )?(approved?|confirm(ed)?|agreed?)|go ahead|go for it|do it"
    r"|proceed|ja|oui|sí|si|sim|да|はい|是|是的|可以|네)(?= |$)"
)
# These also open messages about something else.
_MILD_YES = _set("ok okay sure fine alright")
_COURTESY = _set(
    "a again agree agreed ahead all allow allowed am and anyway approval approve approved can "
    "confirm confirmed continue course do fine for go good great have i i'm is it it's just may "
    "my now of ok okay on once permission please proceed so sure thank thanks that that's "
    "the them this time to with yes you bitte gracias merci obrigado por favor"
)
_ACTS = _set("apply change command delete edit file force make remove retry run write")
_RESERVATIONS = _set(
    "no not nope never dont cannot but except unless if only instead rather without wait stop "
    "hold cancel skip leave avoid first before after until later maybe however though although "
    "actually other another different use nein nicht aber non pas mais pero não mas нет не но"
)
_SMALL_TALK = _set(
    "carry commit cool done going keep lgtm looks next nice no perfect push sounds up"
)
_CHAT = _COURTESY | _MILD_YES | _SMALL_TALK
_MOST_WORDS = 30
_FEWEST_TASK_WORDS = 2
# In scripts that put no spaces between words.
_FEWEST_TASK_CHARACTERS = 10


def refuse(conversation: Session, key: str, subject: str) -> None:
    from engram_py.store.secrets import find_secrets

    # A yes may name what it agrees to.
    words = [] if find_secrets(subject) else _words(subject)[:_MOST_WORDS]
    conversation.note("refused", {"key": key, "words": words})


def hear(conversation: Session, message: str) -> None:
    """Take in a message from the person."""
    # A host that runs two sets of hooks delivers each message twice.
    refused = conversation.values("refused", since="heard")
    heard = key_of(message)
    if not refused and conversation.latest("heard") == heard:
        return
    conversation.note("heard", heard)
    if not is_plain_yes(message, {word for action in refused for word in action["words"]}):
        withdraw(conversation)
        return
    conversation.note("agreed", *(action["key"] for action in refused))


def withdraw(conversation: Session) -> None:
    conversation.note("withdrawn", True)


def is_given(conversation: Session, key: str) -> bool:
    return key in conversation.values("agreed", since="withdrawn")


def is_plain_yes(message: str, named: set[str]) -> bool:
    """It opens with a sentence that agrees and adds nothing, and no reservation follows."""
    words = _words(message)
    if not words or len(words) > _MOST_WORDS or "?" in message or "？" in message:
        return False
    if any(word in _RESERVATIONS or word.endswith("n't") for word in words):
        return False
    harmless = _COURTESY | _ACTS | named
    first_sentence = _words(re.split(r"[.!;]\s|[\n(]", message.strip())[0])
    if yes := _YES.match(" ".join(first_sentence)):
        rest = words[len(yes[0].split()) :]
        in_first = rest[: len(first_sentence) - len(yes[0].split())]
        # Reservations are known in few languages, so only a yes in English may say more.
        return set(in_first if words[0].startswith(("y", "go")) else rest) <= harmless
    # "OK, thanks" takes note of the refusal.
    go_ahead = (_COURTESY | {"run"}) - {"thank", "thanks"}
    return words[0] in _MILD_YES and set(words[1:]) <= go_ahead


def is_chat(message: str) -> bool:
    """Whether it says too little to be a task, as "thanks, commit that" does."""
    words = [word for word in _words(message) if word not in _CHAT]
    if any(len(word) >= _FEWEST_TASK_CHARACTERS and not word.isascii() for word in words):
        return False
    return len(words) < _FEWEST_TASK_WORDS or is_plain_yes(message, set())


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", text.lower().replace("’", "'"))
