"use strict";

const AT_ONCE = 100;
const byId = (id) => document.getElementById(id);
const search = byId("search");
const outcome = byId("outcome");
const { columns, rows } = JSON.parse(byId("ledger").textContent);
const entries = rows.map((row) => Object.fromEntries(columns.map((name, n) => [name, row[n]])));
const byUrl = new Map(entries.map((entry) => [entry.url, entry]));
const tones = new Map([...outcome.options].map((option) => [option.value, option.dataset.tone]));
let found = [];
let shown = 0;

// Strings become text nodes here, so nothing that a site wrote is ever read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function readable(url) {
  try {
    const decoded = decodeURI(url);
    return /[\p{C}\p{Z}]/u.test(decoded.replaceAll(" ", "")) ? url : decoded;
  } catch {
    return url;
  }
}

function address(url) {
  const [, origin, rest] = url.match(/^(https?:\/\/[^/]*)?(.*)$/s);
  return [element("span", "quiet", origin ?? ""), readable(rest)];
}

function link(url) {
  if (!/^https?:\/\//.test(url)) return url;
  return Object.assign(element("a", "", readable(url)), { href: url, target: "_blank" });
}

function pathTo(entry) {
  const path = new Set([entry.url]);
  for (let at = entry; at?.parent_url && !path.has(at.parent_url); at = byUrl.get(at.parent_url)) {
    path.add(at.parent_url);
  }
  return [...path].reverse();
}

function story(entry) {
  const facts = [
    ["Path", element("ol", "", ...pathTo(entry).map((url) => element("li", "", link(url))))],
    ["Source", entry.source],
    ["Redirected to", entry.redirected_to && link(entry.redirected_to)],
    ["Duplicate of", entry.duplicate_of && link(entry.duplicate_of)],
    ["Fetched at", entry.fetched_at],
    ["Attempts", entry.attempts],
  ].filter(([, value]) => value);
  const list = facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  const cell = Object.assign(element("td", "", element("dl", "", ...list)), { colSpan: 6 });
  return element("tr", "story", cell);
}

function line(entry) {
  const opener = element("button", "", ...address(entry.url));
  const uses = ["crawled", "processed"].filter((use) => entry[use]);
  const row = element(
    "tr",
    "entry",
    element("td", "long", opener),
    element("td", tones.get(entry.outcome) ?? "skipped", element("span", "code", entry.outcome)),
    element("td", "long", entry.reason),
    element("td", "quiet", uses.map((use) => (use === "crawled" ? "links" : "item")).join(", ")),
    element("td", "right", entry.status ?? ""),
    element("td", "right", entry.hop),
  );
  opener.ariaExpanded = "false";
  row.addEventListener("click", () => {
    if (String(getSelection())) return;
    const open = opener.ariaExpanded === "true";
    if (open) row.nextSibling.remove();
    else row.after(story(entry));
    opener.ariaExpanded = String(!open);
  });
  return row;
}

function showMore() {
  byId("rows").append(...found.slice(shown, shown + AT_ONCE).map(line));
  shown += AT_ONCE;
  byId("more").hidden = shown >= found.length;
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  found = entries.filter((entry) => {
    if (outcome.value && entry.outcome !== outcome.value) return false;
    const { url, reason, status } = entry;
    entry.text ??= [url, readable(url), entry.outcome, reason, status].join(" ").toLowerCase();
    return words.every((word) => entry.text.includes(word));
  });
  const [some, all] = [found, entries].map(({ length }) => length.toLocaleString("en"));
  byId("found").textContent = some === all ? all : `${some} of ${all}`;
  byId("rows").replaceChildren();
  shown = 0;
  showMore();
}

document.addEventListener("click", (event) => {
  const wanted = event.target.closest("[data-outcome], [data-prefix]")?.dataset;
  if (!wanted) return;
  event.preventDefault();
  search.value = wanted.prefix ?? "";
  outcome.value = wanted.outcome ?? "";
  filter();
  byId("urls").scrollIntoView();
});
search.addEventListener("input", filter);
outcome.addEventListener("change", filter);
byId("more").addEventListener("click", showMore);
filter();
