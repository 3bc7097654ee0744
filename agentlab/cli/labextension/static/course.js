// What the course adds to JupyterLab, and to the site's JupyterLite. Without the course, it adds nothing.
import { offerCatchingUp, watchKernel } from "./catching_up.js";
import { showMap } from "./map.js";
import { element, goToCell } from "./page.js";
import { courseMap, lessonProgress } from "./progress.js";

const FIRST_LESSON = "00_start_here.ipynb";
const LESSON_NAME = /^\d\d_[a-z_]+\.ipynb$/;
const folderOf = (path) => path.split("/").slice(0, -1).join("/");
const lessonOf = (panel) => panel?.content?.model?.getMetadata?.("agentlab")?.lesson;

// If `askedFor` is a work folder, its next lesson is opened. The site has its own way to `save`.
export async function addCourse(app, askedFor = treePath(), save = (panel) => panel.context.save()) {
  const { contents } = app.serviceManager;
  const panels = () => [...app.shell.widgets("main")].filter((each) => each.sessionContext && each.context);
  const listed = async (path) => (await contents.get(path, { content: true }).catch(() => null))?.content ?? [];
  const holdsCourse = (path) => contents.get(`${path}/${FIRST_LESSON}`.replace(/^\//, ""), { content: false }).then(() => true, () => false);
  let folder;

  // An open notebook counts as it is on the screen, which may be ahead of its file.
  async function readMap() {
    const names = (await listed(folder)).filter(({ name }) => LESSON_NAME.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
    const files = await Promise.all(names.map(async ({ name, path, last_modified }) => {
      const model = panels().find(({ context }) => context.path === path && context.isReady)?.context.model;
      return { name, notebook: model?.toJSON() ?? (await listed(path)), saved: model?.dirty ? Date.now() : last_modified };
    }));
    const isCopy = ({ name, notebook }) => (notebook.metadata?.agentlab?.lesson ?? name) !== name;
    return courseMap(files.filter((file) => !isCopy(file)));
  }
  async function open(lesson) {
    const panel = await app.commands.execute("docmanager:open", { path: folder ? `${folder}/${lesson.name}` : lesson.name });
    await Promise.all([panel?.context.ready, panel?.revealed]);
    if (panel?.content.widgets && lesson.state === "begun") goToCell(panel.content, lesson.place);
  }
  async function openMap(map, finished) {
    if (document.getElementById("agentlab-map")) return;
    const chosen = await showMap(map, finished);
    if (chosen) await open(chosen);
  }

  async function markTheEnd(panel) {
    await save(panel);
    const map = await readMap();
    const isThis = ({ name }) => name === lessonOf(panel);
    const part = map.parts.find(({ lessons }) => lessons.some(isThis));
    if (part.isDone) return openMap(map, part);
    const message = `Lesson ${lessonOf(panel).slice(0, 2)}: every exercise is right. That is ${part.done} of ${part.lessons.length} lessons in ${part.label.toLowerCase()}.`;
    app.commands.execute("apputils:notify", { message, type: "success", options: { autoClose: 12000 } });
  }
  function watchChecks(panel) {
    const isDone = () => lessonProgress(panel.context.model.toJSON()).state === "done";
    let wasDone = isDone();
    panel.sessionContext.iopubMessage.connect((_, { content }) => {
      const isInPlace = panel.context.path === [folder, lessonOf(panel)].filter(Boolean).join("/");
      if (wasDone || content.metadata?.agentlab?.result !== "right" || !isInPlace || !LESSON_NAME.test(lessonOf(panel))) return;
      // The cell gets its output just after this.
      setTimeout(() => !wasDone && (wasDone = isDone()) && markTheEnd(panel), 500);
    });
  }

  const seen = new WeakSet();
  async function adopt(panel) {
    seen.add(panel);
    await panel.context.ready;
    if (!panel.content.model?.getMetadata) return;
    watchKernel(panel);
    if (!lessonOf(panel)) return;
    watchChecks(panel);
    const beside = folderOf(panel.context.path);
    if (folder === undefined && !lessonOf(panel).includes("/") && (await holdsCourse(beside))) folder = beside;
    if (folder !== undefined) addButton(panel, "Course map", async () => openMap(await readMap()));
  }
  const adoptNew = () => panels().filter((each) => !seen.has(each)).forEach(adopt);

  document.head.append(element("link", { rel: "stylesheet", href: new URL("course.css", import.meta.url) }));
  offerCatchingUp(app, lessonOf);
  app.shell.currentChanged?.connect(adoptNew);
  adoptNew();
  const isWorkFolder = askedFor !== null && !askedFor.endsWith(".ipynb") && (await holdsCourse(askedFor));
  if (isWorkFolder) folder = askedFor;
  const [map] = await Promise.all([isWorkFolder && readMap(), app.restored]);
  adoptNew();
  if (map?.next) await open(map.next);
  else if (map) openMap(map);
}

// A toolbar takes only Lumino's widgets, and we import none, so the class comes from the toolbar.
function addButton({ toolbar }, label, onclick) {
  let Widget = toolbar.constructor;
  while (Object.getPrototypeOf(Widget) !== Function.prototype) Widget = Object.getPrototypeOf(Widget);
  const node = element("div", {}, element("button", { className: "agentlab-map-button", onclick }, label));
  toolbar.insertBefore("cellType", "agentlab-map", new Widget({ node }));
}

// The file or folder in JupyterLab's address. Other pages, such as Notebook's list of files, have none.
function treePath() {
  const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  return config.appName === "JupyterLab" ? (config.treePath ?? "").replace(/\/$/, "") : null;
}
