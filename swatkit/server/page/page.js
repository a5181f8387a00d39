// The user's text only ever becomes text nodes and attributes, never markup.

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:[-'’][\p{L}\p{N}\p{M}]+)*/gu;
const REACH = 1000; // characters sent on each side of a target
const GLOSSED_AT_ONCE = 2000; // words
const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

const byId = (id) => document.getElementById(id);
const cards = new Map(JSON.parse(sessionStorage.getItem("cards") ?? "[]"));
let text = "";
let words = []; // each with its element, and its offsets in UTF-16 units
let anchor = 0;
let cursor = 0;
let chosen = null;
let asking = new AbortController();
let glossing = new AbortController();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// The API counts code points, where JavaScript counts UTF-16 units.
const codePoints = (string) => [...string].length;

async function call(path, body, signal) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
    signal,
  });
  byId("unlock").hidden = response.status !== 401;
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

function report(error) {
  if (error.name !== "AbortError") byId("problem").textContent = error.message;
}

function systems() {
  const ticked = [...byId("systems").querySelectorAll(":checked")].map((box) => box.value);
  return ticked.length ? ticked : [null];
}

// The text

function read() {
  text = byId("source").value;
  words = [];
  const content = document.createDocumentFragment();
  let copied = 0;
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const span = element("span", { className: "word", role: "button", tabIndex: -1 }, word);
    span.dataset.at = words.length;
    content.append(text.slice(copied, start), span);
    copied = start + word.length;
    words.push({ span, start, end: copied });
  }
  byId("text").replaceChildren(content, text.slice(copied));
  anchor = cursor = 0;
  chosen = null;
  asking.abort();
  byId("heading").textContent = "Choose a word";
  byId("columns").replaceChildren();
  if (words.length) words[0].span.tabIndex = 0;
  gloss().catch(report);
}

function edit(isEditing) {
  byId("editor").hidden = !isEditing;
  byId("reader").hidden = isEditing;
}

function moveTo(at, extending) {
  words[cursor].span.tabIndex = -1;
  cursor = Math.max(0, Math.min(words.length - 1, at));
  if (!extending) anchor = cursor;
  words[cursor].span.tabIndex = 0;
  words[cursor].span.focus();
  for (const span of byId("text").querySelectorAll(".chosen")) span.classList.remove("chosen");
  for (const { span } of selected()) span.classList.add("chosen");
}

const selected = () => words.slice(Math.min(anchor, cursor), Math.max(anchor, cursor) + 1);

function choose() {
  chosen = { start: selected()[0].start, end: selected().at(-1).end };
  lookUp();
}

function chooseSelection() {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const inside = words.filter(({ span }) => range.intersectsNode(span.firstChild));
  if (!inside.length) return;
  anchor = Number(inside[0].span.dataset.at);
  selection.removeAllRanges();
  moveTo(Number(inside.at(-1).span.dataset.at), true);
  choose();
}

async function gloss() {
  glossing.abort();
  const { signal } = (glossing = new AbortController());
  for (const { span } of words) delete span.dataset.gloss;
  if (!byId("glossing").checked) return;
  for (let first = 0; first < words.length; first += GLOSSED_AT_ONCE) {
    const some = words.slice(first, first + GLOSSED_AT_ONCE);
    const [from, to] = [some[0].start, words[first + GLOSSED_AT_ONCE]?.start];
    const asked = { text: text.slice(from, to), to: byId("language").value, top: 1, system: systems()[0] };
    const { results } = await call("v1/passage", asked, signal);
    const forms = new Map(results.map((result) => [result.start, result.substitutes?.[0]?.form]));
    let [offset, counted] = [0, from];
    for (const { span, start } of some) {
      [offset, counted] = [offset + codePoints(text.slice(counted, start)), start];
      if (forms.get(offset)) span.dataset.gloss = forms.get(offset);
    }
  }
}

// The substitutes

async function lookUp() {
  if (!chosen) return;
  asking.abort();
  const { signal } = (asking = new AbortController());
  const before = text.slice(Math.max(0, chosen.start - REACH), chosen.start);
  const target = text.slice(chosen.start, chosen.end);
  const after = text.slice(chosen.end, chosen.end + REACH);
  const query = {
    text: before + target + after,
    start: codePoints(before),
    end: codePoints(before + target),
    to: byId("language").value,
    explain: true,
  };
  const sentence = before.split(/[.!?]\s|\n/).at(-1) + target + after.match(/^[^.!?\n]*[.!?]?/)[0];
  const names = systems();
  try {
    const results = await Promise.all(names.map((system) => call("v1/substitute", { ...query, system }, signal)));
    const { lemma, pos } = results[0];
    const reading = [lemma !== target.toLowerCase() && lemma, PARTS_OF_SPEECH[pos]].filter(Boolean).join(", ");
    byId("heading").replaceChildren(target, " ", element("small", {}, reading));
    byId("problem").textContent = "";
    byId("columns").replaceChildren(...results.map((result, at) => column(names[at], result, query.to, sentence)));
    showCards();
  } catch (error) {
    if (error.name !== "AbortError") byId("columns").replaceChildren();
    report(error);
  }
}

