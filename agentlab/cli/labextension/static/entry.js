// What JupyterLab loads. A bundler usually writes this; here it only imports our modules.
{
  const course = new URL("course.js", document.currentScript.src).href;
  const plugin = {
    id: "agentlab:course",
    autoStart: true,
    activate(app) {
      import(course).then(({ addCourse }) => addCourse(app));
    },
  };
  (window._JUPYTERLAB ??= {}).agentlab = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
