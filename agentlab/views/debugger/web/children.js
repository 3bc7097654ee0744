// Child runs: the way into one from the turn that started it, and the way back.
import { aside, badge, button, el, figure, heading, latest } from "./dom.js";

// The moment at which a paused child stands. It is the last, and has neither finished nor failed.
function pauseOf(child) {
  const last = child.data.frames.at(-1);
  return last.finished || last.failed ? null : last;
}

export function childRows({ frame, run, path, goTo }) {
  if (!frame.children) return null;
  const row = (child) => el("div", { class: "al-row al-child" },
    button("Open", () => goTo([...path, frame.children.indexOf(child), 0]), { "aria-label": `Open the child run ${child.request}` }),
    el("bdi", { class: "al-grow" }, child.request),
    badge(child.outcome), badge(`${child.estimated ? "≈" : ""}${figure(child.tokens)} tokens`));
  const draw = (child) => el("div", {}, row(child), pauseOf(child) && aside(pauseOf(child).sentence));
  return el("div", { class: "al-children" }, heading(run.imported ? "Child runs" : "Child runs, started inside this turn"),
    latest("children", frame.children, draw, "child run", { most: 5 }));
}

export function parentBar(back) {
  const where = aside();
  const node = el("div", { class: "al-bar-row al-parent", hidden: true }, button("‹ Back to the parent", back), where);
  function show(parents) {
    node.hidden = parents.length === 0;
    const places = parents.map((frame) => `step ${frame.number}, ${frame.part}`);
    where.textContent = `A child run, started inside ${places.join(" › ")}.`;
  }
  return { node, show };
}
