// Draws the history page from the facts that page.py embeds. Users' text only ever becomes text nodes.
"use strict";

const SCREENFUL = 50, MARKS = 15, POINTS = 60;
const $ = query => document.querySelector(query);
const facts = JSON.parse($("#facts").textContent), codes = Object.keys(facts.competences);
const count = number => number.toLocaleString("en");
const percent = share => share === null ? "" : `${Math.round(100 * share)}%`;
const TONES = { "Passed": "good", "met": "good", "Not passed": "bad", "not met": "bad" };

const unpack = ([id, at, title, role, result, score, verdicts, signer, before, hash, seed, version, duration, errors, amendments, objectives]) =>
  ({ id, at, title, role, result, score, verdicts, signer, before, hash, seed, version, duration, errors, amendments, objectives });
facts.people.forEach((person, number) => Object.assign(person, { number, attempts: person.attempts.map(unpack) }));

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => filled(document.createElementNS($("svg").namespaceURI, tag), attributes, children);
const cell = (style, ...children) => html("td", { class: style }, ...children);
const row = (...cells) => html("tr", {}, ...cells.map(each => each.tagName === "TD" || each.tagName === "TH" ? each : cell("", each)));
const toned = words => html("span", { class: TONES[words] ?? "" }, words);

function figures(section, pairs) {
  const figure = ([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value));
  $(`${section} .figures`).replaceChildren(...pairs.map(figure));
}

// Fills a table with its first rows, and offers the rest.
function list(table, items, draw, afterwards = () => {}, shown = SCREENFUL) {
  const body = html("tbody", {});
  for (const item of items.slice(0, shown)) body.append(draw(item));
  $(`${table} tbody`).replaceWith(body);
  const more = (words, most) => Object.assign(html("button", {}, words), { onclick: () => list(table, items, draw, afterwards, most) });
  const rest = [`The first ${count(shown)} of ${count(items.length)}. `, more("Show more", 4 * shown), " ", more("Show all", Infinity)];
  $(`${table}-more`).replaceChildren(...items.length > shown ? rest : items.length ? [] : ["None."]);
  afterwards(items.slice(0, shown));
}

const observed = (attempt, code) => ["met", "not met"].includes(attempt.verdicts[code]);
const observations = (person, code) => person.attempts.filter(attempt => observed(attempt, code));

function share(attempts, code) {
  const met = attempts.filter(attempt => attempt.verdicts[code] === "met").length;
  if (!attempts.length) return cell("share", "–");
  return cell(`share ${met === attempts.length ? "strong" : 2 * met >= attempts.length ? "mixed" : "weak"}`, `${met}/${attempts.length}`);
}

function dueWords(person) {
  if (!person.due) return `On ${person.dueFrom}`;
  return html("span", { class: "bad" }, person.due === "refresher" ? `Since ${person.dueFrom}` : `Now: ${person.due}`);
}

function showEveryone() {
  const attempts = facts.people.flatMap(person => person.attempts);
  figures("#everyone", [
    ["People", count(facts.people.length)],
    ["Due", count(facts.people.filter(person => person.due).length)],
    ["Attempts", count(attempts.length)],
    ["Not signed", count(attempts.filter(attempt => !attempt.signer).length)],
  ]);
  listPeople();
  $("#totals tbody").replaceChildren(...codes.map(code => {
    const last = facts.people.map(person => person.attempts.findLast(attempt => observed(attempt, code))).filter(Boolean);
    const met = last.filter(attempt => attempt.verdicts[code] === "met").length;
    return row(code, facts.competences[code], count(last.length), last.length ? `${count(met)} (${percent(met / last.length)})` : "–");
  }));
}

function listPeople() {
  const sought = $("#find").value.trim().toLowerCase(), onlyDue = $("#only-due").checked;
  const wanted = person => (person.due || !onlyDue) && `${person.name}\n${person.id}`.toLowerCase().includes(sought);
  list("#people", facts.people.filter(wanted), person => row(
    html("a", { href: `#${person.number}` }, person.name), person.id, dueWords(person), cell("tight", person.lastPass ?? "–"),
    cell("tight", count(person.attempts.length)), ...codes.map(code => share(observations(person, code).slice(-facts.recent), code)),
  ));
}

function showPerson(person) {
  const attempts = person.attempts;
  $("#person h2").textContent = `${person.name} (${person.id})`;
  figures("#person", [
    ["Attempts", count(attempts.length)],
    ["Passed", count(attempts.filter(attempt => attempt.result === "Passed").length)],
    ["Last pass", person.lastPass ?? "–"],
    ["Due", dueWords(person)],
  ]);
  $("#progress tbody").replaceChildren(...codes.map(code => {
    const seen = observations(person, code);
    const mark = ({ verdicts, at, title }) => html("span", { class: TONES[verdicts[code]], title: `${at}, ${title}` }, verdicts[code] === "met" ? "✓" : "✗");
    const marks = seen.length ? [seen.length > MARKS ? "… " : "", ...seen.slice(-MARKS).map(mark)] : [html("small", {}, "not observed")];
    return row(cell("tight", code), facts.competences[code], cell("marks", ...marks), share(seen.slice(-facts.recent), code), share(seen, code));
  }));
  const proposals = person.proposals.map(([objective, , reason]) => `${objective} (${reason})`);
  $("#proposals").replaceChildren(html("b", {}, "Lessons to take next: "), `${proposals.join("; ")}.`);
  $("#drilled").hidden = !attempts.length;
  if (!attempts.length) return;
  drawScores(attempts.filter(attempt => attempt.score !== null));
  $("#first").replaceChildren();
  list("#attempts", [...attempts].reverse(), attemptRow, offerComparison);
}

