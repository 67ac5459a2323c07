// The front page: what needs a person, what is frozen and what this branch does.

const current = memories.filter((memory) => !memory.hidden);
const drifted = current.filter((memory) => memory.drift.length > 0);
const attentionCount = content.findings.length + drifted.length + (content.diff?.conflicts.length ?? 0);

function card(title, tone, items, render) {
  return items.length > 0 && el("section", { class: `card ${tone}`, "aria-label": title },
    el("h3", {}, title, " ", el("span", { class: "quiet" }, String(items.length))), firstFew(items, render));
}

const item = (memory, note = memory.gist) =>
  [linkTo(memory), " ", memory.kind !== "decision" && kindLabel(memory), note && el("p", {}, note)];

// A finding names a memory as `#id "title"`; those that are on this page become links.
function findingItem({ message, hint, ids, file_path }) {
  const pieces = message.split(/(#\d{14} ".*?"(?=[ :,]|$))/).map((piece, i) => {
    const memory = i % 2 && byKey.get(piece.slice(1, 15));
    return memory ? linkTo(memory) : piece;
  });
  return [!ids.length && [el("code", {}, file_path), " "], pieces, el("p", {}, withCode(hint))];
}

function notedItem({ file_path, title, reason, was }) {
  const memory = byFile.get(file_path);
  if (!memory) return [title, el("p", {}, reason)];
  return item(memory, was && was !== memory.status ? `Was ${words(was)}, now ${words(memory.status)}. ${reason}` : reason);
}

const group = (title, ...cards) => cards.some(Boolean) && [el("h2", {}, title), el("div", { class: "cards" }, cards)];

function overviewView(showOnly) {
  if (!memories.length && !attentionCount && !content.diff?.removed.length) {
    return el("article", {}, el("h1", {}, "No memories yet"),
      el("p", {}, withCode("Record one with `engram new TITLE`, or bring some in with `engram import PATH`.")));
  }
  const coded = grouped(content.findings, ({ code }) => [code === "conflict" || code === "parked" ? code : "other"]);
  const kinds = [...grouped(current, (memory) => [memory.kind])].sort(([, a], [, b]) => b.length - a.length);
  const live = (...wanted) => current.filter((m) => wanted.includes(m.kind) && m.status === "active");
  const tile = (count, label, filters) =>
    count > 0 && action([el("strong", {}, count.toLocaleString("en")), label], () => showOnly(filters), "tile");
  const { diff } = content;
  const past = memories.length - current.length;
  return el("article", { id: "overview" },
    el("h1", {}, counted(current.length, "current memory", "current memories")),
    el("p", { class: "quiet" }, past > 0 && `${past.toLocaleString("en")} more no longer ${past === 1 ? "holds" : "hold"}. `,
      !attentionCount && "No conflicts, nothing parked, no drifted citations."),
    el("div", { class: "tiles" },
      kinds.map(([kind, { length }]) => tile(length, kindLabel({ kind }), { kind })),
      ["proposed", "rejected", "superseded"].map((status) =>
        tile(memories.filter(hasStatus(status)).length, badge(status), { status })),
      tile(memories.filter(hasStatus("new")).length, badge("new on this branch", "good"), { status: "new" })),
    group("Needs attention",
      card("Conflicts", "bad", coded.get("conflict") ?? [], findingItem),
      card("Conflicts after merging", "bad", diff?.conflicts ?? [], findingItem),
      card("Parked", "warn", coded.get("parked") ?? [], findingItem),
      card("Drifted citations", "warn", drifted, (memory) => item(memory, driftOf(memory))),
      card("Faults in files", "warn", coded.get("other") ?? [], findingItem)),
    group("Not to be changed", card("Frozen", "cold", current.filter((m) => m.status === "frozen"), item)),
    diff && group(`${content.branch ?? "This checkout"}, compared with ${content.base ?? "the default branch"}`,
      card("Added", "good", diff.added, notedItem),
      card("Changed", "", diff.changed, notedItem),
      card("Removed", "", diff.removed, notedItem),
      card("Touched by the code changes", "", diff.touched, notedItem)),
    group("Worth knowing",
      card("Next actions", "", live("handoff"), (memory) => item(memory, memory.next)),
      card("Open questions and risks", "", live("question", "risk"), item),
      card("Dead ends and traps", "", live("attempt", "rejection", "trap"),
        (memory) => item(memory, memory.instead && `Instead: ${memory.instead}`)),
      card("Latest decisions", "", live("decision"), item)));
}
