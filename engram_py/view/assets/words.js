// From text to the words that the index holds, as in model/terms.py and model/scripts.py.

const settings = content.search.settings;
const STOP_WORDS = new Set(settings.stop_words);
const WORD_LETTER = "[\\p{L}\\p{N}\\p{M}]";
const WORD = new RegExp(`${WORD_LETTER}+`, "gu");
const UNSPACED_RUN = new RegExp(`[${settings.unspaced}]+`, "g");
const ATTACHED_PREFIX = new RegExp(`^${settings.attached_prefix}$`);

const allMatches = (text, pattern) => text.match(new RegExp(pattern, "g")) ?? [];
const wordsOf = (text) => text.match(WORD) ?? [];
const unspacedRuns = (text) => text.match(UNSPACED_RUN) ?? [];
const isStopWord = (word) => STOP_WORDS.has(word.toLowerCase());
const neighbours = (items) => items.slice(1).map((item, i) => [items[i], item]);
const bigrams = (run) => neighbours(allMatches(run, settings.stacked_letter)).map((pair) => pair.join(""));
const camelParts = (word) => (word.match(settings.camel_hump) ? allMatches(word, settings.camel_parts) : []);

// One spelling for those that readers take as the same.
function fold(text) {
  const normal = text.replace(/\p{So}/gu, " $& ").normalize("NFKC")
    .replaceAll("\u0e4d\u0e32", "\u0e33").replaceAll("\u0ecd\u0eb2", "\u0eb3")
    .replace(new RegExp(settings.ignored, "g"), "");
  return [...normal].map((letter) => settings.same_letter[letter] ?? letter).join("");
}

// SQLite takes accents off Latin letters only.
function stemOf(word) {
  const lower = word.toLowerCase().replaceAll("ς", "σ");
  return porterStem(lower.normalize("NFD").replace(/(?<=[a-z])[\u0300-\u036f]+/g, "").normalize("NFC"));
}

function symbolNames(text) {
  const symbols = allMatches(text.toLowerCase(), /(?<![\w.])(?:c\+\+|[cf]#|\.net\b)/);
  return symbols.map((symbol) => settings.symbol_names[symbol]);
}

// Each way to read an Arabic or Hebrew word as a prefix and a shorter word.
function withoutPrefixes(word) {
  const longest = Math.min(settings.longest_attached_prefix, word.length - settings.shortest_bare_word);
  const bare = [];
  for (let length = 1; length <= longest; length += 1) {
    if (ATTACHED_PREFIX.test(word.slice(0, length))) bare.push(word.slice(length));
  }
  return bare;
}
