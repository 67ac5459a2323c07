// Porter's stemmer as SQLite has it. Only queries need it: the store's words come stemmed.

// The word as consonants and vowels: "toy" is "cvc", and "sky" is "ccv".
function shapeOf(word) {
  let shape = "";
  for (const letter of word) {
    const isVowel = "aeiou".includes(letter) || (letter === "y" && shape.endsWith("c"));
    shape += isVowel ? "v" : "c";
  }
  return shape;
}

const measureOf = (word) => shapeOf(word).split("vc").length - 1;
const hasVowel = (word) => shapeOf(word).includes("v");
const endsShort = (word) => shapeOf(word).endsWith("cvc") && !/[wxy]$/.test(word);

const COMPOUND_ENDINGS = {
  ational: "ate", tional: "tion", enci: "ence", anci: "ance", izer: "ize", logi: "log", bli: "ble",
  alli: "al", entli: "ent", eli: "e", ousli: "ous", ization: "ize", ation: "ate", ator: "ate", alism: "al",
  iveness: "ive", fulness: "ful", ousness: "ous", aliti: "al", iviti: "ive", biliti: "ble",
};
const DERIVED_ENDINGS = { icate: "ic", ative: "", alize: "al", iciti: "ic", ical: "ic", ful: "", ness: "" };
const LAST_ENDING = /(?<=.)(al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize)$/;

function withoutTense(word) {
  if (/.eed$/.test(word)) return measureOf(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const bare = word.replace(/(ed|ing)$/, "");
  if (bare === word || !hasVowel(bare)) return word;
  if (/.(at|bl|iz)$/.test(bare)) return `${bare}e`;
  if (/([b-df-hjkmnp-rtv-y\d])\1$/.test(bare)) return bare.slice(0, -1);
  return measureOf(bare) === 1 && endsShort(bare) ? `${bare}e` : bare;
}

function withEndingReplaced(word, endings) {
  const ending = Object.keys(endings).find((one) => word.endsWith(one) && word !== one);
  if (!ending) return word;
  const root = word.slice(0, -ending.length);
  return measureOf(root) > 0 ? root + endings[ending] : word;
}

function porterStem(whole) {
  if (whole.length < 3 || whole.length > 64) return whole;
  let word = withoutTense(whole.replace(/(?<=.(ss|i))es$|(?<!s)s$/, ""));
  if (word.endsWith("y") && hasVowel(word.slice(0, -1))) word = `${word.slice(0, -1)}i`;
  word = withEndingReplaced(word, COMPOUND_ENDINGS);
  word = withEndingReplaced(word, DERIVED_ENDINGS);
  const root = word.replace(LAST_ENDING, "");
  if (measureOf(root) > 1) word = root;
  const bare = word.replace(/e$/, "");
  if (measureOf(bare) > 1 || (measureOf(bare) === 1 && !endsShort(bare))) word = bare;
  return word.endsWith("ll") && measureOf(word) > 1 ? word.slice(0, -1) : word;
}
