// What needs a person, on the front page and on the memories concerned.

const current = memories.filter((memory) => !memory.hidden);
const drifted = current.filter((memory) => memory.drift.length > 0);
const lapsed = current.filter((memory) => memory.retry_notice);
const attentionCount = [content.findings, content.coming, content.failures, drifted, lapsed].flat().length;
const attentionLabel = () => (attentionCount ? badge(`${attentionCount} to look at`, "bad") : "Overview");

// A title has its id beside it if the hint names the memory by that alone.
function sentence(pieces, hint = "") {
  return pieces.map((piece) => (piece.key
    ? [el("a", { href: `#${piece.key}` }, withCode(piece.text)),
      hint.includes(piece.key) && !piece.text.startsWith("#") && el("span", { class: "quiet" }, ` #${piece.key}`)]
    : withCode(piece)));
}

const remedies = ({ hint, choices = [] }) => [
  hint && el("p", {}, withCode(hint)),
  choices.map(({ pieces, command }) =>
    el("p", { class: "choice" }, el("span", {}, sentence(pieces)),
      el("code", {}, command.split(" ").map((word, i) => [i > 0 && " ", el("span", {}, word)])))),
];

function findingItem(finding) {
  const { pieces, hint, ids, file_path, line } = finding;
  const isAboutMemory = ids.length > 0 && file_path?.startsWith(".agents/");
  const place = file_path && !isAboutMemory && [el("code", {}, line ? `${file_path}:${line}` : file_path), " "];
  return [place, sentence(pieces, hint), remedies(finding)];
}

const findingsAbout = (memory, findings) => findings.filter(({ ids }) => ids.includes(memory.id));

const driftOf = (memory) => memory.drift.map(({ text, state }) =>
  ["Cited ", el("code", {}, text), state === "gone" ? " is gone. " : " has changed. "]);
