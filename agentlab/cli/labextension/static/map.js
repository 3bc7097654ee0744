// The map of the course, as a dialog.
import { element, openDialog } from "./page.js";
import { nextInWords, partInWords, stateInWords } from "./progress.js";

function partOf(part, next, choose) {
  const row = (lesson) => element("li", {}, element(
    "button", { className: `agentlab-${lesson.state}`, ariaCurrent: lesson === next ? "step" : null, onclick: () => choose(lesson) },
    element("i", { ariaHidden: "true" }, lesson.number),
    element("span", {}, lesson.title ?? lesson.name, element("small", {}, stateInWords(lesson) || (lesson === next && "Next")))));
  return element("section", { className: part.isDone ? "agentlab-finished" : "" },
    element("h3", {}, `${part.label}: ${part.name}`),
    element("p", {}, partInWords(part)),
    element("ul", {}, ...part.lessons.map(row)));
}

// Resolves to the lesson that was chosen, if any was. `finished` is a part that was done just now.
export async function showMap(map, finished) {
  const dialog = openDialog("agentlab-map", "Course map");
  const done = map.lessons.filter(({ state }) => state === "done").length;
  const heading = finished
    ? element("header", { className: "agentlab-milestone" },
      element("h2", {}, `You have finished ${map.next ? finished.label.toLowerCase() : "the course"}`),
      element("p", {}, `${partInWords(finished)} That took ${finished.done} lessons and ${finished.right} exercises.`))
    : element("header", {}, element("h2", {}, "Course map"),
      element("p", {}, `${done} of ${map.lessons.length} lessons done. A lesson is done when its checks are right. "Going deeper" is optional.`));
  const chosen = await new Promise((choose) => {
    const parts = element("div", { className: "agentlab-parts" }, ...map.parts.map((part) => partOf(part, map.next, choose)));
    const onward = map.next ? [nextInWords(map.next)] : [];
    // A lesson goes on after its last exercise, so the first button leads back to it.
    const labels = finished ? ["Back to the lesson", ...onward] : [...onward, "Close"];
    dialog.ask([heading, parts], labels).then((label) => choose(onward.includes(label) ? map.next : null));
  });
  dialog.close();
  return chosen;
}
