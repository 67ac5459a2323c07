// Correcting a word that matches nothing, as in recall/spelling.py.

// The stem nearest to the word's: one slip away, or two in a long word.
function correction(word) {
  const typed = stemOf(word);
  const allowed = typed.length >= 9 ? 2 : 1;
  const near = [];
  for (const stem of stemsStarting(typed[0])) {
    if (Math.abs(stem.length - typed.length) > allowed + 1) continue;
    // A slip in the ending keeps the stemmer from taking it off.
    const slips = Math.min(slipsBetween(stem, typed), slipsBetween(stem, word), slipsBetween(`${stem}e`, word));
    if (slips <= allowed) near.push({ stem, slips, holders: placesOf([stem]).size });
  }
  return near.sort((a, b) => a.slips - b.slips || b.holders - a.holders)[0]?.stem;
}

// Letters added, dropped, changed or swapped.
function slipsBetween(first, second) {
  const rows = [[...Array(second.length + 1).keys()]];
  for (let i = 1; i <= first.length; i += 1) {
    const row = [i];
    for (let j = 1; j <= second.length; j += 1) {
      const changed = first[i - 1] === second[j - 1] ? 0 : 1;
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + changed);
      const swapped = i > 1 && j > 1 && first[i - 1] === second[j - 2] && first[i - 2] === second[j - 1];
      if (swapped) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows.at(-1).at(-1);
}
