// Brings the lessons in this browser up to date, with the Python that `agentlab init` uses.
// Python is asked only when a stored lesson is from another edition.

const fromSite = (path) => fetch(new URL(`../${path}`, import.meta.url), { cache: "no-cache" });
const siteJson = async (path) => (await fromSite(path)).json();
const FAILED = "Your lessons could not be updated, and nothing was lost. Reload the page to try again.";
const LEFT_ALONE = `agentlab-left-alone ${new URL("..", import.meta.url).pathname}`;

async function staleNotebooks(contents, editions) {
  const told = JSON.parse(localStorage.getItem(LEFT_ALONE) ?? "{}");
  const stale = [];
  for (const folder of ["", "solutions"]) {
    const served = (await siteJson(`api/contents/${folder && `${folder}/`}all.json`)).content;
    for (const { path, last_modified } of (await contents.get(folder, { content: true })).content) {
      const isOurs = served.some((each) => each.path === path && each.last_modified === last_modified);
      if (isOurs || !path.endsWith(".ipynb")) continue;
      const notebook = (await contents.get(path, { content: true }).catch(() => null))?.content;
      const mark = notebook?.metadata?.agentlab;
      const isLesson = mark || path in editions || notebook?.cells?.some?.(({ id }) => /^cell-\d+$/.test(id));
      const isCurrent = mark && mark.edition === editions[mark.lesson];
      if (isLesson && !isCurrent && told[path] !== excuse(notebook, editions)) stale.push(path);
    }
  }
  return stale;
}

// A notebook that was left alone is tried again when it, or the course, has another edition.
const excuse = (notebook, editions) => [notebook?.metadata?.agentlab?.edition, ...Object.values(editions)].join();

async function inPython(kernel, request) {
  // Displayed and not printed, since the site cuts a long print short.
  const code = `from IPython.display import publish_display_data
from agentlab.cli.updating.browser import update_stored
publish_display_data({"text/plain": update_stored(${JSON.stringify(JSON.stringify(request))})})`;
  const leavingNoNames = `exec(${JSON.stringify(code)}, {})`;
  const running = kernel.requestExecute({ code: leavingNoNames, store_history: false });
  let result;
  running.onIOPub = ({ content }) => (result ??= content.data?.["text/plain"]);
  const { content } = await running.done;
  if (content.status !== "ok") throw new Error(content.evalue);
  return JSON.parse(result);
}

async function store(contents, path, content) {
  const parts = path.split("/").slice(0, -1);
  for (const folder of parts.map((_, last) => parts.slice(0, last + 1).join("/"))) {
    if (await contents.get(folder, { content: false }).catch(() => null)) continue;
    const made = await contents.newUntitled({ path: folder.split("/").slice(0, -1).join("/"), type: "directory" });
    await contents.rename(made.path, folder);
  }
  await contents.save(path, { type: "notebook", format: "json", content });
}

async function update(app, saveAll, editions) {
  const { contents, kernels } = app.serviceManager;
  const read = async (path) => (await contents.get(path, { content: true }).catch(() => null))?.content;
  const paths = await staleNotebooks(contents, editions); // another tab may have done it by now
  const told = JSON.parse(localStorage.getItem(LEFT_ALONE) ?? "{}");
  const lines = [];
  // Each kernel takes time and much memory, so an open notebook's is used if there is one.
  const session = [...app.shell.widgets("main")].find((each) => each.sessionContext)?.sessionContext;
  await session?.ready;
  const borrowed = session?.session?.kernel;
  const kernel = borrowed ?? (await kernels.startNew({ name: "python" }));
  try {
    await inPython(kernel, { stored: {}, course: {}, today: "" }); // the slow start, before anything is read
    await saveAll();
    const course = {};
    const stored = {};
    for (const path of paths) stored[path] = await read(path);
    // Only Python can tell which lesson a renamed copy is. Solutions are large, and seldom needed.
    const isSolution = (path) => (stored[path]?.metadata?.agentlab?.lesson ?? path).startsWith("solutions/");
    const needed = Object.keys(editions).filter((path) => !path.startsWith("solutions/") || paths.some(isSolution));
    await Promise.all(needed.map(async (path) => (course[path] = await siteJson(`files/${path}`))));
    const today = new Date().toLocaleString("sv").replace(" ", "_").replaceAll(":", "-");
    const result = await inPython(kernel, { stored, course, today });
    for (const path of paths) {
      const change = result.changes[path];
      if (!change) {
        told[path] = excuse(stored[path], editions);
        continue;
      }
      if (change.old_copy) await store(contents, change.old_copy, stored[path]);
      await saveAll();
      const cells = (notebook) => JSON.stringify(notebook.cells);
      if (cells(await read(path)) !== cells(stored[path])) throw new Error(`${path} was edited meanwhile.`);
      await store(contents, path, change.notebook);
      for (const { context } of app.shell.widgets("main")) if (context?.path === path) await context.revert();
    }
    lines.push(...result.lines);
  } finally {
    if (!borrowed) await kernel.shutdown();
  }
  localStorage.setItem(LEFT_ALONE, JSON.stringify(told));
  return lines;
}

export async function updateLessons(app, saveAll) {
  const editions = await siteJson("course/editions.json");
  if (!(await staleNotebooks(app.serviceManager.contents, editions)).length) return;
  // The dialog keeps the learner from typing into a notebook that is about to be replaced. Esc closes it.
  const dialog = Object.assign(document.createElement("dialog"), { id: "agentlab-update" });
  const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
  dialog.append(paragraph("There is a new edition of the lessons. Moving your work into it…"));
  dialog.onkeydown = (event) => event.stopPropagation();
  // A notebook that opened behind the dialog could not take the focus.
  dialog.onclose = () => app.shell.activateById((app.shell.currentWidget ?? [...app.shell.widgets("main")][0])?.id);
  document.body.append(dialog);
  dialog.showModal();
  const lines = await navigator.locks.request("agentlab-update", () => update(app, saveAll, editions)).catch((error) => {
    console.error(error);
    return [FAILED];
  });
  if (!lines.length) return dialog.close();
  const button = Object.assign(document.createElement("button"), { textContent: "Continue", onclick: () => dialog.close() });
  dialog.replaceChildren(...lines.map(paragraph), button);
  if (!dialog.open) dialog.showModal();
  button.focus();
}