function column(system, result, language, sentence) {
  const top = Math.max(0.5, result.substitutes[0]?.score ?? 0);
  const rows = result.substitutes.map((substitute) => {
    const { lemma, form, gender, score } = substitute;
    const card = { english: result.lemma, translation: lemma, gender: gender ?? "", language, sentence: sentence.trim() };
    const add = element("button", { type: "button", className: "add", ariaLabel: `Flash card for ${lemma}` }, "+");
    add.dataset.key = JSON.stringify(card);
    add.onclick = () => toggleCard(add.dataset.key, card);
    const filled = element("span");
    filled.style.width = `${(100 * score) / top}%`;
    const notes = [form !== lemma && lemma, gender && `${gender}.`].filter(Boolean).join(", ");
    return element("li", {},
      element("span", {}, element("span", { className: "form", lang: language }, form), " ", element("small", {}, notes)),
      element("span", { className: "bar" }, filled),
      element("span", { className: "score" }, score.toFixed(2)),
      add,
      evidence(substitute));
  });
  const failures = (result.failures ?? []).map(({ component, error }) =>
    element("p", { className: "failure" }, `${component} failed: ${error}`));
  return element("div", { className: "column" },
    element("h3", {}, system), result.note && element("p", {}, result.note), ...failures, element("ol", {}, ...rows));
}

function evidence({ english = [], proposed_by: sources = [], evidence: signals = {}, ngram }) {
  const strongest = Object.entries(signals).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, 6);
  return element("details", {},
    element("summary", {}, english.length ? `as in ${english.slice(0, 3).join(", ")}` : "evidence"),
    sources.length && element("p", {}, `Proposed by ${sources.join(", ")}`),
    ngram && element("p", {}, `Seen in “${ngram}”`),
    element("dl", {}, ...strongest.flatMap(([name, amount]) =>
      [element("dt", {}, name), element("dd", {}, (amount > 0 ? "+" : "") + amount)])));
}

// The flash cards

function toggleCard(key, card) {
  if (!cards.delete(key)) cards.set(key, card);
  sessionStorage.setItem("cards", JSON.stringify([...cards]));
  showCards();
}

function showCards() {
  for (const add of document.querySelectorAll(".add")) add.ariaPressed = cards.has(add.dataset.key);
  byId("count").textContent = cards.size || "add a word with +";
  byId("export").disabled = !cards.size;
  byId("cards").replaceChildren(...[...cards].map(([key, { english, translation }]) => {
    const remove = element("button", { type: "button", ariaLabel: `Remove ${translation}` }, "×");
    remove.onclick = () => {
      toggleCard(key);
      byId("export").focus();
    };
    return element("li", {}, element("span", {}, `${english} → `, element("b", {}, translation)), remove);
  }));
}

function exportCards() {
  // A spreadsheet would run a cell that starts like a formula, and needs the BOM to read UTF-8.
  const cell = (value) => `"${value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const all = [...cards.values()];
  const lines = [Object.keys(all[0]), ...all.map(Object.values)].map((row) => `${row.map(cell)}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: "flash-cards.csv" }).click();
  URL.revokeObjectURL(href);
}

// Wiring

async function start() {
  const offer = await call("v1/systems");
  const names = new Intl.DisplayNames(["en"], { type: "language" });
  byId("problem").textContent = "";
  byId("language").replaceChildren(...offer.languages.map((code) => new Option(names.of(code), code, false, code === offer.to)));
  byId("systems").append(...offer.systems.map((value, at) =>
    element("label", {}, element("input", { type: "checkbox", value, checked: at === 0 }), ` ${value}`)));
}

// Browsers start no selection on a button, so a drag across words is followed here.
let isDragging = false;
byId("text").onmousedown = (event) => {
  if (event.button || !event.target.dataset.at) return;
  event.preventDefault();
  getSelection().removeAllRanges();
  isDragging = true;
  moveTo(Number(event.target.dataset.at), event.shiftKey);
};
byId("text").onmouseover = ({ target }) => {
  if (isDragging && target.dataset.at) moveTo(Number(target.dataset.at), true);
};
document.onmouseup = () => {
  if (isDragging) choose();
  else chooseSelection();
  isDragging = false;
};
// A screen reader clicks without a mouse.
byId("text").onclick = ({ target, detail }) => {
  if (detail || !target.dataset.at) return;
  moveTo(Number(target.dataset.at), false);
  choose();
};
byId("text").ontouchend = chooseSelection;
byId("text").onkeydown = (event) => {
  const to = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: words.length }[event.key];
  const isChoice = event.key === "Enter" || event.key === " ";
  if (to === undefined && !isChoice) return;
  event.preventDefault();
  moveTo(to ?? cursor, isChoice || event.shiftKey);
  if (isChoice) choose();
};
byId("edit").onclick = () => {
  edit(true);
  byId("source").select();
  byId("source").focus();
};
byId("editor").onsubmit = (event) => {
  event.preventDefault();
  edit(false);
  read();
  (words[0]?.span ?? byId("edit")).focus();
};
byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value);
  start().catch(report);
};
byId("language").onchange = byId("systems").onchange = () => {
  lookUp();
  gloss().catch(report);
};
byId("glossing").onchange = () => gloss().catch(report);
byId("export").onclick = exportCards;

read();
showCards();
start().catch(report);
