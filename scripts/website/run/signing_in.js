// OpenRouter's sign-in (OAuth with PKCE). It takes place in another tab, so this one keeps its kernels.
// That tab ends at signed_in.html with a code, which is of no use without the verifier kept here.

const HOST = "https://openrouter.ai";
const REFUSED = "OpenRouter did not accept that sign-in. It may have taken over ten minutes. Sign in again.";
const UNREACHED = "Could not reach openrouter.ai to finish signing in. Check your connection, and sign in again.";
const DECLINED = "OpenRouter gave no key, since the sign-in was not approved. Sign in again, or paste a key.";
const REPLACED = "A newer sign-in has begun, so this one has ended.";

const base64url = (bytes) => btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

// Returns a key. `onOpen` is given the sign-in page's address, in case the browser blocks the new tab.
export async function signIn(onOpen) {
  if (!isSecureContext) throw new Error("Signing in needs this site's address to begin with https://.");
  const verifier = base64url(crypto.getRandomValues(new Uint8Array(32)));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const address = `${HOST}/auth?${new URLSearchParams({
    callback_url: new URL("signed_in.html", import.meta.url),
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: "S256",
  })}`;
  const channel = new BroadcastChannel("agentlab-sign-in");
  channel.postMessage({ begun: true }); // or an older sign-in would spend the code on the wrong verifier
  open(address, "_blank", "noopener"); // with an opener, that tab would get a copy of this one's keys
  onOpen(address);
  const { code, begun } = await new Promise((resolve) => (channel.onmessage = ({ data }) => data.heard || resolve(data)));
  if (!begun) channel.postMessage({ heard: true });
  channel.close();
  if (!code) throw new Error(begun ? REPLACED : DECLINED);
  const response = await fetch(`${HOST}/api/v1/auth/keys`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ code, code_verifier: verifier, code_challenge_method: "S256" }),
    credentials: "omit",
    signal: AbortSignal.timeout(30_000),
  }).catch(() => null);
  const key = (await response?.json().catch(() => null))?.key;
  if (typeof key !== "string" || !key) throw new Error(response ? REFUSED : UNREACHED);
  return key;
}
