"""Every write to the store goes through here: checked first, under one lock, all or nothing."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta

from engram_py.git.failure_log import logged
from engram_py.git.lock import locked
from engram_py.git.repository import Repository, bare_container_problem, is_bare_container
from engram_py.model.errors import EngramError, EnvironmentProblem, UnreadableFile
from engram_py.model.ids import DIGITS, following, id_at, is_id
from engram_py.model.memory import MEMORIES_DIR, Memory
from engram_py.store.atomic import when_closed, write_atomically
from engram_py.store.config import load_config
from engram_py.store.copies import Copies
from engram_py.store.folder import Folder, personal_dir
from engram_py.store.parse import parse_memory
from engram_py.store.render import file_name, render
from engram_py.store.secrets import refuse_secrets
from engram_py.store.sparse import check_out_store

# A clock that has gone back by more than this was wrong, and not merely adjusted.
_CLOCK_SLACK = timedelta(minutes=5)

_HINT = "Set ENGRAM_HOME to a folder that you can write, or use --private for this clone alone."


@contextmanager
def writing(repository: Repository, *, personal: bool = False) -> Iterator["Writer"]:
    """Holds the clone's lock, so that no two branches or worktrees are given one id.

    With `personal`, it holds the personal store's too.
    """
    if is_bare_container(repository):
        raise bare_container_problem(repository.root)
    folder = Folder(repository)
    if link := folder.linked_parent():
        raise EngramError(
            f"{link} is a symlink, and engram writes nothing through one",
            hint="Put a real folder in its place.",
        )
    try:
        prepare_state(repository)
        locks = [repository.clone_state("write.lock")]
        if personal:
            locks.append(prepare_personal_store())
        with ExitStack() as held:
            for lock in locks:
                held.enter_context(locked(lock))
            check_out_store(repository)
            yield Writer(folder)
    except TimeoutError:
        raise EnvironmentProblem(
            "another engram has been writing for over a minute", hint="Let it finish, then retry."
        ) from None
    except OSError as error:
        raise EnvironmentProblem(
            f"cannot write {error.filename2 or error.filename or MEMORIES_DIR}: {error.strerror}",
            hint="Check permissions and free space, and close any program that has it open. "
            "In a sandbox that protects .agents and .git, use the MCP tool `remember`.",
        ) from None


def prepare_state(repository: Repository) -> None:
    os.makedirs(repository.clone_state(), exist_ok=True)
    if not repository.is_git:
        # Keeps the cache out of any repository that this folder joins later.
        write_atomically(os.path.join(repository.git_dir, ".gitignore"), b"*\n")


def _latest_credible_time() -> int:
    return id_at(datetime.now(UTC) + _CLOCK_SLACK)


def _ids_in(folder: str) -> set[int]:
    return set(map(int, filter(is_id, (file[:DIGITS] for file in os.listdir(folder)))))


class Writer:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.repository = folder.repository
        self.allowed_secrets = load_config(self.repository).secrets_allow
        self.taken_ids: set[int] = set()
        for name in (MEMORIES_DIR, folder.private_dir):
            with suppress(FileNotFoundError):
                self.taken_ids |= _ids_in(self.repository.path(name))

    def issue_ids(self, count: int) -> list[int]:
        """Return new ids, each the later of now and one second after this clone's last id."""
        # Not taken from the start, since an import must give the same ids on every machine.
        if personal := personal_dir():
            with suppress(OSError):
                self.taken_ids |= _ids_in(personal)
        candidate = max(id_at(datetime.now(UTC)), following(self._last_id()))
        issued = []
        for _ in range(count):
            candidate = self._take_free_id(candidate)
            issued.append(candidate)
        if issued:
            self._save_last_id(issued[-1])
        return issued

    def issue_id_after(self, old_id: int) -> int:
        """Return the next free id after `old_id`, so that a memory that moves keeps its date."""
        issued = self._take_free_id(following(old_id))
        if self._last_id() < issued <= _latest_credible_time():
            self._save_last_id(issued)
        return issued

    def _take_free_id(self, candidate: int) -> int:
        while candidate in self.taken_ids:
            candidate = following(candidate)
        self.taken_ids.add(candidate)
        return candidate

    def _last_id(self) -> int:
        """Return the last id issued; 0 if there is none, or if a fast clock issued it."""
        try:
            with open(self.repository.clone_state("last-id"), encoding="latin-1") as file:
                stored = [int(word) for word in file.read(100).split() if is_id(word)]
        except FileNotFoundError:
            return 0
        # A large batch runs ahead of a right clock, so the time of issue is what is judged.
        return stored[0] if stored and stored[-1] <= _latest_credible_time() else 0

    def _save_last_id(self, issued: int) -> None:
        counter = b"%014d\n%d\n" % (issued, id_at(datetime.now(UTC)))
        write_atomically(self.repository.clone_state("last-id"), counter)

    def prepare(self, memory: Memory) -> tuple[Memory, bytes]:
        """The memory as it will be read back, and its bytes; raises if it may not be written.

        A memory that has a `file_path` keeps it.
        """
        if not memory.title:
            raise EngramError("a memory needs a title", hint="State the fact in one line.")
        file_path = memory.file_path or f"{self._folder_for(memory)}/{file_name(memory)}"
        try:
            text = render(memory)
            refuse_secrets(text, self.allowed_secrets)
            data = text.encode()
            return parse_memory(file_path, data)[0], data
        except UnicodeEncodeError:
            raise EngramError("the body is not valid Unicode", hint="Send it as UTF-8.") from None
        except UnreadableFile as error:
            raise EngramError(f"not saved: {error.message}", hint=error.hint) from None

    def _folder_for(self, memory: Memory) -> str:
        if memory.personal:
            return required_personal_dir()
        return self.folder.private_dir if memory.private else MEMORIES_DIR

    def add(self, memories: Sequence[Memory]) -> list[Memory]:
        """Write new files for memories that have ids. If one fails, none is left."""
        prepared = [self.prepare(memory._replace(file_path="")) for memory in memories]
        for memory, _ in prepared:
            if os.path.lexists(self.repository.path(memory.file_path)):
                raise EngramError(f"{memory.file_path} exists", hint="Try again.")
        self.put_all({memory.file_path: data for memory, data in prepared})
        return [memory for memory, _ in prepared]

    def put_all(self, files: Mapping[str, bytes | None]) -> None:
        """Write the files, deleting those given as None. If one step fails, all are restored."""
        earlier: dict[str, bytes | None] = {}
        try:
            for file_path, data in files.items():
                exists = os.path.lexists(self.repository.path(file_path))
                earlier[file_path] = self.folder.read(file_path) if exists else None
                self._put_or_remove(file_path, data)
        except BaseException:
            for file_path, old in earlier.items():
                with logged(self.repository, f"putting back {file_path}", OSError):
                    self._put_or_remove(file_path, old)
            raise
        Copies(self.repository).follow(files, {path for path in files if earlier[path] is None})

    def _put_or_remove(self, file_path: str, data: bytes | None) -> None:
        if data is None:
            when_closed(lambda: os.unlink(self.repository.path(file_path)))
            return
        is_personal = file_path.rpartition("/")[0] == personal_dir()
        scratch = None if is_personal else self.repository.clone_state()
        write_atomically(self.repository.path(file_path), data, scratch=scratch)

    def put(self, file_path: str, data: bytes) -> None:
        self._put_or_remove(file_path, data)
        Copies(self.repository).follow({file_path: data}, new=())

    def remove(self, file_path: str) -> None:
        self._put_or_remove(file_path, None)
        Copies(self.repository).follow({file_path: None}, new=())


def required_personal_dir() -> str:
    folder = personal_dir()
    if folder is None:
        raise EnvironmentProblem("there is no data folder for personal memories", hint=_HINT)
    return folder


def prepare_personal_store() -> str:
    """Returns the path of the lock by which the writers of all repositories take turns."""
    folder = required_personal_dir()
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        # A home folder may itself be a repository.
        write_atomically(f"{folder}/.gitignore", b"*\n")
    except OSError as error:
        message = f"cannot write personal memories in {folder}: {error.strerror}"
        raise EnvironmentProblem(message, hint=_HINT) from None
    return f"{folder}/.write.lock"
