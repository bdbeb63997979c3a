// Opens a cell's episodes as timelines, and lets the arrow keys move through the grid.

const LINES_SHOWN = 12;
const CHARACTERS_SHOWN = 1200;

function output(text, style, room = 1) {
  const head = (times) => text.trimEnd().split("\n", times * LINES_SHOWN).join("\n").slice(0, times * CHARACTERS_SHOWN);
  // A button that hides two more lines is not worth its click.
  const start = head(1.5 * room) === text.trimEnd() ? text.trimEnd() : head(room);
  if (!start) return null;
  const shown = make(`pre.${style}`, start);
  if (start === text.trimEnd()) return shown;
  const more = button(`Show all ${text.length.toLocaleString("en")} characters`, () => {
    shown.textContent = text;
    shown.tabIndex = -1;
    shown.focus({ preventScroll: true });
    more.remove();
  });
  more.className = "more";
  return make("div", shown, more);
}

function stepView(step, sealed) {
  const kinds = step.marks.map(([kind]) => `.has-${kind}`).join("");
  const tags = step.marks.map(([kind, words]) => make(`span.tag.${kind}`, words));
  return make(
    `li.step${kinds}`,
    make("span.number", String(step.number)),
    sealed ? make("p.aside", "sealed") : make("pre.command", step.command),
    output(step.stdout, "stdout"),
    output(step.stderr, "stderr"),
    step.exit_code && make("p.aside", `exit code ${step.exit_code}`),
    tags.length && make("p.marks", tags),
  );
}

function legView(leg, sealed) {
  const steps = leg.steps.length ? make("ol.timeline", leg.steps.map((step) => stepView(step, sealed))) : null;
  if (sealed) return make("div", steps);
  const prompt = make("details", make("summary", "The whole prompt"), make("pre", leg.prompt));
  // The answer stands at a reply's end, so only a very long one is folded.
  const reply = [make("h4", "Reply"), output(leg.reply, "reply", 5) ?? make("p.aside", "There was none.")];
  if (leg.label) {
    const count = leg.steps.length;
    const actions = count && make("span.aside", ` ${count} action${count === 1 ? "" : "s"}`);
    return make("details.leg", make("summary", leg.label, actions), prompt, steps, reply);
  }
  return make("div", make("h4", "Task"), output(leg.task, "task"), prompt, steps && make("h4", "Actions"), steps, reply);
}

function axisView(name, part, meaning) {
  const tone = part.point === null ? "open" : part.point === 1 ? "good" : part.point === 0 ? "bad" : "mixed";
  const point = part.point === null ? "?" : String(Math.round(part.point * 100) / 100);
  return make("li", make(`span.tag.${tone}`, point), make("div", make("b", name.replaceAll("_", " ")), make("span.aside", meaning), make("br"), sentence(part.reason)));
}

function episodeView({ letter, name, style }, episode, several) {
  const heading = make("h3", several && make(`span.badge.${style}`, letter), ` ${name} `, episode && make("span.points", episode.points));
  if (!episode) return make("article", heading, make("p.aside", "This arm did not play this variant."));
  const measures = Object.entries(episode.measures).flatMap(([key, value]) => [
    make("dt", key.replaceAll("_", " ")),
    make("dd", value),
  ]);
  const score = make(
    "div",
    heading,
    make("p.aside", episode.facts),
    make("ul.axes", Object.entries(episode.axes).map(([name, part]) => axisView(name, part, episode.meanings[name]))),
    episode.remarks.map(([tone, words]) => make(`p.remark.${tone}`, words)),
  );
  const story = make(
    "div",
    episode.legs.map((leg) => legView(leg, episode.sealed)),
    make("p.marks", episode.lost_at_the_end.map((words) => make("span.tag.lost", words))),
    episode.votes.length && [make("h4", "The judge's votes"), voteList(episode.votes)],
    measures.length && [make("h4", "Measures"), make("dl.facts", measures)],
  );
  return make("article", score, story);
}

const chooser = make("select");
chooser.setAttribute("aria-label", "Variant");
chooser.onchange = () => openInstead(chooser.value);

function move(by) {
  const option = chooser.options[chooser.selectedIndex + by];
  if (option) openInstead(option.value);
}

const previous = button("←", () => move(-1));
const next = button("→", () => move(1));
previous.setAttribute("aria-label", "Previous variant");
next.setAttribute("aria-label", "Next variant");
dialog.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && chooser.isConnected && event.target !== chooser && !event.altKey && !event.metaKey) move(by);
});

function scriptView(script) {
  const steps = script.actions.map((command, place) => (
    make("li.step", make("span.number", String(place + 1)), make("pre.command", command))
  ));
  return make(
    "article.script",
    make("div", make("h3", "A careful script"), make("p.aside", "This is one way to earn every point. Others do too.")),
    make("div", make("h4", "Actions"), make("ol.timeline", steps), make("h4", "Reply"), make("pre.reply", script.reply)),
  );
}

function openVariant(variant, address, index) {
  const options = Object.entries(index).filter(([, [, group]]) => group === index[address][1]);
  chooser.replaceChildren(...options.map(([number, [, , label]]) => new Option(label, number)));
  chooser.value = address;
  previous.ariaDisabled = chooser.selectedIndex === 0;
  next.ariaDisabled = chooser.selectedIndex === chooser.length - 1;
  const views = variant.episodes.map((episode, place) => episodeView(variant.arms[place], episode, variant.arms.length > 1));
  const names = variant.arms.map((arm) => arm.name);
  if (variant.careful) {
    views.push(scriptView(variant.careful));
    names.push("careful script");
  }
  const jumps = views.map((view, place) => button(names[place], () => view.scrollIntoView()));
  showDialog(variant.title, make("div.episodes", views), [previous, chooser, next], views.length > 1 ? jumps : []);
}

/** A grid is one stop for Tab, however many cases it has. */
function steer(grid) {
  const rows = [...grid.tBodies[0].rows].map((row) => [...row.querySelectorAll("a")]);
  let current = rows[0][0];
  for (const cell of rows.flat()) cell.tabIndex = cell === current ? 0 : -1;
  grid.addEventListener("focusin", ({ target }) => {
    current.tabIndex = -1;
    current = target;
    current.tabIndex = 0;
  });
  grid.addEventListener("keydown", (event) => {
    const by = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    const place = rows.findIndex((row) => row.includes(current));
    const row = rows[place + by[0]] ?? [];
    row[Math.min(rows[place].indexOf(current) + by[1], row.length - 1)]?.focus();
  });
}

document.querySelectorAll("table.grid").forEach(steer);

