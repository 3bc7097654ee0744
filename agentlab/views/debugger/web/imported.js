// What only an imported run has: a list of conversations, and all else that its trace holds.
import { jsonView } from "./code.js";
import { aside, el, fold, heading, longText } from "./dom.js";

// `kept` is what a message had beside its text and calls.
export const keptFolds = (kept) => kept && [
  kept.thinking && fold("Thinking", () => longText(kept.thinking, "al-text", 4000)),
  kept.refusal && fold("Refusal", () => longText(kept.refusal, "al-text", 4000)),
  kept.more && fold("More in the trace", () => jsonView(kept.more)),
];

export const importedNotes = ({ data, run: { imported } }) => imported && [
  imported.notes.map((note) => el("div", { class: "al-problem" }, longText(note))),
  keptFolds({ more: data.texts[imported.more] }),
];

export const importedEnding = ({ step }) => [
  step.stop?.detail && el("div", { class: "al-box" }, longText(step.stop.detail, "al-text", 600)),
  aside("This run is imported. Its trace does not hold the program's rules for stopping."),
];

// `choose` is given a position in `titles`.
export function conversationList(choose) {
  const list = el("select", { "aria-label": "Conversation", onchange: () => choose(list.selectedIndex),
    onclick: () => node.closest(".al-root").focus({ preventScroll: true }) }); // so that the arrow keys step
  const title = heading();
  const node = el("div", { class: "al-conversations", hidden: true }, title, list);
  function show(titles = [], chosen = 0) {
    node.hidden = titles.length < 2;
    title.textContent = `Choose one of ${titles.length.toLocaleString("en")} conversations`;
    if (list.length !== titles.length) for (const each of titles) list.append(el("option", {}, each));
    list.size = Math.min(4, titles.length);
    list.selectedIndex = chosen;
  }
  return { node, show };
}
