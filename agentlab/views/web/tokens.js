// Memory growth: the tokens shown at each step, stacked by kind, and the running total paid for.
import { el, figure, svg } from "./dom.js";

const CHART = { width: 440, height: 112, left: 44, right: 50, top: 14, bottom: 18, mostBars: 24 };
const totalOf = (step) => Object.values(step.tokens).reduce((sum, tokens) => sum + tokens, 0);
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const short = (number) => (number < 10000 ? figure(Math.round(number)) : COMPACT.format(number));

export function tokensTitle({ frame, step }) {
  const about = !step || step.usage.estimated ? "about " : "";
  return ["Tokens shown per step ", el("small", {}, "(estimates)"),
    el("span", { class: "al-right" }, `paid for: ${frame.paid ? about : ""}${figure(frame.paid)}`)];
}

export function tokensPanel({ data, frame, step, run, go }) {
  const { width, height, left, right, top, bottom, mostBars } = CHART;
  const current = frame.step ?? data.steps.findLastIndex((earlier) => earlier.run < frame.run);
  const first = Math.max(0, Math.min(current - mostBars + 4, data.steps.length - mostBars));
  const steps = data.steps.slice(first, first + mostBars);
  const tallest = Math.max(1, ...steps.map(totalOf));
  const limit = (step ?? steps[0])?.context.token_limit;
  // A limit far above the bars would flatten them, so then its line is drawn off the scale.
  const limitFits = limit && limit <= 3 * tallest;
  const ceiling = limitFits ? Math.max(limit, tallest) : 1.35 * tallest;
  const mostPaid = Math.max(1, run.tokenBudget ?? 0, ...steps.map((each) => each.paid));
  const floor = height - bottom;
  const y = (value, most = ceiling) => floor - ((floor - top) * value) / most;
  const slot = (width - left - right) / Math.max(steps.length, 4);
  const middle = (i) => left + slot * (i + 0.5);
  const barWidth = Math.min(44, 0.72 * slot);
  const label = (x, at, text, anchor = "middle", kind = null) =>
    svg("text", { x, y: at, "text-anchor": anchor, class: kind }, text);

  function bar(each, i) {
    const position = first + i;
    const isNow = position === frame.step;
    const box = (from, to, attributes) => svg("rect",
      { x: middle(i) - barWidth / 2, width: barWidth, y: y(to), height: y(from) - y(to), ...attributes });
    let sum = 0;
    const kinds = Object.entries(each.tokens).filter(([, tokens]) => tokens > 0);
    const stack = () => kinds.map(([kind, tokens]) => box(sum, (sum += tokens), { fill: data.style.kinds[kind] }));
    const about = kinds.map(([kind, tokens]) => `${kind}: about ${figure(tokens)}`).join("\n");
    const name = data.runs.length > 1 ? `${each.run + 1}.${each.number}` : `${each.number}`;
    const everyOther = Math.ceil((8 * name.length + 4) / slot);
    return svg("g", { class: "al-bar", onclick: () => go(each.firstFrame) },
      svg("title", {}, `Step ${name}\n${about}`),
      position > current ? box(0, totalOf(each), { class: "al-future" }) : stack(),
      isNow && box(0, totalOf(each), { class: "al-outline" }),
      (position - Math.max(current, 0)) % everyOther === 0 &&
        label(middle(i), height - 4, name, "middle", isNow ? "al-strong" : null));
  }

  // The total starts again with each run, as its budget does.
  const paid = steps.flatMap((each, i) => (each.run === frame.run && first + i <= current
    ? [[middle(i), y(first + i === current ? frame.paid : each.paid, mostPaid)]] : []));
  const rule = (at, kind) => svg("line", { x1: left, x2: width - right, y1: at, y2: at, class: kind });
  const shown = step ? totalOf(step) : 0;
  const summary = `Bar chart. This step shows the model about ${shown} tokens. Paid for so far: ${frame.paid}.`;
  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary },
    rule(floor, "al-axis"),
    steps.map(bar),
    limit && [rule(y(limitFits ? limit : ceiling), "al-limit"),
      label(left, y(limitFits ? limit : ceiling) - 4, `context limit ${figure(limit)}${limitFits ? "" : " (far above)"}`, "start")],
    run.tokenBudget && [rule(y(run.tokenBudget, mostPaid), "al-budget"),
      label(width - right, y(run.tokenBudget, mostPaid) - 4, `token budget ${figure(run.tokenBudget)}`, "end")],
    svg("polyline", { class: "al-paid", points: paid.join(" ") }),
    paid.map(([cx, cy]) => svg("circle", { class: "al-dot", cx, cy, r: 2.5 })),
    step && label(left - 5, y(shown) + 4, short(shown), "end", "al-strong"),
    label(left - 5, height - 4, "step", "end"),
    frame.paid > 0 && label(width - right + 5, y(frame.paid, mostPaid) + 4, short(frame.paid), "start", "al-strong"));

  const used = Object.keys(data.style.kinds).filter((kind) => steps.some((each) => each.tokens[kind] > 0));
  return [chart, el("div", { class: "al-legend" },
    used.map((kind) => el("span", {}, el("i", { style: `background:${data.style.kinds[kind]}` }), kind)),
    el("span", {}, el("i", { class: "al-line" }), "total paid for (right scale)"))];
}
