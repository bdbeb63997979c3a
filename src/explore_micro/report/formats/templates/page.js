// What the page's other scripts share. Data only ever becomes text nodes.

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

/** Text in `backticks` becomes code. */
function sentence(text) {
  return text.split(/`([^`]+)`/).map((piece, place) => (place % 2 ? make("code", piece) : piece));
}

function showDialog(title, content, controls = [], jumps = []) {
  const place = dialog.querySelector("#content");
  const focused = dialog.querySelector(".bar :focus");
  dialog.querySelector("#dialog-title").textContent = title;
  dialog.querySelector("#controls").replaceChildren(...controls);
  dialog.querySelector("#jumps").replaceChildren(...jumps);
  dialog.classList.toggle("wide", jumps.length > 0);
  place.replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  (focused?.isConnected ? focused : place).focus();
  place.scrollTop = 0;
}

let replacing = false;

/** Opens another detail in this one's place, so that one Back still closes it. */
function openInstead(address) {
  replacing = true;
  location.replace(`#${address}`);
}

for (const command of document.querySelectorAll("pre.copy")) {
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(command);
    await navigator.clipboard?.writeText(command.textContent).then(() => (copy.textContent = "Copied"), () => {});
  });
  const row = make("div.command-row");
  command.replaceWith(row);
  row.append(command, copy);
}

