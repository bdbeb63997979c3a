// The address says what is open, so a link to it can be shared and Back closes it.

const main = document.querySelector("main");
const missing = document.querySelector("#missing");
let opener;
let depth = 0;

/** Counts the entries of the history that lie above the closed page, each of which remembers its place. */
function noteDepth(opened) {
  if (!opened) depth = 0;
  else if (replacing) replacing = false;
  else depth = history.state?.depth ?? depth + 1;
  history.replaceState({ depth }, "");
}

async function follow(arriving) {
  const asked = location.hash.slice(1);
  if (arriving) depth = history.state?.depth ?? 0;
  else noteDepth(asked);
  missing.hidden = true;
  if (!asked) return dialog.close();
  const [address, key] = asked.split("/");
  const index = main.dataset.index ? await item(Number(main.dataset.index)) : {};
  const detail = Object.hasOwn(index, address) && (await item(index[address][0]));
  if (location.hash !== `#${asked}`) return;
  if (!detail) {
    missing.textContent = `This report has nothing at #${asked}. The link may be from another report.`;
    missing.hidden = false;
    dialog.close();
    return missing.scrollIntoView();
  }
  if (detail.sections) openSheet(detail, key);
  else openVariant(detail, address, index);
}

addEventListener("hashchange", (event) => {
  // A quick click can change the address again before this event comes.
  if (!new URL(event.newURL).hash) depth = 0;
  if (new URL(event.newURL).hash === location.hash) follow(false);
});
main.addEventListener("click", (event) => (opener = event.target.closest("a")));
dialog.addEventListener("close", () => {
  if (dialog.open || !missing.hidden) return;
  const refocus = () => setTimeout(() => opener?.focus());
  if (location.hash && depth) {
    // Going back leaves no entry behind on which Back would do nothing.
    addEventListener("hashchange", refocus, { once: true });
    history.go(-depth);
  } else {
    history.replaceState(null, "", location.href.split("#")[0]);
    refocus();
  }
});
dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
dialog.querySelector("#close").onclick = () => dialog.close();
follow(true);
