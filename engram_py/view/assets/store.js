// The memories, and the ways to look them up.

const content = JSON.parse(document.getElementById("content").textContent);
const LISTS = ["topics", "paths", "triggers", "against", "fine", "retry_when", "evidence", "changes",
  "supersedes", "depends_on", "conflicts_with", "rivals", "opposes", "advice", "others"];
const UNDATED = "undated";
const memories = content.memories;
for (const memory of memories) {
  for (const name of LISTS) memory[name] ??= [];
  memory.document ??= 0;
  memory.drift = memory.evidence.filter(({ state }) => state === "changed" || state === "gone");
}

const byKey = new Map(memories.map((memory) => [memory.key, memory]));
const byFile = new Map(memories.map((memory) => [memory.file_path, memory]));
const byId = grouped(memories, (memory) => [memory.id]);
const byChange = grouped(memories, (memory) => memory.changes.map(({ id }) => String(id)));
// A change is shown in the history of the memory that it changes.
const memoryAt = (key) => byKey.get(key) ?? byChange.get(key)?.[0];
const withIds = (ids) => ids.flatMap((id) => byId.get(id) ?? []);

const contradictions = content.findings.filter(({ code }) => code === "contradiction");
const contradicted = new Set(withIds(contradictions.flatMap(({ ids }) => ids)));
const addedHere = new Set(content.diff?.added.map((noted) => byFile.get(noted.file_path)));

// For work that every keystroke would otherwise repeat.
function remembering(compute) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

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
