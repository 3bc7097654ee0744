// How a message, a call and a result look, wherever they appear.
import { badge, el, longText } from "./dom.js";

const STATUS_LABELS = {
  ok: ["✓ ok", "al-good"],
  error: ["✕ error", "al-bad"],
  timeout: ["◷ timed out", "al-bad"],
  rejected: ["⊘ rejected", "al-bad"],
  denied: ["⊘ denied", "al-warn"],
  skipped: ["– skipped", "al-warn"],
};

export const statusOf = (seen) => (seen.edited ? ["✎ edited", "al-new"] : STATUS_LABELS[seen.status]);

export function callText(call) {
  const node = longText(`${call.name}(${call.arguments})`, "al-code");
  // Offer a line break after the bracket, so that a narrow panel need not split a word.
  const text = node.firstChild;
  text.splitText(Math.min(call.name.length + 1, text.length)).before(el("wbr"));
  return node;
}

export function card(colour, title, body, kind = "") {
  return el("div", { class: `al-card ${kind}`, style: `--own:${colour}` },
    el("div", { class: "al-card-title" }, title),
    el("div", { class: "al-card-body" }, body));
}

export function messageCard(data, number, mark, kind = "") {
  const message = data.messages[number];
  const body = [
    el("span", { class: "al-right" }, message.failed && badge("✕ error", "al-bad"), mark),
    message.text && longText(message.text),
    message.calls.map(callText),
    !message.text && !message.calls.length && el("i", {}, "(empty)"),
  ];
  const title = el("b", {}, message.role);
  return card(data.style.kinds[message.kind], title, body, `al-message ${kind}`);
}

export const problem = (text) => el("div", { class: "al-problem" }, longText(text, "al-text", 600));
