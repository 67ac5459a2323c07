// Scoring a memory from where each term matched, as in recall/ranking.py.

const saturated = (count) => (count * (settings.saturation + 1)) / (count + settings.saturation);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function worthOf({ weight, matches }) {
  return weight * Math.log(1 + (documents.length - matches.size + 0.5) / (matches.size + 0.5));
}

// Words within unspaced or respelt text are indexed apart from the title that holds them.
function respeltInTitle(memory, { label }) {
  if (!/(?!\p{ASCII})[\p{L}\p{N}]/u.test(memory.title)) return 0;
  return fold(memory.title).toLowerCase().split(label).length - 1;
}

function score(memory, terms, byDecision) {
  const { length_penalty, recency, word_width } = documents[memory.document];
  const hits = [];
  const inBody = [];
  for (const term of terms) {
    const places = term.matches.get(memory.document);
    if (!places) continue;
    const counts = Array(COLUMNS).fill(0);
    for (const place of places) counts[place % COLUMNS] += 1;
    if (counts[DERIVED]) counts[TITLE] = respeltInTitle(memory, term) || counts[TITLE];
    const weighted = counts.map((count, column) => count * settings.column_weights[column]);
    const hit = {
      worth: worthOf(term),
      isDecided: byDecision && counts[TOPICS] > 0,
      headline: weighted[TITLE] + weighted[TOPICS],
      rest: (weighted[BODY] + weighted[DERIVED]) / length_penalty,
    };
    hits.push(hit);
    for (const place of places) {
      if (place % COLUMNS === BODY) inBody.push({ hit, at: (place / COLUMNS) * word_width });
    }
  }
  const whole = sum(hits.map(({ worth, headline, rest }) => worth * saturated(headline + rest)));
  const decided = settings.decided_weight * sum(hits.map((hit) => hit.isDecided * hit.worth));
  return (whole + decided + settings.passage_weight * bestPassageScore(hits, inBody)) * recency;
}

// The best stretch of the body, read together with the title and topics.
function bestPassageScore(hits, inBody) {
  const inside = new Map(hits.map((hit) => [hit, hit.headline]));
  const total = () => sum(hits.map((hit) => hit.worth * saturated(inside.get(hit))));
  let best = total();
  let first = 0;
  for (const { hit, at } of inBody.sort((a, b) => a.at - b.at)) {
    inside.set(hit, inside.get(hit) + 1);
    for (; inBody[first].at < at - settings.passage_characters; first += 1) {
      inside.set(inBody[first].hit, inside.get(inBody[first].hit) - 1);
    }
    best = Math.max(best, total());
  }
  return best;
}
