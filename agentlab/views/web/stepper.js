// The stepper: lays out the panels, and redraws them when the position changes.
import { callsPanel, callsTitle } from "./calls.js";
import { controls } from "./controls.js";
import { badge, el, present } from "./dom.js";
import { loopDiagram } from "./loop.js";
import { memoryPanel, memoryTitle } from "./memory.js";
import { momentAt, prepare } from "./moment.js";
import { partPanel, partTitle } from "./part.js";
import { tokensPanel, tokensTitle } from "./tokens.js";

function panel(name, label, title, body, { followEnd = false } = {}) {
  const head = el("h4");
  const inside = el("div", { class: "al-body", tabindex: 0, role: "group", "aria-label": label });
  return {
    node: el("section", { class: `al-panel al-${name}` }, head, inside),
    show(at) {
      head.replaceChildren(...present([title(at)]));
      // Redrawing removes whatever had the keyboard's focus, so keep the focus in the panel.
      if (inside.contains(document.activeElement)) inside.focus({ preventScroll: true });
      inside.replaceChildren(...present([body(at)]));
    },
    scroll() { inside.scrollTop = followEnd ? inside.scrollHeight : 0; },
  };
}

function banner() {
  const node = el("div", { class: "al-banner" });
  function show({ data, frame, run }) {
    const which = data.runs.length > 1 ? `Request ${frame.run + 1} of ${data.runs.length}: ` : "";
    const settled = run.stop && run.stop.reason !== "awaiting_approval";
    node.replaceChildren(
      el("b", { title: run.request.slice(0, 1000) }, which, run.request.slice(0, 200)),
      ...run.sources.map((source) => badge(source)),
      badge(run.outcome, run.answer !== null ? "al-good" : settled ? "al-bad" : "al-warn"));
  }
  return { node, show };
}

function narrator() {
  const node = el("div", { class: "al-sentence", role: "status" });
  function show({ frame, step, run }) {
    node.classList.toggle("al-failed", frame.failed);
    node.replaceChildren(
      el("b", {}, step ? `Step ${step.number} of ${run.length}` : "Start"), el("span", {}, frame.sentence));
  }
  return { node, show };
}

export function stepper(firstData) {
  let data = prepare(firstData);
  const moving = controls();
  const panels = [
    panel("part", "The current part", partTitle, partPanel),
    panel("memory", "Memory", memoryTitle, memoryPanel, { followEnd: true }),
    panel("calls", "Tool calls", callsTitle, callsPanel, { followEnd: true }),
    panel("tokens", "Tokens", tokensTitle, tokensPanel),
  ];
  const top = [banner(), moving, loopDiagram(data.style), narrator()];
  const node = el("div", {
    class: "al-root", tabindex: 0, role: "group", "aria-label": "Agent step-debugger",
    "data-lm-suppress-shortcuts": "true", // or JupyterLab would take the keys for itself
    onkeydown: moving.onKey,
  }, top.map((each) => each.node), el("div", { class: "al-panels" }, panels.map((each) => each.node)));

  function go(index) {
    const at = momentAt(data, Math.max(0, Math.min(index, data.frames.length - 1)), go);
    node.style.setProperty("--part", data.style.parts[at.frame.part]?.colour ?? "var(--line)");
    for (const each of [...top, ...panels]) each.show(at);
    for (const each of panels) each.scroll();
  }
  go(0);
  return { node, stop: moving.pause };
}
