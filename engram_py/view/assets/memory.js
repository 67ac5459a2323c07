// One memory, in full.

const linksTo = (others) => others.map((other, i) => [i > 0 && " and ", linkTo(other)]);

// `superseded_by` names only the newest, and two branches may each have written one.
function successors(memory) {
  const replacing = (relationsOf.get(memory) ?? []).filter(({ from, type }) => from === memory && type === "replaced");
  const all = new Set([...replacing.map(({ to }) => to), ...withIds([memory.superseded_by])]);
  return [...all].sort((a, b) => a.id - b.id);
}

function notices(memory) {
  const remedy = (code) => {
    const finding = findingsAbout(memory, content.findings).find((f) => f.code === code);
    return finding && remedies(finding);
  };
  const heirs = successors(memory);
  const contested = heirs.some((heir) => heirs.some(({ id }) => heir.rivals.includes(id)));
  return [
    memory.superseded_by && notice("", "Superseded by ", linksTo(heirs), contested && ", which disagree"),
    memory.rivals.length > 0 && notice("bad", "Disagrees with ", linksTo(withIds(memory.rivals)), remedy("conflict")),
    memory.conflict && !memory.rivals.length && notice("bad", "Its status changes disagree.", remedy("conflict")),
    memory.opposes.length > 0 &&
      notice("warn", "Parked: it goes against frozen ", linksTo(withIds(memory.opposes)), remedy("parked")),
    findingsAbout(memory, contradictions).map((finding) => notice("warn", findingItem(finding))),
    findingsAbout(memory, content.coming).map((finding) => notice("bad", "After merging: ", findingItem(finding))),
    findingsAbout(memory, content.failures).map((finding) => notice("bad", findingItem(finding))),
    memory.retry_notice && notice("warn", memory.retry_notice),
    memory.drift.length > 0 && notice("warn", driftOf(memory), "Check that it still holds."),
  ];
}

function absenceNotice(id) {
  const told = notice("warn", "There is no memory ", el("code", {}, `#${id}`), " on this page.",
    el("p", {}, withCode("It may be private, on another branch, removed, or newer than the page. "
      + "Run `engram view` again, or try `engram search --all-branches`.")));
  told.role = "alert";
  return told;
}

function definitions(style, pairs) {
  const given = pairs.filter(([, value]) => value?.length);
  return given.length > 0 &&
    el("dl", { class: style }, given.map(([name, value]) => [el("dt", {}, name),
      el("dd", {}, typeof value === "string" ? prose(value) : value)]));
}

const CITATION_TONES = { intact: "good", changed: "warn", gone: "warn" };

const codes = (texts) => texts.filter(Boolean).map((text) => el("div", {}, el("code", {}, text)));

// When the memory speaks.
function rules(memory) {
  return definitions("facts rules", [
    ["Paths", codes(memory.paths)],
    ["Triggers", codes(memory.triggers)],
    ["Goes against it", codes(memory.against)],
    ["Fine", codes(memory.fine)],
    ["Pinned", memory.pin ? "Always in the briefing" : ""],
  ]);
}

function facts(memory) {
  const evidence = memory.evidence.map(({ text, state, now }) => el("div", {},
    /^url:\s*https?:\/\//i.test(text) ? webLink(text.slice(4).trim()) : el("code", {}, text), " ",
    state && badge(state === "moved" ? `moved to ${now}` : state, CITATION_TONES[state])));
  const history = memory.changes.map(({ date, status, reason }) =>
    el("div", {}, el("time", {}, date), " ", badge(status || "re-confirmed", STATUS_TONES[status]), " ", prose(reason)));
  const recorded = [memory.author, memory.agent !== "unknown" && memory.agent,
    memory.branch && `on ${memory.branch}`, memory.commit && `at ${memory.commit}`];
  return definitions("facts", [
    ["History", history],
    ["Evidence", evidence],
    ["Confidence", memory.confidence],
    ["Method", memory.method],
    ["Expires", memory.expires],
    ...memory.others,
    ["Recorded", recorded.filter(Boolean).join(" ")],
    ["Imported from", codes([memory.source])],
    ["Quote", memory.quote && [el("q", {}, prose(memory.quote))]],
    ["File", codes([memory.file_path])],
  ]);
}

function memoryView(memory) {
  const body = el("div", { class: "body" });
  // The page's only markup from data; markup.py has sanitized it.
  body.innerHTML = memory.html ?? "";
  for (const link of body.querySelectorAll('a[href]:not([href^="#"])')) link.target = "_blank";
  return el("article", {},
    el("p", { class: "meta" }, kindLabel(memory), badges(memory),
      el("time", {}, memory.date ?? "undated"), el("span", {}, `#${memory.id}`)),
    el("h1", {}, withCode(memory.title)),
    el("p", { class: "chips" }, memory.topics.map((topic) => action(topic, () => showOnly({ topic }), "chip"))),
    notices(memory),
    lineage(memory),
    definitions("advice", [["Answer", memory.answer], ...memory.advice,
      ["Retry when", codes(memory.retry_when)], ["Next", memory.next], ["Outcome", words(memory.outcome ?? "")]]),
    body,
    rules(memory),
    facts(memory));
}
