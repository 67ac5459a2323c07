// Which memories a query and the filters leave.

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };

const STATUS_GROUPS = new Map([
  ["current", ["Current", (memory) => !memory.hidden]],
  ["all", ["Any status", () => true]],
  ["conflict", ["In conflict", (memory) => memory.conflict]],
  ["drifted", ["Drifted", (memory) => memory.drift.length > 0]],
  ["new", ["New on this branch", (memory) => addedHere.has(memory)]],
]);

const hasStatus = (status) => STATUS_GROUPS.get(status)?.[1] ?? ((memory) => memory.status === status);

function searchable(memory) {
  if (!memory.searchable) {
    const body = (memory.html ?? "").replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, (e) => ENTITIES[e] ?? e);
    const rest = [memory.id, memory.instead, memory.retry_unless, memory.next, memory.source,
      memory.paths, memory.triggers, memory.evidence.map(({ text }) => text), body];
    memory.searchable = [memory.title, memory.topics.join(" "), rest.flat().join(" ")]
      .map((text) => folded(text).replace(/\s+/g, " "));
  }
  return memory.searchable;
}

function termsOf(query) {
  const terms = folded(query).match(/"[^"]+"|[^\s"]+/g) ?? [];
  return terms.map((term) => term.replaceAll('"', ""));
}

// Zero unless every term is there. The title counts most, then the topics.
function score(memory, terms) {
  let total = 0;
  for (const term of terms) {
    const field = searchable(memory).findIndex((text) => text.includes(term));
    if (field < 0) return 0;
    total += [4, 2, 1][field];
  }
  return total;
}

function matching({ terms, kind, topic }) {
  const kept = memories.filter((m) => (!kind || m.kind === kind) && (!topic || m.topics.includes(topic)));
  if (!terms.length) return kept;
  return kept
    .map((memory) => [score(memory, terms), memory])
    .filter(([points]) => points)
    .sort(([a], [b]) => b - a)
    .map(([, memory]) => memory);
}

function highlighted(text, terms) {
  if (!terms.length) return text;
  const any = terms.map((term) => term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${any})`, "i")).map((piece, i) => (i % 2 ? el("mark", {}, piece) : piece));
}
