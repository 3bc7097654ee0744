// The stop panel: each rule, how close it is, and which one fired.
import { problem } from "./cards.js";
import { aside, badge, el, figure } from "./dom.js";
import { importedEnding } from "./imported.js";

export function stopPanel({ step, run }) {
  if (run.imported) return importedEnding({ step });
  const fired = step.rules.find((rule) => rule.reason === step.stop?.reason && rule.due);
  function draw(rule, position) {
    const yesOrNo = position < 2;
    const share = rule.limit ? Math.min(1, rule.used / rule.limit) : 1;
    const amount = yesOrNo ? (rule.used ? "yes" : "no") : `${figure(rule.used)} of ${figure(rule.limit)}`;
    return el("tr", { class: rule === fired ? "al-fired" : null },
      el("th", { scope: "row" }, rule.label),
      el("td", {}, el("div", { class: "al-gauge" }, el("div", { style: `width:${100 * share}%` }))),
      el("td", {}, amount),
      el("td", {}, rule === fired && badge("fired", rule.reason === "answered" ? "al-good" : "al-bad")));
  }
  const unset = step.rules.filter((rule) => rule.limit === null).map((rule) => rule.label.toLowerCase());
  return [
    step.stop && !fired && problem(`${step.stop.reason}: ${step.stop.detail}`),
    el("table", { class: "al-rules" }, step.rules.filter((rule) => rule.limit !== null).map(draw)),
    unset.length > 0 && aside(`No limit is set on: ${unset.join(", ")}.`),
    run.own.includes("should_stop") && aside("These are the usual rules. Your should_stop may have others."),
  ];
}
