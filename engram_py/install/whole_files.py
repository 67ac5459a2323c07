"""The parts that are files of our own: the skill, and a host's plugin."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path

from engram_py.hosts.base import INACTIVE
from engram_py.install.part import Part, newline_of

_OWNERSHIP = "`engram setup` maintains this file. Delete this line to keep your own edits."


class WholeFile(Part):
    """Ours for as long as it keeps its last line."""

    @abstractmethod
    def content(self) -> str: ...

    def added(self, text: str) -> str:
        if text and _OWNERSHIP not in text:
            return text
        return self.content().replace("\n", newline_of(text))

    def removed(self, text: str) -> str:
        return "" if _OWNERSHIP in text else text


class Skill(WholeFile):
    role = "skill"

    def content(self) -> str:
        return f"{_skill_source()}\n<!-- {_OWNERSHIP} -->\n"


@dataclass(frozen=True)
class Plugin(WholeFile):
    role = "plugin"
    script_path: str

    def content(self) -> str:
        script = Path(self.script_path).read_text(encoding="utf-8") % INACTIVE
        return f"{script}\n// {_OWNERSHIP}\n"


def _skill_source() -> str:
    here = Path(__file__).parent
    # A wheel carries the skill in the package; an editable install runs from the checkout.
    packaged = here / "skill"
    folder = packaged if packaged.is_dir() else here.parents[1] / ".agents/skills/engram"
    return (folder / "SKILL.md").read_text(encoding="utf-8")
