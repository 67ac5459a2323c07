// Wiring: the filters, the address and the keyboard.

const main = document.querySelector("main");
const UNFILTERED = { query: "", kind: "", status: "current", topic: "" };
let period = "";

function fillFilters() {
  const valuesOf = (keysOf) => [...grouped(memories, keysOf).keys()].sort();
  const add = (id, label, value) => part(id).append(new Option(label, value));
  for (const kind of valuesOf((memory) => [memory.kind])) add("kind", kind, kind);
  for (const topic of valuesOf((memory) => memory.topics)) add("topic", topic, topic);
  for (const [name, [label, test]] of STATUS_GROUPS) {
    if (name === "current" || memories.some(test)) add("status", label, name);
  }
  for (const status of valuesOf((memory) => [memory.status])) add("status", words(status), status);
}

function filterBy(id, value) {
  part(id).value = value;
  refresh();
}

function showOnly(filters) {
  for (const [id, value] of Object.entries({ ...UNFILTERED, ...filters })) part(id).value = value;
  period = "";
  refresh();
}

const clearFilters = () => showOnly({});

function choosePeriod(chosen) {
  period = chosen === period ? "" : chosen;
  refresh();
  part("periods").querySelector(`[data-period="${chosen}"]`).focus();
}

function refresh() {
  const [terms, status] = [termsOf(part("query").value), part("status").value];
  const inPeriod = (memory) => (memory.date ?? "").startsWith(period);
  const anyStatus = matching({ terms, kind: part("kind").value, topic: part("topic").value });
  const anyTime = anyStatus.filter(hasStatus(status));
  const found = anyTime.filter(inPeriod);
  const hidden = status === "current" ? anyStatus.filter(inPeriod).length - found.length : 0;
  const narrowed = period || Object.entries(UNFILTERED).some(([id, value]) => part(id).value !== value);
  part("count").textContent = counted(found.length, "memory", "memories") + (period && ` in ${periodName(period)}`);
  part("widen").replaceChildren(...[
    hidden > 0 && action(`Show ${hidden} hidden`, () => filterBy("status", "all")),
    narrowed && action("Clear", clearFilters),
  ].filter(Boolean));
  drawPeriods(anyTime, period, choosePeriod);
  list.show(found, terms);
  list.mark(opened());
}

function showAddressed() {
  const memory = opened();
  const hadFocus = main.contains(document.activeElement);
  main.replaceChildren(memory ? memoryView(memory, showOnly) : overviewView(showOnly));
  main.querySelector('.node[aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "center" });
  main.scrollTop = 0;
  document.title = `${memory?.title ?? content.name} · memory`;
  list.reveal(memory)?.scrollIntoView({ block: "nearest" });
  if (hadFocus) main.focus();
}

function openAt(index) {
  const memory = list.found[index];
  if (!memory) return;
  // Stepping through the list should not fill the Back button's history.
  if (opened()) location.replace(`#${memory.key}`);
  else location.hash = memory.key;
  list.reveal(memory).focus();
}

const step = (by) => openAt(list.found.indexOf(opened()) + by);

function goBack() {
  if (part("query").value) filterBy("query", "");
  else if (opened()) location.hash = "";
  else clearFilters();
}

function commandFor({ key, target }) {
  if (key === "Escape") return goBack;
  if (target === part("query")) return { Enter: () => openAt(0), ArrowDown: () => openAt(0) }[key];
  if (target.matches("select")) return undefined;
  const anywhere = { "/": () => part("query").select(), j: () => step(1), k: () => step(-1) };
  const inList = { ArrowDown: anywhere.j, ArrowUp: anywhere.k, ArrowRight: () => main.focus() };
  return anywhere[key] ?? (target.matches(".row") ? inList[key] : undefined);
}

document.addEventListener("keydown", (event) => {
  const command = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && commandFor(event);
  if (!command) return;
  event.preventDefault();
  if (event.key === "/") part("query").focus();
  command();
});
part("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
});
part("query").addEventListener("input", refresh);
part("query").addEventListener("focus", () => setTimeout(() => memories.forEach(searchable)), { once: true });
part("filters").addEventListener("change", refresh);
window.addEventListener("hashchange", showAddressed);

part("attention").append(attentionCount ? badge(`${attentionCount} to look at`, "bad") : "Overview");
fillFilters();
refresh();
showAddressed();
