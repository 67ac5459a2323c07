// The front page: what needs a person, what is frozen and what this branch does.

const OWN_CARDS = ["conflict", "contradiction", "parked"];

function card(title, tone, items, render, shownAtFirst) {
  return items.length > 0 && el("section", { class: `card ${tone}`, "aria-label": title },
    el("h3", {}, title, " ", el("span", { class: "quiet" }, String(items.length))),
    firstFew(items, render, shownAtFirst));
}

const item = (memory, note = memory.gist, label = null) =>
  [linkTo(memory), " ", label, memory.kind !== "decision" && kindLabel(memory), note && el("p", {}, withCode(note))];

function notedItem({ file_path, title, reason, was, frozen }) {
  const memory = byFile.get(file_path);
  const label = frozen && badge(memory?.status === "frozen" ? "frozen" : "was frozen", "cold");
  if (!memory) return [withCode(title), " ", label, el("p", {}, reason)];
  const change = was && was !== memory.status ? `Was ${words(was)}, now ${words(memory.status)}. ` : "";
  return item(memory, change + reason, label);
}

// What is frozen comes first, and is never folded away.
function branchCard(title, tone, items) {
  const frozen = items.filter((noted) => noted.frozen);
  const others = items.filter((noted) => !noted.frozen);
  return card(title, tone, [...frozen, ...others], notedItem, Math.max(FIRST_FEW, frozen.length));
}

function summaryLine() {
  const past = memories.length - current.length;
  return el("p", { class: "quiet" },
    past > 0 && `${past.toLocaleString("en")} more no longer ${past === 1 ? "holds" : "hold"}. `,
    content.check_fails && el("strong", { class: "alarm" }, withCode("`engram check` would fail.")),
    !attentionCount && "No conflicts, nothing parked, no drifted citations.");
}

const group = (title, ...cards) => cards.some(Boolean) && [el("h2", {}, title), el("div", { class: "cards" }, cards)];

function overviewView() {
  if (!memories.length && !attentionCount && !content.diff?.removed.length) {
    return el("article", {}, el("h1", {}, "No memories yet"),
      el("p", {}, withCode("Record one with `engram new TITLE`, or bring some in with `engram import PATH`.")));
  }
  const coded = grouped(content.findings, ({ code }) => [OWN_CARDS.includes(code) ? code : "other"]);
  const kinds = [...grouped(current, (memory) => [memory.kind])].sort(([, a], [, b]) => b.length - a.length);
  const live = (...wanted) => current.filter((m) => wanted.includes(m.kind) && m.status === "active");
  const tile = (count, label, filters) =>
    count > 0 && action([el("strong", {}, count.toLocaleString("en")), label], () => showOnly(filters), "tile");
  const { diff } = content;
  return el("article", { id: "overview" },
    el("h1", {}, counted(current.length, "current memory", "current memories")),
    summaryLine(),
    el("div", { class: "tiles" },
      kinds.map(([kind, { length }]) => tile(length, kindLabel({ kind }), { kind })),
      ["proposed", "rejected", "superseded"].map((status) =>
        tile(memories.filter(hasStatus(status)).length, badge(status), { status })),
      tile(memories.filter(hasStatus("new")).length, badge("new on this branch", "good"), { status: "new" })),
    group("Needs attention",
      card("Fails the check", "bad", content.failures, findingItem),
      card("Conflicts", "bad", coded.get("conflict") ?? [], findingItem),
      card("Conflicts after merging", "bad", content.coming, findingItem),
      card("Contradictions", "warn", coded.get("contradiction") ?? [], findingItem),
      card("Parked", "warn", coded.get("parked") ?? [], findingItem),
      card("Drifted citations", "warn", drifted, (memory) => [item(memory, ""), el("p", {}, driftOf(memory))]),
      card("Due for a retry", "warn", lapsed, (memory) => item(memory, memory.retry_notice)),
      card("Faults in files", "warn", coded.get("other") ?? [], findingItem)),
    group("Not to be changed", card("Frozen", "cold", current.filter((m) => m.status === "frozen"), item)),
    diff && group(`${content.branch ?? "This checkout"}, compared with ${content.base ?? "the default branch"}`,
      branchCard("Added", "good", diff.added),
      branchCard("Changed", "", diff.changed),
      branchCard("Removed", "", diff.removed),
      branchCard("Touched by the code changes", "", diff.touched)),
    group("Worth knowing",
      card("Pinned", "", current.filter((memory) => memory.pin), item),
      card("Next actions", "", live("handoff"), (memory) => item(memory, memory.next)),
      card("Open questions and risks", "", live("question", "risk"), item),
      card("Dead ends and traps", "", live("attempt", "rejection", "trap"),
        (memory) => item(memory, memory.instead && `Instead: ${memory.instead}`)),
      card("Latest decisions", "", live("decision"), item)));
}
