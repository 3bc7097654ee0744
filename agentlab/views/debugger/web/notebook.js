// What the widget needs from JupyterLab itself. In another editor, these may do nothing.

// Calls `gone` when the kernel restarts, dies or is shut down. Returns how to stop watching.
export function watchKernel(model, gone) {
  const kernel = model.widget_manager?.kernel;
  model.on("comm_live_update", gone);
  kernel?.disposed?.connect(gone);
  return () => kernel?.disposed?.disconnect(gone);
}

// A busy kernel reads no message from a widget, so Stop does what Jupyter's own stop button does.
export function interrupter(model) {
  const manager = model.widget_manager;
  return manager?.kernel?.interrupt ? () => manager.kernel.interrupt() : null;
}
