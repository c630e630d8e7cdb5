"use strict";
// Every table is in the page already. This only hides and reorders them, so the report reads well without it.
(() => {
  const STEP = 20;
  const [list, controls, search, language, form, order, count, nothing, more] =
    ["cards", "controls", "search", "language", "form", "order", "count", "nothing", "more"]
      .map((id) => document.getElementById(id));
  if (!list) return;

  const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const textOf = (card) =>
    [...card.querySelectorAll("h3, .original, th b, .source")].map((part) => part.textContent).join(" ");
  const tables = [...list.children].map((card) => ({
    card,
    text: fold(`${textOf(card)} ${card.dataset.id}`),
    language: card.dataset.language,
    form: card.dataset.form,
    confidence: Number(card.dataset.confidence),
  }));
  let limit = STEP;

  function show() {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const found = tables.filter((table) =>
      [language, form].every((menu) => !menu.value || table[menu.id] === menu.value) &&
      words.every((word) => table.text.includes(word)));
    const shown = new Set(found.slice(0, limit));
    for (const table of tables) table.card.hidden = !shown.has(table);
    count.textContent = `${found.length} of ${tables.length}`;
    nothing.hidden = found.length > 0;
    more.hidden = found.length <= limit;
  }

  function restart() {
    limit = STEP;
    show();
  }

  const byPage = [...tables];
  function sort() {
    const sign = { page: 0, surest: -1, doubtful: 1 }[order.value];
    tables.splice(0, tables.length, ...[...byPage].sort((a, b) => sign * (a.confidence - b.confidence)));
    list.append(...tables.map((table) => table.card));
    restart();
  }

  // Pointing at a row in the list or in the table marks it in both.
  function pair(event) {
    const row = event.target.closest("li, tbody tr");
    if (!row) return;
    const position = [...row.parentNode.children].indexOf(row) + 1;
    for (const twin of row.closest(".pair").querySelectorAll(`:is(li, tbody tr):nth-child(${position})`)) {
      twin.classList.toggle("pointed", event.type === "mouseover");
    }
  }

  for (const menu of [language, form]) {
    const values = [...new Set(tables.map((table) => table[menu.id]))].filter(Boolean).sort();
    for (const value of values) menu.add(new Option(value, value));
    menu.addEventListener("change", restart);
  }
  form.hidden = form.length < 3;
  search.addEventListener("input", restart);
  order.addEventListener("change", sort);
  more.addEventListener("click", () => {
    limit += 2 * STEP;
    show();
  });
  list.addEventListener("mouseover", pair);
  list.addEventListener("mouseout", pair);
  controls.hidden = false;
  show();
})();
