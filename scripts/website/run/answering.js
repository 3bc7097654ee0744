// The page's half of agentlab_browser/page.py, which explains it.

const SETTINGS = `agentlab-settings ${new URL("..", import.meta.url).pathname}`;
const kernels = new Map(); // from a worker's name to the requests that it has open

// Every tab of the site hears every question. A worker's name tells which tab it belongs to.
window.Worker = class extends Worker {
  #name;
  constructor(address, options) {
    const name = `agentlab-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
    super(address, { ...options, name });
    kernels.set((this.#name = name), new Map());
  }
  terminate() {
    kernels.get(this.#name)?.forEach((exchange) => exchange.hangUp());
    kernels.delete(this.#name);
    super.terminate();
  }
};

const ANSWERS = {
  hello: () => true,
  // sessionStorage is the one store that lasts through a reload, and ends with the tab.
  settings: () => JSON.parse(sessionStorage.getItem(SETTINGS) ?? "{}"),
  keep: ({ settings }) => sessionStorage.setItem(SETTINGS, JSON.stringify(settings)),
  async send({ ticket, request }, open) {
    const { Exchange } = await import("./fetching.js");
    open.set(ticket, new Exchange(request));
  },
  news: ({ ticket }, open) => open.get(ticket).news(),
  hang_up({ ticket }, open) {
    open.get(ticket)?.hangUp();
    open.delete(ticket);
  },
};

const channel = new BroadcastChannel("/sw-api.v1");
channel.onmessage = async ({ data: { browsingContextId, requestId, question, details } }) => {
  if (!kernels.has(browsingContextId)) return;
  let response;
  try {
    response = { answer: (await ANSWERS[question](details, kernels.get(browsingContextId))) ?? null };
  } catch (error) {
    response = { error: error.name }; // its message could quote a key
  }
  channel.postMessage({ browsingContextId, requestId, response });
};

// For the form: see agentlab/course/connecting/form.js.
window.agentlabSite = {
  signIn: async (onOpen) => (await import("./signing_in.js")).signIn(onOpen),
  forgetKeys: () => sessionStorage.removeItem(SETTINGS),
};
