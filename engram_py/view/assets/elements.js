// Small pieces that every part of the page is built from. A string child is always text.

const part = (id) => document.getElementById(id);
const words = (name) => name.replaceAll("_", " ");
const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

const notice = (tone, ...children) => el("div", { class: `notice ${tone}` }, children);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const el = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const action = (label, click, style = "plain") =>
  el("button", { type: "button", class: style, click }, label);
const linkTo = (memory) => el("a", { href: `#${memory.key}` }, withCode(memory.title));
const badge = (text, tone = "") => el("span", { class: `badge ${tone}` }, text);
const kindLabel = (memory) => el("span", { class: `kind kind-${memory.kind}` }, memory.kind);
// `shown` may dress each piece further.
const withCode = (text, shown = (piece) => piece) =>
  text.split(/`([^`]+)`/).map((piece, i) => (i % 2 ? el("code", {}, shown(piece)) : shown(piece)));
const webLink = (address) => el("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, address);
const withLinks = (text) => text.split(/\b(https?:\/\/(?:[^\s<>"()]|\([^\s<>"()]*\))+(?<![.,;:!?']))/i)
  .map((piece, i) => (i % 2 ? webLink(piece) : piece));
const prose = (text) => withCode(text ?? "", withLinks).flat().filter(Boolean);

const STATUS_TONES = { frozen: "cold", needs_review: "warn", disputed: "bad", resolved: "good" };

function badges(memory) {
  return [
    memory.status !== "active" && badge(words(memory.status), STATUS_TONES[memory.status]),
    memory.conflict && badge("in conflict", "bad"),
    contradicted.has(memory) && badge("contradiction", "warn"),
    memory.retry_notice && badge("retry due", "warn"),
    memory.pin && badge("pinned", "pin"),
    memory.drift.length > 0 && badge("drifted", "warn"),
    addedHere.has(memory) && badge("new", "good"),
  ];
}

const FIRST_FEW = 6;

// The first few of a long list, and a button for the next ones.
function firstFew(items, render, step = FIRST_FEW) {
  const list = el("ul", { class: "items" });
  const more = action("", () => {
    const [first] = extend(100);
    first.tabIndex = -1;
    (first.querySelector("a") ?? first).focus();
  });
  function extend(count) {
    const from = list.children.length;
    const added = items.slice(from, from + count).map((item) => el("li", {}, render(item)));
    list.append(...added);
    more.textContent = `${items.length - list.children.length} more`;
    more.hidden = list.children.length === items.length;
    return added;
  }
  list.extendTo = (length) => extend(Math.max(0, length - list.children.length));
  extend(step);
  return [list, more];
}
