// Small builders that every panel shares. Strings only ever become text nodes, never markup.

function fillNode(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const el = (tag, attributes = {}, ...children) =>
  fillNode(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fillNode(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Like replaceChildren, but a row that has not changed stays, and so needs no new layout.
export function updateRows(parent, rows) {
  let old = parent.firstChild;
  const kept = new Set();
  const same = (a, b) => a.isEqualNode(b) && !a.matches(".al-more") && !a.querySelector(".al-more");
  const wanted = rows.map((row) => {
    let match = old;
    while (match && !same(match, row)) match = match.nextSibling;
    if (!match) return row;
    old = match.nextSibling;
    kept.add(match);
    return match;
  });
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((row, i) => kept.has(row) || parent.insertBefore(row, parent.children[i] ?? null));
}

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const badge = (text, kind = "") => el("span", { class: `al-badge ${kind}` }, text);
export const aside = (...children) => el("p", { class: "al-aside" }, children);
export const heading = (...children) => el("h5", {}, children);

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });
export const figure = (number) => NUMBERS.format(number);
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

// A button that swaps itself for what `make` returns, and hands the keyboard's focus on.
function expander(label, make, replaced) {
  const more = button(label, () => {
    const panel = more.closest("[tabindex]");
    (replaced ?? more).replaceWith(...present([make()]));
    panel?.focus({ preventScroll: true });
  }, { class: "al-more" });
  return more;
}

// Text of any length, at a fixed cost until the reader asks for the rest.
export function longText(text, kind = "al-text", length = 280) {
  if (text.length <= length + 40) return el("div", { class: kind }, text);
  const node = el("div", { class: kind }, `${text.slice(0, length)}… `);
  const whole = () => el("div", { class: kind }, text);
  node.append(expander(`show all ${figure(text.length)} characters`, whole, node));
  return node;
}

// The end of a list, at a fixed cost however long the run is. `remark` speaks for what is folded away.
export function latest(items, draw, noun, { most = 10, remark = () => "" } = {}) {
  const earlier = items.slice(0, -most);
  const more = () => latest(earlier, draw, noun, { most: 200, remark });
  return [
    earlier.length > 0 && expander(`show earlier (${counted(earlier.length, noun)}${remark(earlier)})`, more),
    items.slice(-most).map(draw),
  ];
}

export function fold(title, make) {
  const node = el("details", {}, el("summary", {}, title));
  node.addEventListener("toggle", () => node.append(...present([make()])), { once: true });
  return node;
}
