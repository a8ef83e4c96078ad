"use strict";
// All that a script adds: sorting, a theme switch, and opening folded tables for links and print.
const root = document.documentElement, theme = document.getElementById("theme");
const isDark = () => getComputedStyle(root).colorScheme === "dark";
const setTheme = name => {
  if (name) root.dataset.theme = name;
  theme.textContent = isDark() ? "Light theme" : "Dark theme";
};
try { setTheme(localStorage.getItem("harness-theme")); } catch { setTheme(); }
theme.hidden = false;
theme.onclick = () => {
  setTheme(isDark() ? "light" : "dark");
  try { localStorage.setItem("harness-theme", root.dataset.theme); } catch { /* storage may be off for files */ }
};

const collator = new Intl.Collator(undefined, { numeric: true });
for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0], rows = [...body.rows], heads = [...table.tHead.rows[0].cells];
  if (rows.length < 2 || table.matches(".square")) continue;
  heads.forEach((head, place) => {
    const numeric = head.matches(".number");
    if (head.matches(".plot, .prose") || (numeric && !rows.some(row => row.cells[place].dataset.v))) return;
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.onclick = () => {
      const key = row => numeric ? Number(row.cells[place].dataset.v) : row.cells[place].textContent;
      const sorted = sign => [...rows].sort((a, b) => numeric
        ? isNaN(key(a)) - isNaN(key(b)) || sign * (key(a) - key(b))
        : sign * collator.compare(key(a), key(b)));
      const up = head.ariaSort ? head.ariaSort === "descending" : !numeric;
      const order = sorted(up ? 1 : -1);
      heads.forEach(other => other.removeAttribute("aria-sort"));
      head.ariaSort = up ? "ascending" : "descending";
      table.classList.toggle("shuffled", order.some((row, at) => row !== rows[at]));
      body.append(...order);
    };
  });
}
const reveal = () => document.querySelector("details:has(:target)")?.setAttribute("open", "");
addEventListener("hashchange", reveal);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach(part => part.open = true));
