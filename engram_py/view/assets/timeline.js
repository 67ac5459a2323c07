// The chart of when memories were recorded.

const MOST_BARS = 60;
const FEWEST_BARS = 14;

// Each period is a prefix of a date: the finest of days, months, years and decades that fits.
const periods = (() => {
  const dates = memories.map((memory) => memory.date).filter(Boolean).sort();
  if (dates[0] === dates.at(-1)) return [];
  const steps = [
    [10, (day) => day.setUTCDate(day.getUTCDate() - 1)],
    [7, (day) => day.setUTCDate(0)],
    [4, (day) => day.setUTCMonth(0, 0)],
    [3, (day) => day.setUTCFullYear(day.getUTCFullYear() - 10, 0, 1)],
  ];
  for (const [length, stepBack] of steps) {
    const found = [];
    const first = dates[0].slice(0, length);
    for (const day = new Date(dates.at(-1)); found.length <= MOST_BARS; stepBack(day)) {
      found.unshift(day.toISOString().slice(0, length));
      if (found[0] <= first && found.length >= FEWEST_BARS) return found;
    }
  }
  return [];
})();

const periodName = (period) => (period.length === 3 ? `${period}0s` : period);
const periodOf = (memory) => memory.date?.slice(0, periods[0]?.length) ?? UNDATED;

// Choosing the chosen period again lets go of it.
function choosePeriod(period) {
  filterBy({ period: period === addressed().period ? "" : period });
  part("periods").querySelector(`[data-period="${period}"]`)?.focus();
}

const periodButton = (period, chosen, attributes, ...children) => el("button", { type: "button", ...attributes,
  "aria-pressed": period === chosen, "data-period": period, click: () => choosePeriod(period) }, children);

function drawPeriods(found, chosen) {
  const groups = grouped(found, (memory) => [periodOf(memory)]);
  const undated = groups.has(UNDATED) && periodButton(UNDATED, chosen,
    { class: "plain", title: "These have no place on the timeline" }, `${groups.get(UNDATED).length} undated`);
  if (!periods.length) {
    part("periods").replaceChildren(...(undated ? [el("div", { class: "axis" }, undated)] : []));
    return;
  }
  const counts = periods.map((period) => groups.get(period)?.length ?? 0);
  const most = Math.max(1, ...counts);
  const bars = periods.map((period, i) => {
    const label = `${periodName(period)}: ${counted(counts[i], "memory", "memories")}`;
    const bar = periodButton(period, chosen, { title: label, "aria-label": label, tabindex: -1 });
    bar.disabled = !counts[i] && period !== chosen;
    bar.style.setProperty("--height", `${counts[i] && Math.max(8, (100 * counts[i]) / most)}%`);
    return bar;
  });
  // One stop for Tab; the arrow keys move among the bars.
  const usable = bars.filter((bar) => !bar.disabled);
  (bars[periods.indexOf(chosen)] ?? usable.at(-1))?.setAttribute("tabindex", 0);
  const keydown = ({ key, target }) =>
    usable[usable.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
  part("periods").replaceChildren(
    el("div", { class: "bars", role: "toolbar", "aria-label": "Timeline", keydown }, bars),
    el("div", { class: "axis" },
      el("span", {}, periodName(periods[0])), undated, el("span", {}, periodName(periods.at(-1)))),
  );
}
