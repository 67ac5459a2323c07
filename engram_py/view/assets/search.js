// Which memories a query and the filters leave.

const STATUS_GROUPS = new Map([
  ["current", ["Current", (memory) => !memory.hidden]],
  ["all", ["Any status", () => true]],
  ["conflict", ["In conflict", (memory) => memory.conflict]],
  ["drifted", ["Drifted", (memory) => memory.drift.length > 0]],
  ["contradiction", ["Contradictions", (memory) => contradicted.has(memory)]],
  ["retry", ["Retry due", (memory) => memory.retry_notice]],
  ["pinned", ["Pinned", (memory) => memory.pin]],
  ["new", ["New on this branch", (memory) => addedHere.has(memory)]],
]);

const hasStatus = (status) => STATUS_GROUPS.get(status)?.[1] ?? ((memory) => memory.status === status);

// `ranked` is best first. It starts with `named`, the memories whose ids the query gives.
function search(typed) {
  if (!typed.trim()) return { ranked: memories, named: [], terms: [] };
  const query = fold(typed);
  const named = [...new Set(wordsOf(query).map(memoryAt).filter(Boolean).flatMap(({ id }) => byId.get(id)))];
  const [asking, subject] = askingAndSubject(typed);
  const byDecision = Boolean(asking) && !new RegExp(settings.negated, "i").test(asking);
  const tieBreakers = askingTerms(asking);
  const terms = termsFor(fold(subject));
  const required = requiredPhrases(query);
  const scored = memories
    .filter((memory) => !named.includes(memory) && required.every(({ matches }) => matches.has(memory.document)))
    .filter((memory) => terms.some(({ matches }) => matches.has(memory.document)))
    .map((memory) => ({ memory, points: score(memory, [...terms, ...tieBreakers], byDecision) }))
    .sort((a, b) => b.points - a.points);
  return { ranked: [...named, ...scored.map(({ memory }) => memory)], named, terms };
}

function filtered({ q, kind, status, topic, period }) {
  const { ranked, named, terms } = search(q);
  const anyStatus = ranked.filter((m) => (!kind || m.kind === kind) && (!topic || m.topics.includes(topic)));
  // Whoever gives an id wants that memory, even if it no longer holds.
  const anyTime = anyStatus.filter((m) => hasStatus(status)(m) || (status === "current" && named.includes(m)));
  const inPeriod = (memory) => (memory.date ?? UNDATED).startsWith(period);
  const found = anyTime.filter(inPeriod);
  const hidden = status === "current" ? anyStatus.filter(inPeriod).length - found.length : 0;
  return { found, anyTime, hidden, terms };
}
