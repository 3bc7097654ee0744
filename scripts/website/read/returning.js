// Marks the front page with how far this browser's notebooks have come.
import { courseMap, nextInWords, partInWords, stateInWords } from "./progress.js";

const STORAGE = `JupyterLite Storage - ${new URL("../run/", import.meta.url).pathname}`;
const resultOf = (request) => new Promise((resolve) => {
  request.onsuccess = request.onerror = () => resolve(request.error ? undefined : request.result);
});

// JupyterLite's own storage is only read, and never made.
async function savedLessons(names) {
  if (!(await indexedDB.databases()).some(({ name }) => name === STORAGE)) return [];
  const storage = await resultOf(indexedDB.open(STORAGE));
  const files = storage?.objectStoreNames.contains("files") && storage.transaction("files").objectStore("files");
  const saved = files ? await Promise.all(names.map((name) => resultOf(files.get(name)))) : [];
  storage?.close();
  return saved.map((file, n) => ({ name: names[n], notebook: file?.content, saved: file?.last_modified }));
}

export async function showProgress() {
  const rows = new Map([...document.querySelectorAll("li[data-lesson]")].map((row) => [row.dataset.lesson, row]));
  const map = courseMap(await savedLessons([...rows.keys()].filter((name) => /^\d/.test(name))));
  if (!map.isBegun) return;
  const strip = document.querySelector(".strip");
  strip.replaceChildren();
  for (const part of map.parts) {
    const section = rows.get(part.lessons[0].name).closest(".part");
    section.classList.toggle("done", part.isDone);
    section.querySelector(".so-far").textContent = partInWords(part);
    const marks = strip.appendChild(document.createElement("span"));
    for (const lesson of part.lessons) {
      const className = `${lesson.state}${lesson === map.next ? " next" : ""}`;
      Object.assign(rows.get(lesson.name), { className }).querySelector(".state").textContent =
        stateInWords(lesson) || (lesson === map.next ? "Next" : "");
      marks.append(Object.assign(document.createElement("i"), { className }));
    }
  }
  const done = map.lessons.filter(({ state }) => state === "done").length;
  const finished = map.parts.findLast(({ isDone }) => isDone);
  document.querySelector(".back .so-far").textContent = [
    `${done} of ${map.lessons.length} lessons done.`,
    finished && `You have finished ${map.next ? finished.label.toLowerCase() : "the course"}. ${partInWords(finished)}`,
  ].filter(Boolean).join(" ");
  const title = map.next && rows.get(map.next.name).querySelector("b").textContent;
  document.querySelector(".back .main").textContent = map.next ? `${nextInWords(map.next)}: ${title}` : "Open the course";
  [document.querySelector(".hero > .ways").hidden, document.querySelector(".back").hidden] = [true, false];
}
