// The memories, and the ways to look them up.

const content = JSON.parse(document.getElementById("content").textContent);
const LISTS = ["topics", "paths", "triggers", "against", "fine", "evidence", "changes",
  "supersedes", "depends_on", "conflicts_with", "rivals", "opposes"];
const memories = content.memories;
for (const memory of memories) {
  for (const name of LISTS) memory[name] ??= [];
  memory.drift = memory.evidence.filter(({ state }) => state === "changed" || state === "gone");
}

const byKey = new Map(memories.map((memory) => [memory.key, memory]));
const byFile = new Map(memories.map((memory) => [memory.file_path, memory]));
const byId = grouped(memories, (memory) => [memory.id]);
const opened = () => byKey.get(location.hash.slice(1));
const withIds = (ids) => ids.flatMap((id) => byId.get(id) ?? []);

const addedHere = new Set(content.diff?.added.map((noted) => byFile.get(noted.file_path)));

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}
