// The stepper: lays out the panels, and redraws them when the position changes.
import { callsPanel, callsTitle } from "./calls.js";
import { controls } from "./controls.js";
import { badge, el, present, updateRows } from "./dom.js";
import { editButton, editor } from "./editor.js";
import { loopDiagram } from "./loop.js";
import { memoryPanel, memoryTitle } from "./memory.js";
import { momentAt, prepare } from "./moment.js";
import { partPanel, partTitle } from "./part.js";
import { tokensPanel, tokensTitle } from "./tokens.js";

// A panel is drawn again only when something in `dependsOn` has changed.
function panel(name, label, title, body, dependsOn, { isList = false } = {}) {
  let shown = [];
  let isFresh = false;
  const head = el("h4");
  const inside = el("div", { class: "al-body", tabindex: 0, role: "group", "aria-label": label });
  return {
    node: el("section", { class: `al-panel al-${name}` }, head, inside),
    show(at) {
      const before = shown;
      shown = [at.data, ...dependsOn(at)];
      isFresh = shown.some((value, i) => value !== before[i]);
      if (!isFresh) return;
      head.replaceChildren(...present([title(at)]));
      // Redrawing removes whatever had the keyboard's focus, so keep the focus in the panel.
      if (inside.contains(document.activeElement)) inside.focus({ preventScroll: true });
      if (!isList || before[0] !== at.data) inside.replaceChildren();
      updateRows(inside, present([body(at)]));
    },
    scroll() {
      if (!isFresh) return;
      inside.scrollTop = isList ? inside.scrollHeight : 0;
      const current = inside.querySelector(".al-current");
      if (current) inside.scrollTop = Math.min(inside.scrollTop, current.offsetTop - inside.offsetTop);
    },
  };
}

function banner() {
  const node = el("div", { class: "al-banner" });
  let shownRun;
  function show({ data, frame, run }) {
    if (run === shownRun) return;
    shownRun = run;
    const which = data.runs.length > 1 ? `Request ${frame.run + 1} of ${data.runs.length}: ` : "";
    const settled = run.stop && run.stop.reason !== "awaiting_approval";
    node.replaceChildren(
      el("b", { title: run.request.slice(0, 1000) }, which, run.request.slice(0, 200)),
      ...run.sources.map((source) => badge(source)),
      badge(run.outcome, run.answer !== null ? "al-good" : settled ? "al-bad" : "al-warn"),
      run.fork ? el("div", { class: "al-fork-note" }, run.fork.note) : "");
  }
  return { node, show };
}

function narrator() {
  const node = el("div", { class: "al-sentence", role: "status" });
  function show({ frame, step, run }) {
    node.classList.toggle("al-failed", frame.failed);
    node.replaceChildren(
      el("b", {}, step ? `Step ${step.number}${run.stop ? ` of ${run.length}` : ""}` : "Start"), el("span", {}, frame.sentence));
  }
  return { node, show };
}

// `act` sends an action to the kernel. An exported page has none, and only steps.
export function stepper(style, act) {
  let data;
  let at;
  const moving = controls();
  const panels = [
    panel("part", "The current part", (now) => [partTitle(now), editButton(now, edit)], partPanel,
      ({ index }) => [index]),
    panel("memory", "Memory", memoryTitle, memoryPanel, ({ frame }) => [frame.step, frame.memory], { isList: true }),
    panel("calls", "Tool calls", callsTitle, callsPanel,
      ({ frame, index }) => [frame.callsSoFar, ["parse", "execute"].includes(frame.part) && index], { isList: true }),
    panel("tokens", "Tokens", tokensTitle, tokensPanel, ({ frame }) => [frame.run, frame.step, frame.paid]),
  ];
  const top = [banner(), moving, loopDiagram(style), narrator()];
  const grid = el("div", { class: "al-panels" }, panels.map((each) => each.node));
  const sheet = el("div", { class: "al-sheet", hidden: true });
  const body = el("div", {}, top.map((each) => each.node), grid, sheet);
  const node = el("div", {
    class: "al-root", tabindex: 0, role: "group", "aria-label": "Agent step-debugger",
    "data-lm-suppress-shortcuts": "true", // or JupyterLab would take the keys for itself
    onkeydown: (event) => at && sheet.hidden && moving.onKey(event),
  }, body);

  // The editor and the comparison need more room than a panel, so they cover all four.
  function cover(content) {
    if (node.contains(document.activeElement) && !sheet.hidden) node.focus({ preventScroll: true });
    sheet.replaceChildren(content ?? "");
    [sheet.hidden, grid.hidden] = [!content, Boolean(content)];
    sheet.querySelector("textarea")?.focus({ preventScroll: true });
  }
  function edit() {
    moving.pause();
    cover(editor(at, () => cover(null)));
  }

  function go(index) {
    at = momentAt(data, Math.max(0, Math.min(index, data.frames.length - 1)), { go, act });
    if (!sheet.hidden) cover(null);
    const hadFocus = node.contains(document.activeElement);
    // Set on the root, this would make the browser restyle every panel.
    const colour = style.parts[at.frame.part]?.colour ?? "var(--line)";
    for (const each of [top.at(-1), panels[0]]) each.node.style.setProperty("--part", colour);
    for (const each of [...top, ...panels]) each.show(at);
    for (const each of panels) each.scroll();
    if (hadFocus && !node.contains(document.activeElement)) node.focus({ preventScroll: true });
  }

  // `position` picks a frame from the new data, given the index that was showing.
  function load(fresh, position = () => 0) {
    data = prepare(fresh);
    body.hidden = data.frames.length === 0;
    if (!body.hidden) go(position(at?.index ?? 0));
  }
  return { node, load, cover, stop: moving.pause };
}
