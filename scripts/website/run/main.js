// What the course adds to JupyterLite's page.
import "./answering.js";
import { addDownload } from "./download.js";
import { addCourse } from "./lab/course.js";
import { tellOfLoading, tellOfRunButton } from "./notices.js";
import { keepSaving } from "./saving.js";
import { makeStopWork } from "./stopping.js";
import { updateLessons } from "./updating.js";

// The address as it was asked for, since JupyterLite changes it.
const isForOneFile = new URL(performance.getEntriesByType("navigation")[0].name).searchParams.has("path");
while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 20));
const app = window.jupyterapp;

const notebooks = () => [...app.shell.widgets("main")].filter((each) => each.sessionContext);
const seen = new WeakSet();
const saveAll = keepSaving(app);

function adopt() {
  for (const panel of notebooks().filter((each) => !seen.has(each))) {
    seen.add(panel);
    makeStopWork(app, panel);
    onEachKernel(panel, (kernel) => {
      nameResults(panel, kernel);
      tellOfLoading(kernel).then(tellOfRunButton);
    });
    // On a phone, the list of files would leave the lesson no room.
    if (innerWidth < 900) panel.sessionContext.ready.then(() => app.shell.collapseLeft());
  }
}

function onEachKernel({ sessionContext }, act) {
  const actOnIt = () => sessionContext.session?.kernel && act(sessionContext.session.kernel);
  sessionContext.kernelChanged.connect(actOnIt);
  actOnIt();
}

// A cell that a browser cannot run links to its result: see agentlab_browser/skipping.py.
function nameResults(panel, kernel) {
  const request = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (content, dispose, metadata) => {
    const lesson = panel.model?.getMetadata?.("agentlab")?.lesson?.match(/(\w+)\.ipynb$/)?.[1];
    if (!lesson || !/^cell-\d+$/.test(metadata?.cellId)) return request(content, dispose, metadata);
    const result = new URL(`../../read/${lesson}.html#${metadata.cellId}`, import.meta.url);
    return request(content, dispose, { ...metadata, agentlabResult: result.href });
  };
}

// A cell that is run in the page's first moments would be passed over in silence.
const execute = app.commands.execute.bind(app.commands);
app.commands.execute = (name, options) => {
  const session = app.shell.currentWidget?.sessionContext;
  if (!name.startsWith("notebook:run") || !session || session.isReady) return execute(name, options);
  return session.ready.then(() => execute(name, options));
};

// JupyterLite takes the lesson out of the address, and a reload would then open nothing.
function nameTheLesson() {
  const path = app.shell.currentWidget?.context?.path;
  const address = new URL(location);
  if (!path || address.searchParams.get("path") === path) return;
  address.searchParams.set("path", path);
  history.replaceState(history.state, "", address);
}

app.shell.layoutModified.connect(adopt);
app.shell.currentChanged.connect(adopt);
const opened = addCourse(app, isForOneFile ? null : "", saveAll);
await app.restored;
adopt();
addDownload(app, saveAll);
setInterval(nameTheLesson, 250);
await opened; // so that the update can use its kernel
await updateLessons(app, saveAll);
