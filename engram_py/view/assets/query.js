// From a query to the terms to look for, as in recall/query.py and recall/search.py.

function wordTerm(text, weight = 1) {
  return { label: text.toLowerCase(), stems: wordsOf(text).map(stemOf), isPrefix: false, weight };
}

const prefixTerm = (text, weight = 1) => ({ ...wordTerm(text, weight), isPrefix: true });
const withMatches = (term) => ({ ...term, matches: matchesOf(term) });

function termsOfChunk(chunk) {
  const terms = symbolNames(chunk).map((name) => wordTerm(name));
  for (const run of unspacedRuns(chunk)) {
    terms.push(...bigrams(run).map((pair) => wordTerm(pair)));
    if (!bigrams(run).length) terms.push(prefixTerm(run));
  }
  const spaced = wordsOf(chunk.replace(UNSPACED_RUN, " "));
  if (spaced.length > 1 && !spaced.every(isStopWord)) terms.push(wordTerm(spaced.join(" ")));
  for (const word of spaced) {
    const parts = camelParts(word).filter((piece) => !isStopWord(piece));
    terms.push(...[...parts, ...withoutPrefixes(word)].map((piece) => wordTerm(piece, settings.part_weight)));
    if (isStopWord(word)) continue;
    terms.push(wordTerm(word));
    if (word.length >= settings.shortest_prefix) terms.push(prefixTerm(word, settings.prefix_weight));
  }
  return terms;
}

function synonymsIn(queryWords) {
  const spaced = ` ${queryWords.join(" ")} `;
  return settings.synonyms
    .map((group) => group.map((form) => wordsOf(fold(form)).join(" ")).filter(Boolean))
    .filter((forms) => forms.some((form) => spaced.includes(` ${form} `) || spaced.includes(` ${form}s `)))
    .flat();
}

// The words with which a question asks, and what it is about.
function askingAndSubject(query) {
  // In Python, the letters of every script are word characters.
  const asking = new RegExp(settings.asking.replace("\\W", "[^\\p{L}\\p{N}_]"), "iu");
  const [opening] = query.match(asking) ?? [];
  const rest = opening ? query.slice(opening.length).split(/\s+/).filter(Boolean) : [];
  if (wordsOf(rest.join(" ")).every(isStopWord)) return ["", query];
  const isFiller = (word) => settings.stop_words.includes(word) || settings.everyday.includes(word);
  const start = rest.findIndex((word, i) => !isFiller(word) || i === rest.length - 1);
  return [[opening, ...rest.slice(0, start)].join(" "), rest.slice(start).join(" ")];
}

// They bring no memory in, and only break ties.
function askingTerms(asking) {
  const said = [...new Set(wordsOf(asking.toLowerCase()))].filter((word) => !isStopWord(word));
  return said.map((word) => withMatches(wordTerm(word, settings.asking_weight)));
}

function parseQuery(query) {
  const queryWords = wordsOf(query.toLowerCase());
  let terms = query.split(/\s+/).flatMap(termsOfChunk);
  if (!terms.length) terms = queryWords.map((word) => wordTerm(word)); // nothing but stop words
  for (const pair of neighbours(queryWords)) {
    if (pair.some(isStopWord) || unspacedRuns(pair.join("")).length) continue;
    terms.push(wordTerm(pair.join(" "), settings.pair_weight));
  }
  terms.push(...synonymsIn(queryWords).map((form) => wordTerm(form, settings.synonym_weight)));
  terms.sort((a, b) => b.weight - a.weight);
  const alike = grouped(terms, ({ label, isPrefix }) => [`${label} ${isPrefix}`]);
  return [...alike.values()].map(([strongest]) => strongest).slice(0, settings.most_terms);
}

// What the query puts in double quotes.
function requiredPhrases(query) {
  const phrases = query.split(/["“”]/).slice(0, -1).filter((_, i) => i % 2);
  return phrases.flatMap((phrase) => [
    ...unspacedRuns(phrase).map((run) => (bigrams(run).length ? wordTerm(bigrams(run).join(" ")) : prefixTerm(run))),
    ...phrase.split(UNSPACED_RUN).map((piece) => wordTerm(piece)).filter(({ stems }) => stems.length),
  ]).map(withMatches);
}

// The terms that match something, each with its matches. Misspelt words are corrected.
function termsFor(query) {
  const terms = parseQuery(query).map(withMatches);
  const found = terms.filter(({ matches }) => matches.size);
  const isFound = (label) => found.some((term) => term.label === label);
  // Alone, a short word is more likely absent than misspelt.
  const shortest = settings.shortest_corrected + (found.length ? 0 : 2);
  const unmatched = terms.filter(({ label, isPrefix, matches }) =>
    isPrefix && !matches.size && label.length >= shortest
    && /^\p{L}.{0,38}\p{L}$/u.test(label) && !withoutPrefixes(label).some(isFound));
  for (const { label } of unmatched.slice(0, settings.most_corrected)) {
    const stem = correction(label);
    if (stem) found.push(withMatches({ label, stems: [stem], isPrefix: false, weight: 1 }));
  }
  if (found.length) return found;
  // The word may still be being typed.
  return wordsOf(query).slice(-1).map((word) => withMatches(prefixTerm(word)));
}
