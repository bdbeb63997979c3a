// What every page's script starts with. Data only ever becomes text nodes.

const dialog = document.querySelector("dialog");
const packs = [...document.querySelectorAll("script[data-first]")];
const unpacked = new Map();

/** `make("p.aside", "text", node)`. Children that are empty or false are left out. */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function button(label, act) {
  return Object.assign(make("button", label), { type: "button", onclick: act });
}

function unpack(pack) {
  const bytes = Uint8Array.from(atob(pack.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function item(number) {
  const pack = packs.findLast((each) => Number(each.dataset.first) <= number);
  if (!pack) return undefined;
  if (!unpacked.has(pack)) unpacked.set(pack, unpack(pack));
  return (await unpacked.get(pack))[number - pack.dataset.first];
}

function voteList(votes) {
  const words = new Map([[true, ["good", "yes"]], [false, ["bad", "no"]], [null, ["open", "unusable"]]]);
  return make("ul.votes", votes.map((vote) => {
    const [tone, word] = words.get(vote.yes);
    const said = make("div", vote.quote && make("q", vote.quote), vote.note && make("p.aside", vote.note));
    return make("li", make(`span.tag.${tone}`, word), said);
  }));
}

function showDialog(title, content) {
  const place = dialog.querySelector("#content");
  const keepsFocus = dialog.querySelector(".bar :focus");
  dialog.querySelector("#dialog-title").textContent = title;
  place.replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  if (!keepsFocus) place.focus();
  place.scrollTop = 0;
}

/** The address says what is open, so a link to it can be shared and Back closes it. */
function route(open) {
  let opener;
  const follow = () => (/^#\d/.test(location.hash) ? open(location.hash.slice(1)) : dialog.close());
  addEventListener("hashchange", follow);
  document.querySelector("main").addEventListener("click", (event) => (opener = event.target.closest("a")));
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    history.replaceState(null, "", location.href.split("#")[0]);
    opener?.focus();
  });
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  dialog.querySelector("#close").onclick = () => dialog.close();
  follow();
}