function attemptRow(attempt) {
  const missed = codes.filter(code => attempt.verdicts[code] === "not met").join(", ");
  return row(
    cell("tight", attempt.at), attempt.title, cell("", toned(attempt.result), html("small", {}, attempt.before ? " (overridden)" : "")),
    percent(attempt.score), missed, attempt.signer || html("small", {}, "not signed"), cell("tight", html("code", {}, attempt.id)),
  );
}

function drawScores(scored) {
  const shown = scored.slice(-POINTS), y = score => 170 - 155 * score;
  const x = number => 70 + 915 * (shown.length > 1 ? number / (shown.length - 1) : 0.5);
  $("#scores").hidden = !shown.length;
  if (!shown.length) return;
  const dot = (attempt, number) => svg(
    "circle", { cx: x(number), cy: y(attempt.score), r: 5, class: { good: "passed", bad: "failed" }[TONES[attempt.result]] ?? "open" },
    svg("title", {}, `${attempt.at}, ${attempt.title}: ${attempt.result}, ${percent(attempt.score)}`),
  );
  $("#scores svg").replaceChildren(
    ...[0, 0.5, 1].flatMap(score => [
      svg("line", { x1: 58, x2: 995, y1: y(score), y2: y(score), class: "grid" }),
      svg("text", { x: 50, y: y(score) + 4, "text-anchor": "end" }, percent(score)),
    ]),
    svg("polyline", { points: shown.map((attempt, number) => `${x(number)},${y(attempt.score)}`).join(" "), class: "line" }),
    ...shown.map(dot),
    svg("text", { x: 58, y: 195 }, shown[0].at.slice(0, 10)),
    svg("text", { x: 995, y: 195, "text-anchor": "end" }, shown.at(-1).at.slice(0, 10)),
  );
  const which = scored.length > POINTS ? `The latest ${POINTS} scores` : "Each score";
  $("#scores figcaption").textContent = `${which}, in order. A green dot passed, a red ring did not, and a grey dot was not decided.`;
}

// At first, the latest attempt stands beside the one before it at the same lesson.
function offerComparison(latestFirst) {
  const again = latestFirst.findIndex((attempt, number) => number && attempt.title === latestFirst[0].title);
  const chosen = $("#first").length ? [$("#first").selectedIndex, $("#second").selectedIndex] : [Math.min(Math.max(again, 1), latestFirst.length - 1), 0];
  const selects = [$("#first"), $("#second")], redraw = () => compare(selects.map(select => latestFirst[select.selectedIndex]));
  selects.forEach((select, side) => {
    select.replaceChildren(...latestFirst.map(attempt => new Option(`${attempt.at}, ${attempt.title}`)));
    Object.assign(select, { selectedIndex: chosen[side], onchange: redraw });
  });
  redraw();
}

function compare(chosen) {
  const pair = [...new Set(chosen)];
  const line = (label, read, marked = true) => {
    const values = pair.map(read), style = marked && new Set(values).size > 1 ? "differs" : "";
    return values.some(Boolean) ? [row(html("th", {}, label), ...values.map(value => cell(style, toned(value || "–"))))] : [];
  };
  const finding = (attempt, text) => {
    const found = attempt.objectives?.find(objective => objective.text === text);
    return found ? `${found.of_the_team ? "The team's: " : ""}${found.verdict}. ${found.evidence}\n${found.measure}`.trim() : "";
  };
  const objectives = new Set(pair.flatMap(attempt => attempt.objectives ?? []).map(objective => objective.text));
  $("#comparison tbody").replaceChildren(...[
    line("Attempt", attempt => `${attempt.at}, ${attempt.id}`, false),
    line("Lesson", attempt => attempt.title),
    line("Role", attempt => attempt.role),
    line("Result", attempt => attempt.result),
    line("Score", attempt => percent(attempt.score)),
    line("Before the override", ({ before }) => before && [before[0], percent(before[1])].filter(Boolean).join(", ")),
    line("Critical errors", attempt => attempt.errors.join("\n")),
    line("Simulated time", attempt => `${Math.floor(attempt.duration / 60)} min ${attempt.duration % 60} s`),
    ...codes.map(code => line(code, attempt => attempt.verdicts[code])),
    ...[...objectives].map(text => line(text, attempt => finding(attempt, text))),
    line("Scenario hash, seed and version", attempt => `${attempt.hash}, ${attempt.seed}, ${attempt.version}`),
    line("Amendments", attempt => attempt.amendments.join("\n"), false),
  ].flat());
  $("#no-objectives").hidden = pair.every(attempt => attempt.objectives);
}

function show() {
  const alone = facts.people.length === 1, person = facts.people[alone ? 0 : parseInt(location.hash.slice(1))];
  $("#everyone").hidden = Boolean(person);
  $("#person").hidden = !person;
  if (alone) $("#back")?.remove();
  if (person) showPerson(person); else showEveryone();
}

$("#find").oninput = $("#only-due").onchange = listPeople;
addEventListener("hashchange", () => { show(); scrollTo(0, 0); });
show();
