// One memory, in full.

const notice = (tone, ...children) => el("div", { class: `notice ${tone}` }, children);
const linksTo = (ids) => withIds(ids).map((other, i) => [i > 0 && " and ", linkTo(other)]);
const driftOf = (memory) => memory.drift.map(({ text, state }) =>
  ["Cited ", el("code", {}, text), state === "gone" ? " is gone. " : " has changed. "]);

function notices(memory) {
  const remedy = (code) => {
    const finding = content.findings.find((f) => f.code === code && f.ids.includes(memory.id));
    return finding && el("p", {}, withCode(finding.hint.replace(" ID ", ` ${memory.id} `)));
  };
  return [
    memory.superseded_by && notice("", "Superseded by ", linksTo([memory.superseded_by])),
    memory.rivals.length > 0 && notice("bad", "Disagrees with ", linksTo(memory.rivals), remedy("conflict")),
    memory.conflict && !memory.rivals.length && notice("bad", "Its status changes disagree.", remedy("conflict")),
    memory.opposes.length > 0 && notice("warn", "Parked: it goes against frozen ", linksTo(memory.opposes), remedy("parked")),
    memory.drift.length > 0 && notice("warn", driftOf(memory), "Check that it still holds."),
  ];
}

function definitions(style, pairs) {
  const given = pairs.filter(([, value]) => value?.length);
  return given.length > 0 &&
    el("dl", { class: style }, given.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

const CITATION_TONES = { intact: "good", changed: "warn", gone: "warn" };

function facts(memory) {
  const codes = (texts) => texts.filter(Boolean).map((text) => el("div", {}, el("code", {}, text)));
  const evidence = memory.evidence.map(({ text, state, now }) => el("div", {}, el("code", {}, text), " ",
    state && badge(state === "moved" ? `moved to ${now}` : state, CITATION_TONES[state])));
  const history = memory.changes.map(({ date, status, reason }) =>
    el("div", {}, el("time", {}, date), " ", badge(status || "re-confirmed", STATUS_TONES[status]), " ", reason));
  const recorded = [memory.author, memory.agent !== "unknown" && memory.agent,
    memory.branch && `on ${memory.branch}`, memory.commit && `at ${memory.commit}`];
  return definitions("facts", [
    ["History", history],
    ["Evidence", evidence],
    ["Paths", codes(memory.paths)],
    ["Triggers", codes(memory.triggers)],
    ["Goes against it", codes(memory.against)],
    ["Fine", codes(memory.fine)],
    ["Pinned", memory.pin ? "Always in the briefing" : ""],
    ["Confidence", memory.confidence],
    ["Method", memory.method],
    ["Expires", memory.expires],
    ["Recorded", recorded.filter(Boolean).join(" ")],
    ["Imported from", codes([memory.source])],
    ["File", codes([memory.file_path])],
  ]);
}

function memoryView(memory, showOnly) {
  const body = el("div", { class: "body" });
  // The page's only markup from data; markdown.py has escaped it.
  body.innerHTML = memory.html ?? "";
  return el("article", {},
    el("p", { class: "meta" }, kindLabel(memory), badges(memory),
      el("time", {}, memory.date ?? "undated"), el("span", {}, `#${memory.id}`)),
    el("h1", {}, memory.title),
    el("p", { class: "chips" }, memory.topics.map((topic) => action(topic, () => showOnly({ topic }), "chip"))),
    notices(memory),
    lineage(memory),
    definitions("advice", [["Instead", memory.instead], ["Retry if", memory.retry_unless],
      ["Next", memory.next], ["Outcome", words(memory.outcome ?? "")]]),
    body,
    facts(memory));
}
