// The bars above the stepper that need a kernel: live mode, approvals and forks.
import { problem } from "./cards.js";
import { button, el, present } from "./dom.js";

function liveBars(act) {
  const request = el("input", { type: "text", "aria-label": "Your request", placeholder: "Type a request" });
  const send = (event) => {
    event.preventDefault();
    act("ask", { text: request.value });
  };
  const asking = el("form", { class: "al-bar-row", onsubmit: send },
    el("b", {}, "Live"), request, el("button", { class: "al-main" }, "Send"));

  const next = el("span", { class: "al-grow" });
  const tool = el("select", { "aria-label": "Break before a tool" });
  const onError = el("input", { type: "checkbox", checked: true });
  const runOn = () => act("advance", { until: "end", tool: tool.value || null, on_error: onError.checked });
  const going = el("div", { class: "al-bar-row" }, el("b", {}, "Live"), next,
    el("label", {}, "Break before ", tool), el("label", {}, onError, " on an error"), button("Run on", runOn));

  function show(session) {
    asking.hidden = !session.live || Boolean(session.next || session.pending);
    going.hidden = !session.next;
    if (session.after === "ask" && !session.problem) request.value = "";
    next.replaceChildren("Not run yet: ", el("code", { title: session.next }, session.next));
    const chosen = tool.value;
    const choices = [["", "no tool"], ["*", "any tool"], ...session.tools.map((name) => [name, name])];
    tool.replaceChildren(...choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));
  }
  return { nodes: [asking, going], show };
}

export function sessionBars(act, cover) {
  const live = liveBars(act);
  const changing = el("div");
  const waiting = el("div", { class: "al-waiting", role: "status" });

  function comparison(html) {
    const table = el("div", { tabindex: 0, role: "group", "aria-label": "Comparison" });
    table.innerHTML = html; // built by comparison.py, which escapes every piece of text
    return el("div", {}, button("Close the comparison", () => cover(null)), table);
  }
  const approval = ({ pending }) => pending && el("div", { class: "al-bar-row" },
    el("span", { class: "al-grow al-text" }, "Approve ", el("code", {}, pending), "?"),
    button("Approve", () => act("answer", { approve: true })),
    button("Deny", () => act("answer", { approve: false })));
  const versions = (session) => session.versions > 1 && el("div", { class: "al-bar-row" },
    Array.from({ length: session.versions }, (_, version) => button(version ? `Fork ${version}` : "Original",
      () => act("show", { version }), { "aria-pressed": String(version === session.shown) })),
    el("span", { class: "al-grow" }),
    session.comparison && button("Compare with the original", () => cover(comparison(session.comparison))));

  return {
    node: el("div", { class: "al-session" }, live.nodes, changing, waiting),
    wait() { waiting.textContent = "Working…"; },
    show(session) {
      waiting.textContent = "";
      live.show(session);
      const warning = session.problem && el("div", { role: "alert" }, problem(session.problem));
      changing.replaceChildren(...present([versions(session), approval(session), warning]));
    },
  };
}
