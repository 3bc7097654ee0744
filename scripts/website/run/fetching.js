// One request to a model's server, made for a kernel. See agentlab_browser/transport.py.

const TICK = 100; // milliseconds after which a kernel is told that there is no news
const PRIVATE = { credentials: "omit", cache: "no-store" };

export class Exchange {
  #news = [];
  #wake = () => {};
  #stop = new AbortController();

  constructor(request) {
    this.#run(request).catch(() => this.#tell({ failure: { broke_off: true } }));
  }

  async news() {
    if (!this.#news.length) await new Promise((resolve) => setTimeout((this.#wake = resolve), TICK));
    return this.#news.splice(0);
  }

  hangUp() {
    this.#stop.abort();
  }

  #tell(item) {
    this.#news.push(item);
    this.#wake();
  }

  async #run({ url, method, headers, body, permission }) {
    const options = { ...PRIVATE, signal: this.#stop.signal };
    // This has no key and needs no CORS header, so it shows whether one is there at all.
    const knock = () => fetch(url.split("?")[0], { ...options, method: "HEAD", mode: "no-cors" }).then(() => true, () => false);
    // A GET passes through JupyterLite's service worker, where Chrome cannot ask for permission.
    if (method === "GET" && (await stateOf(permission)) === "prompt") await knock();
    // A redirect could carry a key to another server.
    const response = await fetch(url, { ...options, method, headers, body, redirect: "manual" }).catch(() => null);
    if (!response) {
      // A browser hides the reason for a failed request from the page, so gather what it does tell.
      const facts = { is_there: await knock(), permission: await stateOf(permission), is_online: navigator.onLine };
      return this.#tell({ failure: facts });
    }
    if (response.type === "opaqueredirect") return this.#tell({ failure: { redirected: true } });
    this.#tell({ status: response.status, headers: [...response.headers] });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let piece; (piece = await reader?.read()) && !piece.done; ) this.#tell({ text: piece.value });
    this.#tell({ end: true });
  }
}

// "granted", "denied" or "prompt", or "" if none is needed. Chrome had one name for both until version 145.
async function stateOf(permission) {
  for (const name of permission ? [permission, "local-network-access"] : []) {
    const status = await navigator.permissions.query({ name }).catch(() => null);
    if (status) return status.state;
  }
  return "";
}
