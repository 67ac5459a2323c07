// The memories found. Rows are made as they scroll near, so a large store lists as fast as a small one.

const ROWS_AT_ONCE = 60;
const MONTH = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });

const list = {
  nearEnd: new IntersectionObserver(
    (seen) => seen.some((row) => row.isIntersecting) && list.extend(),
    { root: part("results"), rootMargin: "600px" },
  ),

  // `rows` holds the memories of `found` from `start` up to `end`.
  show(found, terms, start = 0) {
    Object.assign(this, { found, terms, start, end: start, rows: new Map(), heading: "" });
    part("results").replaceChildren();
    if (start) {
      part("results").append(action(`Back to the first of ${found.length.toLocaleString("en")}`, () => {
        this.show(found, terms);
        this.mark(found[0]).focus();
      }));
    }
    if (!found.length && memories.length) part("results").append(el("p", { class: "quiet" }, "Nothing matches."));
    part("results").scrollTop = 0;
    this.extend();
  },

  extend() {
    for (const memory of this.found.slice(this.end, this.end + ROWS_AT_ONCE)) {
      const heading = memory.date ? MONTH.format(new Date(memory.date)) : "Undated";
      if (!this.terms.length && heading !== this.heading) part("results").append(el("h2", {}, heading));
      this.heading = heading;
      this.rows.set(memory, part("results").appendChild(row(memory, this.terms)));
      this.end += 1;
    }
    this.nearEnd.disconnect();
    if (this.end < this.found.length) this.nearEnd.observe(part("results").lastChild);
  },

  // Makes the memory's row, if it is among those found, without making all the rows before it.
  reveal(memory) {
    const index = this.found.indexOf(memory);
    if (index === this.end) this.extend();
    if (index >= 0 && !this.rows.has(memory)) {
      this.show(this.found, this.terms, Math.max(0, index - ROWS_AT_ONCE / 2));
    }
    this.mark(memory);
    return this.rows.get(memory);
  },

  focus() {
    (this.mark(opened()) ?? part("query")).focus({ preventScroll: true });
  },

  // Returns the one row that Tab stops at: the memory's own, or else the first.
  mark(memory) {
    for (const other of part("results").querySelectorAll('[tabindex="0"]')) {
      other.tabIndex = -1;
      other.removeAttribute("aria-current");
    }
    if (memory === opened()) this.rows.get(memory)?.setAttribute("aria-current", "true");
    const stop = this.rows.get(memory) ?? this.rows.get(this.found[this.start]);
    stop?.setAttribute("tabindex", 0);
    return stop;
  },
};

function row(memory, terms) {
  const why = passage(memory, terms);
  return el("a", { href: `#${memory.key}`, class: memory.hidden ? "row past" : "row", tabindex: -1 },
    el("span", { class: "title" }, withCode(memory.title, (piece) => highlighted(piece, terms))),
    why && el("span", { class: "passage" }, highlighted(why, terms)),
    el("span", { class: "meta" }, kindLabel(memory), badges(memory), el("time", {}, memory.date)));
}
