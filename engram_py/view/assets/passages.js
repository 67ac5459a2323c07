// Showing why a memory was found.

const PASSAGE_WIDTH = 120;

const stemsIn = remembering((word) =>
  [word, ...camelParts(word), ...withoutPrefixes(word)].map((form) => stemOf(fold(form))));

function isMatch(word, terms) {
  return terms.some(({ stems, isPrefix }) =>
    stems.length === 1 && stemsIn(word).some((stem) => (isPrefix ? stem.startsWith(stems[0]) : stem === stems[0])));
}

const patternFor = remembering((source) => new RegExp(source, "gu"));

// Each place in the text where a term stands.
function* matchesIn(text, terms) {
  const unspaced = terms.flatMap(({ label }) => unspacedRuns(label));
  const spacedWord = `(?:(?![${settings.unspaced}])${WORD_LETTER})+`;
  for (const found of text.matchAll(patternFor([...unspaced, spacedWord].join("|")))) {
    if (unspaced.includes(found[0]) || isMatch(found[0], terms)) yield found;
  }
}

function highlighted(text, terms) {
  if (!terms.length) return text;
  const pieces = [];
  let position = 0;
  for (const { 0: word, index } of matchesIn(text, terms)) {
    pieces.push(text.slice(position, index), el("mark", {}, word));
    position = index + word.length;
  }
  return [...pieces, text.slice(position)];
}

const plainTexts = remembering((memory) => {
  const body = el("template");
  body.innerHTML = (memory.html ?? "").replaceAll(/<(br|td|th)\b/g, " $&");
  const fields = [...memory.advice, ...memory.others].map(([, text]) => text);
  const texts = [memory.answer, body.content.textContent, fields, memory.next,
    memory.topics, memory.paths, memory.triggers, memory.against, memory.source, memory.quote];
  return texts.flat().filter(Boolean).map((text) => text.replace(/\s+/g, " ").trim());
});

// The words around the rarest term that the title does not show.
function passage(memory, terms) {
  const wanted = terms.filter((term) =>
    term.stems.length === 1 && term.matches.get(memory.document)?.every((place) => place % COLUMNS !== TITLE));
  if (!wanted.length) return "";
  const rarest = wanted.reduce((best, term) => (worthOf(term) > worthOf(best) ? term : best));
  for (const text of plainTexts(memory)) {
    const [found] = matchesIn(text, [rarest]);
    if (found) return around(text, found.index);
  }
  return "";
}

function around(text, at) {
  const from = at < 20 ? 0 : Math.max(at - 30, text.lastIndexOf(" ", at - 12) + 1);
  return (from ? "…" : "") + text.slice(from, from + PASSAGE_WIDTH);
}
