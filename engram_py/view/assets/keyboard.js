// The keys.

function openAt(index) {
  const memory = list.found[index];
  if (!memory) return;
  openMemory(memory.key, "stepping");
  if (!onePane.matches) list.reveal(memory).focus();
}

const step = (by) => openAt(list.found.indexOf(opened()) + by);

function goBack() {
  const { q, id } = addressed();
  if (q) filterBy({ q: "" });
  else if (id) go({ id: "", pane: "list" });
  else showOnly({});
}

function startSearch() {
  filterBy({});
  part("query").focus();
  part("query").select();
}

function commandFor({ key, target }) {
  if (key === "Escape") return goBack;
  if (target === part("query")) return { Enter: () => openAt(0), ArrowDown: () => openAt(0) }[key];
  if (target.matches("select")) return key === "/" ? startSearch : undefined;
  const anywhere = { "/": startSearch, j: () => step(1), k: () => step(-1) };
  const inList = { ArrowDown: anywhere.j, ArrowUp: anywhere.k, ArrowRight: () => main.focus() };
  return anywhere[key] ?? (target.matches(".row") ? inList[key] : undefined);
}

document.addEventListener("keydown", (event) => {
  const command = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
});
