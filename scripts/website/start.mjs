// Starts Pyodide from a compressed copy of its largest file, since a plain host compresses nothing.

// Pyodide may only log a failed download, and JupyterLite then waits for ever. run/notices.js says so.
function fail(error) {
  new BroadcastChannel("agentlab-python-failed").postMessage(String(error));
  throw error;
}

export async function loadPyodide(options) {
  const plainFetch = globalThis.fetch;
  async function wholeFile(address, ...rest) {
    const response = await plainFetch(address, ...rest);
    if (!response.ok) throw new Error(`${address} gave ${response.status}`);
    return response;
  }
  async function unpacked(address) {
    // Not named .gz: some hosts would have the browser unpack that first.
    const { body } = await wholeFile(`${address}.packed`);
    const stream = new TransformStream();
    body.pipeThrough(new DecompressionStream("gzip")).pipeTo(stream.writable).catch(fail);
    return new Response(stream.readable, { headers: { "Content-Type": "application/wasm" } });
  }
  globalThis.fetch = (address, ...rest) =>
    (String(address).endsWith("/pyodide.asm.wasm") ? unpacked : wholeFile)(address, ...rest).catch(fail);
  try {
    const pyodide = await import("./pyodide.mjs");
    return await pyodide.loadPyodide(options);
  } catch (error) {
    fail(error);
  } finally {
    globalThis.fetch = plainFetch;
  }
}
