// What the form adds on the course's web site, whose page sets `agentlabSite`.

const SITE_KEY_HINT = "A key is kept only for this browser tab: never in a notebook, or in Download my work.";

// `say` shows an outcome. `useKey` is given the key that OpenRouter made.
function signInOffer(say, useKey) {
  let attempts = 0;
  async function signIn() {
    const attempt = ++attempts;
    const onOpen = (href) => say({
      kind: "warn",
      text: ["Finish signing in on OpenRouter's page. If no new tab has opened, ",
        el("a", { href, target: "_blank", rel: "noopener" }, "open it here"), "."],
    });
    try {
      await useKey(await window.agentlabSite.signIn(onOpen));
    } catch (error) {
      if (attempt === attempts) say({ kind: "bad", text: error.message });
    }
  }
  return el("div", { class: "al-sign-in" },
    button("Sign in with OpenRouter", signIn, { class: "al-main" }),
    el("span", {}, "This opens a new tab, where you can make a free account. There is no key to copy."));
}
