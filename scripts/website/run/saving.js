// There is no server here, so the page does what the course's server would do on saving.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const CHANGED = "This file also changed in another tab, so it is not being saved here. To keep both, choose File > Save As.";

// The same as `drop_live_widgets` in agentlab/views/output.py.
function dropLiveWidgets(notebook) {
  const newer = notebook.metadata?.agentlab_stills ?? {};
  delete notebook.metadata?.agentlab_stills;
  for (const { data, metadata } of notebook.cells.flatMap((cell) => cell.outputs ?? [])) {
    if (metadata?.agentlab && data?.["text/html"]) {
      Object.assign(data, newer[data[WIDGET]?.model_id]);
      delete data[WIDGET];
    }
  }
}

// Saves each changed document every second. Returns a function that does so at once.
export function keepSaving(app) {
  const { contents } = app.serviceManager;
  const save = contents.save.bind(contents);
  contents.save = (path, options) => {
    if (options?.type === "notebook" && options.content?.cells) {
      options = structuredClone(options);
      dropLiveWidgets(options.content);
    }
    return save(path, options);
  };

  const troubled = new WeakSet(); // the learner has been told, and once is enough
  async function keepInStep(context) {
    const stored = await contents.get(context.path, { content: false }).catch(() => null);
    const isNewer = new Date(stored?.last_modified) > new Date(context.contentsModel.last_modified);
    if (!context.model.dirty) {
      troubled.delete(context);
      if (isNewer) await context.revert(); // another tab has saved it, or a file was dragged in
    } else if (troubled.has(context)) {
      return;
    } else if (isNewer) {
      // Saving would open a dialog in the middle of typing, where a space presses Overwrite.
      troubled.add(context);
      app.commands.execute("apputils:notify", { message: CHANGED, type: "warning", options: { autoClose: false } });
    } else {
      await context.save();
    }
  }
  async function saveChanged() {
    for (const { context } of [...app.shell.widgets("main")]) {
      if (context?.isReady) await keepInStep(context).catch(() => troubled.add(context));
    }
  }
  let latest = Promise.resolve();
  const saveAll = () => (latest = latest.then(saveChanged));
  // A debugger saves through this: see agentlab/views/debugger/web/saving.js.
  const share = () => [...app.shell.widgets("main")].forEach(({ context }) => context && (context.agentlabSave = saveAll));
  app.shell.layoutModified.connect(share);
  share();
  const again = () => setTimeout(() => saveAll().then(again), 1000);
  again();
  addEventListener("focus", saveAll);
  document.addEventListener("visibilitychange", saveAll);
  // Or the last second's typing would be lost, or the browser would ask whether to leave.
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("#agentlab-bar a:not([target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    saveAll().then(() => location.assign(link.href));
  });
  return saveAll;
}
