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

function openSheet(sheet, key) {
  showDialog(sheet.title, sheetView(sheet, key));
  const asked = dialog.querySelector("details[open] > summary");
  asked?.focus();
  asked?.scrollIntoView({ block: "start" });
}

function wordsOf(entry) {
  const quotes = entry.quotes.map((quote) => `${quote.source} ${quote.text}`);
  return [entry.value, entry.label, entry.note, ...quotes, ...entry.entries.map(wordsOf)].join(" ").toLowerCase();
}

async function fillList(place) {
  const entries = await item(Number(place.dataset.list));
  const shown = make("div");
  const search = Object.assign(make("input"), { type: "search", placeholder: `Filter the ${place.dataset.title}` });
  search.setAttribute("aria-label", search.placeholder);
  search.oninput = () => {
    const words = search.value.trim().toLowerCase();
    // A whole verdict finds only itself, so that "supported" does not find "unsupported".
    const named = entries.filter((entry) => entry.value.toLowerCase() === words);
    const holds = (entry) => words.split(/\s+/).every((word) => (entry.words ??= wordsOf(entry)).includes(word));
    const found = !words ? entries : named.length ? named : entries.filter(holds);
    shown.replaceChildren(found.length ? paged(found, (entry) => entryView(entry)) : make("p.aside", "Nothing matches."));
  };
  search.oninput();
  place.append(make("div", entries.length > 5 && search, shown));
}

document.querySelectorAll("[data-list]").forEach(fillList);

