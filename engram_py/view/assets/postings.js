// Reading the index that recall/portable.py wrote.

const [TITLE, TOPICS, BODY, DERIVED] = [0, 1, 2, 3];
const COLUMNS = settings.column_weights.length;
const postings = new Map(content.search.postings);
const documents = content.search.documents;

const stemsStarting = (start) => [...postings.keys()].filter((stem) => stem.startsWith(start));

// For each document that holds any of these stems, their places in it.
function placesOf(stems) {
  const found = new Map();
  for (const stem of stems) {
    for (const posting of postings.get(stem)?.split(" ") ?? []) {
      const [number, ...places] = posting.split(/[:,]/).map(Number);
      found.set(number, places.concat(found.get(number) ?? []));
    }
  }
  return found;
}

// The same for a term, whose stems must follow one another. The last may be a prefix.
function matchesOf({ stems, isPrefix }) {
  const [first, ...following] = stems.map((stem, i) =>
    placesOf(isPrefix && i === stems.length - 1 ? stemsStarting(stem) : [stem]));
  const found = new Map();
  for (const [number, places] of first ?? []) {
    const later = following.map((word) => new Set(word.get(number)));
    const starts = places.filter((place) => later.every((word, i) => word.has(place + (i + 1) * COLUMNS)));
    if (starts.length) found.set(number, starts);
  }
  return found;
}
