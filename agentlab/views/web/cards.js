// How a message, a call and a result look, wherever they appear.
import { badge, el, longText } from "./dom.js";

export const STATUS_LABELS = {
  ok: ["✓ ok", "al-good"],
  error: ["✕ error", "al-bad"],
  timeout: ["◷ timed out", "al-bad"],
  rejected: ["⊘ rejected", "al-bad"],
  denied: ["⊘ denied", "al-warn"],
  skipped: ["– skipped", "al-warn"],
};

export const callText = (call) => longText(`${call.name}(${call.arguments})`, "al-code");

export function card(colour, title, body, kind = "") {
  return el("div", { class: `al-card ${kind}`, style: `--own:${colour}` },
    el("div", { class: "al-card-title" }, title),
    el("div", { class: "al-card-body" }, body));
}

export function messageCard(data, number, mark, kind = "") {
  const message = data.messages[number];
  const body = [
    message.text && longText(message.text),
    message.calls.map(callText),
    !message.text && !message.calls.length && el("i", {}, "(empty)"),
  ];
  const title = [el("b", {}, message.role), message.failed && badge("✕ error", "al-bad"), mark];
  return card(data.style.kinds[data.style.roles[message.role]], title, body, `al-message ${kind}`);
}

export const problem = (text) => el("div", { class: "al-problem" }, longText(text, "al-text", 600));
