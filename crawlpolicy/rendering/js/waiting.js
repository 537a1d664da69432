// Runs in every frame before the page's own scripts. It keeps count of the work that the page has
// begun, so that the crawler need not guess how long to wait.
(() => {
  const QUIET = 80; // ms without work or growth that make a page settled
  const LONGEST_WAIT = 3000; // ms that are spent on the timers of any one function
  const LONGEST_WAIT_IF_BLANK = 10000;
  const DEADLINE = 1000; // a timer this long may be a request's time-out
  const MOST_POLLS = 2;
  const MOST_STEPS = 12;

  // These reach the network without passing a route or a proxy.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete window[name];
  }

  const { setTimeout, clearTimeout, setInterval, requestAnimationFrame } = window;
  const now = performance.now.bind(performance);
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const wrap = (owner, name, around) => {
    owner[name] = new Proxy(owner[name], { apply: around });
  };

  let requests = 0; // under way
  let requested = 0; // ever
  let lastWork = now();
  const begin = () => {
    requests++;
    requested++;
  };
  const end = () => {
    requests--;
    lastWork = now();
  };
  const tracked = (original, self, args) => {
    const promise = original.apply(self, args);
    begin();
    promise.then(end, end);
    return promise;
  };
  wrap(window, "fetch", tracked);
  for (const name of ["arrayBuffer", "blob", "json", "text"]) wrap(Response.prototype, name, tracked);
  wrap(XMLHttpRequest.prototype, "send", (send, request, args) => {
    send.apply(request, args);
    if (request.readyState === XMLHttpRequest.DONE) return;
    begin();
    request.addEventListener("loadend", end, { once: true });
  });

  // Requests wait for their host's pace, which no page has allowed for in its time-outs.
  Object.defineProperty(XMLHttpRequest.prototype, "timeout", { get: () => 0, set() {} });
  AbortSignal.timeout = () => new AbortController().signal;

  // Timers and workers, each with the time that its function has been waited for, this one included.
  const awaited = new Map();
  const waited = new Map();
  window.setTimeout = (callback, delay, ...args) => {
    if (typeof callback !== "function") return window.setTimeout(() => (0, eval)(callback), delay);
    delay = Number(delay) || 0;
    const key = `${delay} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
    const cost = (waited.get(key) ?? 0) + Math.max(delay, 20);
    // An interval keeps its id while it is put off.
    const id = setInterval(() => {
      if (delay >= DEADLINE && requests) return;
      window.clearTimeout(id);
      waited.set(key, cost);
      if (cost <= LONGEST_WAIT) lastWork = now();
      callback.apply(window, args);
    }, delay);
    awaited.set(id, cost);
    return id;
  };
  window.setInterval = (callback, delay, ...args) => {
    let polls = 0;
    const id = setInterval(() => {
      if (requests && (polls || delay >= DEADLINE)) return;
      awaited.delete(id);
      const before = requested;
      if (typeof callback === "function") callback.apply(window, args);
      else (0, eval)(callback);
      if (requested > before && ++polls >= MOST_POLLS) clearTimeout(id);
    }, delay);
    awaited.set(id, Number(delay) || 0);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => {
    awaited.delete(id);
    clearTimeout(id);
  };

  const expectAnswer = (worker) => {
    awaited.set(worker, 0);
    setTimeout(() => awaited.delete(worker), LONGEST_WAIT);
    return worker;
  };
  wrap(Worker.prototype, "postMessage", (post, worker, args) => post.apply(expectAnswer(worker), args));
  window.Worker = new Proxy(Worker, {
    construct(...args) {
      const worker = expectAnswer(Reflect.construct(...args));
      for (const type of ["message", "error"]) {
        worker.addEventListener(type, () => awaited.delete(worker) && (lastWork = now()));
      }
      return worker;
    },
  });

  const shadows = new Map();
  wrap(Element.prototype, "attachShadow", (attach, host, args) => {
    shadows.set(host, attach.apply(host, args));
    return shadows.get(host);
  });

  const watched = new Map();
  const { observe, unobserve } = IntersectionObserver.prototype;
  wrap(IntersectionObserver.prototype, "observe", (_, observer, [target]) => {
    observe.call(observer, target);
    watched.set(observer, (watched.get(observer) ?? new Set()).add(target));
  });
  wrap(IntersectionObserver.prototype, "unobserve", (_, observer, [target]) => {
    unobserve.call(observer, target);
    watched.get(observer)?.delete(target);
  });
  wrap(IntersectionObserver.prototype, "disconnect", (disconnect, observer) => {
    disconnect.call(observer);
    watched.delete(observer);
  });

  // Growth, and not change, so that a clock or a carousel does not keep a page from settling.
  let size = 0;
  const grew = () => {
    let found = 0;
    for (const root of [document.documentElement, ...shadows.values()]) {
      found += root ? root.querySelectorAll("*").length + root.textContent.length : 0;
    }
    return found > size && (size = found);
  };
  const isBlank = () => !shadows.size && (document.body?.innerText.trim().length ?? 0) < 20;
  const shortestWait = () => [...awaited.values()].reduce((a, b) => Math.min(a, b), Infinity);
  const frame = () => new Promise((shown) => requestAnimationFrame(() => setTimeout(shown)));

  // Resolves to whether the page has settled within `patience`, and to its size.
  async function settle(patience) {
    let since = (lastWork = now());
    do {
      await sleep(QUIET / 2);
      await frame();
      const wait = shortestWait();
      const promised = wait <= LONGEST_WAIT_IF_BLANK && isBlank();
      if (promised || document.readyState === "loading") since = now();
      const loading = requests || document.readyState !== "complete";
      if (grew() || loading || promised || wait <= LONGEST_WAIT) lastWork = now();
      if (now() - lastWork >= QUIET) return [true, size];
    } while (now() - since < patience);
    return [false, size];
  }

  async function scroll() {
    const panes = [...document.querySelectorAll("body, body *")].filter(
      (each) =>
        each.clientHeight > innerHeight / 4 &&
        each.scrollHeight > each.clientHeight &&
        /auto|scroll/.test(getComputedStyle(each).overflowY),
    );
    for (const pane of [document.scrollingElement, ...panes.slice(0, 3)].filter(Boolean)) {
      // A screen at a time, for the sections that load when they come into view.
      const step = Math.max(pane.clientHeight, (pane.scrollHeight - pane.scrollTop) / MOST_STEPS);
      const bottom = pane.scrollHeight - pane.clientHeight;
      for (let top = pane.scrollTop; step && top < bottom; await frame()) {
        pane.scrollTo({ top: (top += watched.size ? step : bottom), behavior: "instant" });
      }
    }
    // A list that does not fill the screen cannot be scrolled, and its end never leaves the view.
    document.dispatchEvent(new Event("scroll", { bubbles: true }));
    for (const [observer, targets] of watched) {
      for (const target of targets) {
        unobserve.call(observer, target);
        observe.call(observer, target);
      }
    }
  }

  // A copy in which shadow trees stand where they are shown. No script runs in `inert`.
  function composed(node, inert) {
    const copy = inert.importNode(node, false);
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of assigned.length ? assigned : (shadows.get(node) ?? node.shadowRoot ?? node).childNodes) {
      if (node.localName !== "noscript") copy.appendChild(composed(child, inert));
    }
    return copy;
  }

  const address = document.URL;
  function markup(longest) {
    // A router may have changed what relative links are relative to.
    if (document.URL !== address && !document.querySelector("base[href]")) {
      document.head?.prepend(Object.assign(document.createElement("base"), { href: document.URL }));
    }
    let root = document.documentElement;
    if (shadows.size) root = composed(root, document.implementation.createHTMLDocument());
    const text = `${document.doctype ? "<!DOCTYPE html>" : ""}${root?.outerHTML ?? ""}`;
    return text.length > longest ? null : text;
  }

  Object.defineProperty(window, "crawlpolicy", { value: Object.freeze({ settle, scroll, markup }) });
})();
