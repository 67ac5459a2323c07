from engram_py.hosts.base import Said
from engram_py.learn.corrections import rules_in
from tests.support.work import TOKEN

RULES = {
    "Remember this: always run make format": "Always run make format",
    "remember that staging is read-only": "staging is read-only",
    "Please remember to run the linter before committing.": "Run the linter before committing",
    "Remember this:\n- amounts are whole cents": "amounts are whole cents",
    "No, we use pnpm here": "We use pnpm here",
    "No. We don’t mock the database.": "We don't mock the database",
    "no, use uv instead of pip": "Use uv instead of pip",
    "Fix the build. And never edit files in vendor/!": "Never edit files in vendor/",
    "From now on, write commit messages in English": "Write commit messages in English",
    "Use tabs in Makefiles going forward.": "Use tabs in Makefiles",
    "Don't add default exports in this repo": "Don't add default exports in this repo",
    "You should always pass --locked to cargo": "You should always pass --locked to cargo",
    "Don't use npm, we use yarn": "Don't use npm, we use yarn",
    "Can you remember to sign every tag?": "sign every tag",
    "I told you, never push to main": "Never push to main",
    "No, amounts are always in cents": "amounts are always in cents",
    "Merged migrations must never be edited.": "Merged migrations must never be edited",
    "Stop using print, use the logger": "Stop using print, use the logger",
    "No, don't edit the generated files": "Don't edit the generated files",
    "Do not modify the lockfile by hand": "Do not modify the lockfile by hand",
    "Don't commit to main, always open a PR": "Don't commit to main, always open a PR",
    "Use pnpm instead of npm.": "Use pnpm instead of npm",
    "No, run tests with tox, not pytest": "Run tests with tox, not pytest",
    "No, you should use the ORM instead of SQL": "You should use the ORM instead of SQL",
    "I told you not to use yarn": "Don't use yarn",
    "That's wrong, the API returns cents, not dollars": "The API returns cents, not dollars",
}
STEERS = [
    "Use 3001 instead of 3000",
    "Use this instead of that",
    "Don't worry about the generated files",
    "No, I meant the header, not the footer",
    "Don't touch the header, it's fine",
    "No, use port 3001",
    "No, it is always failing",
    "It never works on Windows",
    "no, the other file",
    "No, use the other function",
    "Do you remember what we decided?",
    "Remember when we tried Redis",
    "I don't remember why this is here",
    "Remember our process!",
    "That settles the design going forward",
    "Remember me checkbox is broken",
    "Should we always run make format?",
    "Never mind, carry on",
    "Always fails on the second run",
    "never seen that before",
    "Never do that again",
    "Don't commit yet",
    "No, use pip for now",
    "We use this function in two places",
    "Here is their guide:\nNever use tabs.\nAlways sign commits.",
    "What is this\n```\nRemember: never run as root\n```",
    "> Always squash your commits\nis what they wrote",
    'Change the banner to "Saved. From now on we sync hourly."',
    "<task-notification>\nNever push to main\n</task-notification>",
    f"Remember that the deploy token is {TOKEN}",
    "Remember: the admin password is hunter2",
]


def test_a_lasting_rule_is_drafted(drafted):
    found = {said: [memory.title for memory in drafted(Said(said))] for said in RULES}
    assert found == {said: [title] for said, title in RULES.items()}


def test_other_talk_is_not(drafted):
    assert [said for said in STEERS if drafted(Said(said))] == []


def test_no_break_spaces_hide_no_rule():
    [rule] = rules_in("Never\xa0commit\xa0to\xa0main directly")
    assert rule.title == "Never commit to main directly"
