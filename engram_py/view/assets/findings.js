// What needs a person, on the front page and on the memories concerned.

const current = memories.filter((memory) => !memory.hidden);
const drifted = current.filter((memory) => memory.drift.length > 0);
const lapsed = current.filter((memory) => memory.retry_notice);
const attentionCount = [content.findings, content.coming, content.failures, drifted, lapsed].flat().length;
const attentionLabel = () => (attentionCount ? badge(`${attentionCount} to look at`, "bad") : "Overview");

function findingItem({ pieces, hint, ids, file_path, line }) {
  const message = pieces.map((piece) => (piece.key ? el("a", { href: `#${piece.key}` }, piece.text) : withCode(piece)));
  const isAboutMemory = ids.length > 0 && file_path?.startsWith(".agents/");
  const place = file_path && !isAboutMemory && [el("code", {}, line ? `${file_path}:${line}` : file_path), " "];
  return [place, message, el("p", {}, withCode(hint))];
}

const findingsAbout = (memory, findings) => findings.filter(({ ids }) => ids.includes(memory.id));

const driftOf = (memory) => memory.drift.map(({ text, state }) =>
  ["Cited ", el("code", {}, text), state === "gone" ? " is gone. " : " has changed. "]);
