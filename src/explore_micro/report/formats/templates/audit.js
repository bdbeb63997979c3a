// Draws an audit's entries. Each unfolds to its quotes, and is built only then.

const PAGE = 20;

/** The first of a long list, and a button for more. */
function paged(things, view) {
  const list = make("div.entries");
  const more = button("", () => {
    const first = list.children.length;
    extend();
    const added = list.children[first];
    (added.querySelector("summary") ?? added).focus();
  });
  function extend() {
    list.append(...things.slice(list.children.length, 3 * list.children.length || PAGE).map(view));
    const left = things.length - list.children.length;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    more.hidden = !left;
  }
  more.className = "more";
  extend();
  return make("div", list, more);
}

function quoteView(quote) {
  return make("div.quote", make("span.aside", quote.source), make("pre", quote.text));
}

function entryView(entry, unfolded = false) {
  const line = [
    make("span.label", entry.label, entry.note && make("span.aside", entry.note)),
    entry.value && make(entry.tone ? `span.tag.${entry.tone}` : "b", entry.value),
  ];
  if (entry.link) return Object.assign(make("a.entry.line", line), { href: `#${entry.link}` });
  if (!(entry.quotes.length || entry.votes.length || entry.entries.length)) {
    return Object.assign(make("div.entry.line", line), { tabIndex: -1 });
  }
  const details = make("details.entry", make("summary.line", line));
  const fill = () => {
    if (details.children.length > 1) return;
    details.append(make(
      "div.inside",
      paged(entry.quotes, quoteView),
      entry.votes.length && voteList(entry.votes),
      paged(entry.entries, (inner) => entryView(inner, !inner.entries.length)),
    ));
  };
  details.addEventListener("toggle", fill);
  details.open = unfolded;
  if (unfolded) fill();
  return details;
}

function sheetView(sheet, key) {
  const sections = sheet.sections.flatMap(([title, entries]) => [
    make("h3", title),
    entries.length
      ? paged(entries, (entry) => entryView(entry, Boolean(key) && entry.key === key))
      : make("p.aside", "There are none."),
  ]);
  return make("div.sheet", make("p.aside", sheet.note), sections);
}

async function openSheet(address) {
  const [number, key] = address.split("/");
  const sheet = await item(Number(number));
  if (!sheet?.sections) return;
  showDialog(sheet.title, sheetView(sheet, key));
  const asked = dialog.querySelector("details[open] > summary");
  asked?.focus();
  asked?.scrollIntoView({ block: "start" });
}

async function fillList(place) {
  const entries = await item(Number(place.dataset.list));
  const shown = make("div");
  const search = Object.assign(make("input"), { type: "search", placeholder: `Filter the ${place.dataset.title}` });
  search.setAttribute("aria-label", search.placeholder);
  search.oninput = () => {
    const words = search.value.trim().toLowerCase();
    // From a word's start, so that "supported" does not find "unsupported".
    const holds = (entry) => ` ${entry.value} ${entry.label} ${entry.note}`.toLowerCase()
      .replaceAll("/", " ").includes(` ${words.replaceAll("/", " ").trim()}`);
    const found = words ? entries.filter(holds) : entries;
    shown.replaceChildren(found.length ? paged(found, (entry) => entryView(entry)) : make("p.aside", "Nothing matches."));
  };
  search.oninput();
  place.append(make("div", entries.length > 10 && search, shown));
}

async function fillSheet(place) {
  const sheet = await item(Number(place.dataset.sheet));
  place.append(make("h2", sheet.title), sheetView(sheet, "faults"));
}

document.querySelectorAll("[data-list]").forEach(fillList);
document.querySelectorAll("[data-sheet]").forEach(fillSheet);
route(openSheet);
