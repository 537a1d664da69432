// Small questions about the live page.
const wrap = (owner, name, around) => {
  owner[name] = new Proxy(owner[name], { apply: around });
};

const squeezed = (text) => text.replace(/\s+/g, " ").trim();

function absolute(url, base = document.baseURI) {
  try {
    return new URL(url, base).href;
  } catch {
    return String(url);
  }
}

// Where an element leads, if it is a link to anything but a place on this page.
function targetOf(element) {
  const href = element.localName === "a" ? element.getAttribute("href")?.trim() : null;
  return href && !/^(#(?![/!].)|javascript:)/i.test(href) ? href : null;
}

// The shadow trees by their hosts, the closed ones too.
const shadows = new Map();
const everywhere = (selector) =>
  [document, ...shadows.values()].flatMap((root) => [...root.querySelectorAll(selector)]);

const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

const namesOf = (element) =>
  ["id", "class", "rel", "name", "data-testid", "data-action"]
    .map((name) => element.getAttribute(name) ?? "")
    .join(" ");

// The element and those around it, short of the body.
function* outwards(element, most = Infinity) {
  for (let at = element; at && at !== document.body && most-- >= 0; ) {
    yield at;
    at = at.parentElement ?? at.getRootNode().host;
  }
}

// A page may forbid parsing a string, but only from when its own markup is read.
const trust = window.trustedTypes?.createPolicy("crawlpolicy", { createHTML: (text) => text });
const parseHtml = (markup) => new DOMParser().parseFromString(trust?.createHTML(markup) ?? markup, "text/html");
