// Takes a page step by step, and keeps what each step shows. rendering/explorer.py drives it.
const reading = (() => {
  const LISTS = ["named", "more", "next", "number", "guess"];
  const served = document.URL;
  let controls, selector;
  let address; // where the page stood when it had loaded
  let base; // and what its links were relative to
  let kept, head;
  let keptAt; // how often the page had changed by then
  const seen = new Set(); // every leaf so far
  const links = [];
  const anchors = new Set(); // routes that turned out to be places on this page
  let step; // the one under way: a control, or {kind: "scroll"}
  let hasScrolled = false; // to the end, since the page last showed something new
  let hasPressed = false;
  let longest; // the most text that was on show at once
  let opened; // where a press tried to open a window

  wrap(window, "open", (open, self, args) => {
    if (!step?.element) return open.apply(self, args);
    opened = absolute(args[0] ?? "");
    return null;
  });

  function begin(options) {
    controls = new Controls(options.words);
    selector = options.selector;
    [address, base] = [document.URL, document.baseURI];
    longest = textLength();
    keep(snapshot(), false);
  }

  // Returns how many texts and links are new.
  function keep(now, isPress) {
    const unseen = now.leaves.filter((leaf) => !seen.has(leaf));
    const before = kept?.leaves.length ?? 0;
    for (const leaf of unseen) seen.add(leaf);
    keptAt = waiting.changes();
    kept = kept ? merge(kept, now, isPress) : now;
    // The title and the canonical URL of a later page are not this one's, but its directives count.
    if (!head || (!hasPressed && document.URL === address)) {
      head = inert.importNode(document.head ?? inert.createElement("head"), true);
    }
    const tags = new Set([...head.querySelectorAll("meta[name]")].map((each) => each.outerHTML));
    for (const tag of document.querySelectorAll("head meta[name]")) {
      if (!tags.has(tag.outerHTML)) head.append(inert.importNode(tag));
    }
    // A clock shows something new all the time, but never more.
    return kept.leaves.length > before ? unseen.length : 0;
  }

  // Choose the next step: the first of these kinds that the page offers.
  function choose(kinds) {
    for (const kind of kinds) {
      step = kind === "scroll" ? (hasScrolled ? undefined : { kind }) : controls.find(kind, selector);
      if (step) return { kind, isGuarded: Boolean(step.isGuarded) };
    }
    return null;
  }

  async function take() {
    waiting.beginStep();
    step.from = { url: document.URL, entries: history.length };
    opened = null;
    if (step.kind === "scroll") {
      hasScrolled = !(await scrolling.scroll());
    } else {
      hasPressed = true;
      controls.press(step);
    }
  }

  // The same for all pages of one listing.
  const listingOf = (url) => {
    const { origin, pathname, hash } = new URL(url);
    const route = /^#[/!]./.test(hash) ? hash.split("?")[0] : "";
    return (origin + pathname + route).replace(/\/?(\/(page|p)[/-]?\d+\/?)?$/i, "");
  };
  const hasLeft = () => !anchors.has(location.hash) && ![listingOf(document.URL), listingOf(document.URL).replace(/\/\d+$/, "")].includes(listingOf(address));

  // Some pages note which fold is open in what looks like a route.
  function isAnchor(from, shown) {
    if (!["fold", "scroll"].includes(step.kind) || from.split("#")[0] !== document.URL.split("#")[0]) return false;
    return 2 * kept.leaves.filter((leaf) => shown.has(leaf)).length > kept.leaves.length;
  }

  // Once the step has settled. `target` is where it tried to send the tab, if it did.
  async function review(target) {
    const { kind, from } = step;
    const isIdle = kind === "scroll" && !hasScrolled && keptAt === waiting.changes();
    if (isIdle) return { news: 0, isOver: false };
    const now = snapshot();
    if (kind === "menu") return { news: takeLinks(now), isOver: false };
    const shown = new Set(now.leaves);
    if (hasLeft() && isAnchor(from.url, shown)) anchors.add(location.hash);
    const hasMoved = hasLeft();
    const link = target ?? opened ?? (hasMoved ? document.URL : null);
    if (link && kind !== "scroll") controls.spent.add(step.element);
    if (link && (!step.isGuarded || controls.words.paging.test(link))) links.push([link, { label: step.label, rel: LISTS.includes(kind) ? "next" : "" }]);
    if (hasMoved) {
      if (kind !== "scroll" && history.length > from.entries) {
        controls.misses.set(step.sort, Infinity);
        history.back();
        await waiting.settle(1000);
      }
      return { news: 0, isOver: hasLeft() };
    }
    // What a wrong guess has done to the page is no part of it.
    if (kind === "guess" && !continuesList(now)) return { news: 0, isOver: true };
    // A press may also fill a placeholder, or uncover rows that come before the next request.
    const hasGrown = kind !== "scroll" && textLength() > longest + 20;
    longest = Math.max(longest, textLength());
    const news = keep(now, kind !== "scroll") || Number(hasGrown);
    const isReplaced = kind !== "scroll" && kept.leaves.some((leaf) => !shown.has(leaf));
    if (kind !== "scroll") controls.learn(step, news > 0);
    if (news && kind !== "fold") hasScrolled = false;
    if (news && isReplaced && kind !== "fold" && scrolling.rewind()) {
      waiting.beginStep();
      await waiting.settle(1000);
      keep(snapshot(), false);
    }
    return { news, isOver: false };
  }

  // An entry of a menu may open its page as well, which is no part of this one.
  function takeLinks(now) {
    const found = [...now].filter((box) => box.tag && box.own && !seen.has(box.own));
    for (const { own, node } of found) {
      seen.add(own);
      links.push([node.href, { label: node.textContent, rel: node.rel }]);
    }
    controls.learn(step, found.length > 0);
    return found.length;
  }

  function continuesList(now) {
    const isNew = (box) => box.leaves.some((leaf) => !seen.has(leaf));
    const lists = new Set([...kept].filter((box) => records.among(box.children).size >= 3).map(nameOf));
    return [...now].some((box) => lists.has(nameOf(box)) && [...records.among(box.children)].some(isNew));
  }
  const nameOf = (box) => `${box.tag} ${box.copy.id} ${box.copy.classList?.[0]}`;

  // The body of a frame, with links that need no base.
  function fragment() {
    const body = bodyOf([]);
    const roots = [body, ...[...body.querySelectorAll("template")].map((each) => each.content)];
    for (const name of ["href", "src"]) {
      for (const each of roots.flatMap((root) => [...root.querySelectorAll(`[${name}]:not([${name}^='#'])`)])) {
        each.setAttribute(name, absolute(each.getAttribute(name), base));
      }
    }
    for (const each of body.querySelectorAll("script, style")) each.remove();
    return body.innerHTML;
  }

  function bodyOf(frames) {
    if (kept.tag === "frameset") kept = new Box(inert.createElement("body"), [...kept].filter((box) => box.tag === "frame"));
    for (const parent of [...kept]) {
      for (const [element, markup] of frames) {
        const at = parent.children.findIndex((box) => box.node === element);
        if (at >= 0) parent.children.splice(at + 1, 0, Box.of(parseHtml(`<div>${markup}</div>`).body.firstChild));
      }
    }
    const body = kept.toNode();
    for (const link of anchors.size ? body.querySelectorAll("a[href^='#/']") : []) {
      const route = link.getAttribute("href");
      const leadsTo = (anchor) => `${anchor}/`.startsWith(`${route}/`);
      if ([...anchors].some(leadsTo)) link.setAttribute("href", `#${route.slice(2)}`);
    }
    for (const frame of body.querySelectorAll("frame")) {
      frame.replaceWith(Object.assign(inert.createElement("iframe"), { src: frame.getAttribute("src") ?? "" }));
    }
    for (const [href, { label = "", rel = "" }] of links) {
      const link = Object.assign(inert.createElement("a"), { href, rel, textContent: label });
      body.appendChild(Object.assign(inert.createElement("nav"), { hidden: true })).append(link);
    }
    return body;
  }

  // The whole page. `frames` pairs a frame's element with its `fragment`.
  function markup(plain, frames, longest) {
    // A router may have changed what relative links are relative to.
    if (address !== served && !head.querySelector("base[href]")) {
      head.prepend(Object.assign(inert.createElement("base"), { href: address }));
    }
    const root = inert.importNode(document.documentElement ?? inert.createElement("html"));
    restore(kept, plain);
    root.append(head, bodyOf(frames));
    const text = `${document.doctype ? "<!DOCTYPE html>" : ""}${root.outerHTML}`;
    return text.length > longest ? null : text;
  }

  // Whether a frame is large, or says more than the page around it.
  function holdsContent(frame, length) {
    const { width, height } = frame.getBoundingClientRect();
    if (!isShown(frame) || width * height < 10000 || frame.closest(`dialog, [role=dialog], ${Controls.AROUND}, ${Controls.MENUS}`)) return false;
    return 4 * width * height > innerWidth * innerHeight || length > (document.body?.innerText.length ?? 0);
  }

  const textLength = () => document.body?.innerText.length ?? 0;
  return { begin, choose, take, review, fragment, markup, holdsContent, textLength };
})();

Object.defineProperty(window, "crawlpolicy", {
  value: Object.freeze({ ...reading, settle: waiting.settle, awaitedPosts: posts.awaited }),
});
