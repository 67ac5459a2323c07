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

function fieldsOf(memory) {
  const body = (memory.html ?? "").replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, (e) => ENTITIES[e] ?? e);
  const rest = [body, memory.instead, memory.retry_unless, memory.next, memory.paths, memory.triggers,
    memory.evidence.map(({ text }) => text), memory.source, memory.id];
  return [memory.title, memory.topics.join(" "), rest.flat().join(" ")]
    .map((text) => text.replace(/\s{2,}|\n/g, " "));
}

const searchable = (memory) => (memory.searchable ??= fieldsOf(memory).map(folded));

// The words around a match that the title does not show.
function passage(memory, terms) {
  const term = terms.find((wanted) => !searchable(memory)[0].includes(wanted));
  if (!term) return "";
  const field = searchable(memory).findIndex((text) => text.includes(term));
  const [text, at] = [fieldsOf(memory)[field], searchable(memory)[field].indexOf(term)];
  const from = at < 20 ? 0 : Math.max(at - 30, text.lastIndexOf(" ", at - 12) + 1);
  return (from ? "…" : "") + text.slice(from, from + 120);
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
