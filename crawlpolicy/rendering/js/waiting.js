// Keeps count of the work that the page has begun, so that the crawler need not guess how long to wait.
const waiting = (() => {
  const QUIET = 80; // ms without work or growth that make a page settled
  const LONGEST_WAIT = 3000; // ms that are spent on the timers of any one function
  const LONGEST_WAIT_IF_BLANK = 10000;
  const DEADLINE = 1000; // a timer this long may be a request's time-out
  const MOST_POLLS = 2;
  const LONGEST_REDRAW = 500; // ms after a step in which a change counts as work

  // These reach the network without passing a route or a proxy.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete window[name];
  }

  const { setTimeout, clearTimeout, setInterval, requestAnimationFrame } = window;
  const now = performance.now.bind(performance);
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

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
  const keys = new Map(); // of the timers that are set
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
    keys.set(id, key);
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
    keys.delete(id);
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

  // A step may replace what the page shows, which no growth would tell of.
  let stepBegan = -Infinity;
  let additions = 0;
  let changes = 0;
  const observer = new MutationObserver((records) => {
    changes++;
    if (now() - stepBegan < LONGEST_REDRAW) lastWork = now();
    if (records.some((each) => [...each.addedNodes].some((node) => node.nodeType === 1))) additions++;
  });
  const watch = (root) => observer.observe(root, { childList: true, characterData: true, subtree: true });
  watch(document);

  wrap(Element.prototype, "attachShadow", (attach, host, args) => {
    shadows.set(host, attach.apply(host, args));
    watch(shadows.get(host));
    return shadows.get(host);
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
  // A frame that is out of view is never drawn.
  const drawn = () => new Promise((shown) => requestAnimationFrame(() => setTimeout(shown)));
  const frame = () => (window === top ? drawn() : Promise.race([drawn(), sleep(100)]));

  // Resolves to whether the page has settled within `patience`.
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
      if (now() - lastWork >= QUIET) return true;
    } while (now() - since < patience);
    return false;
  }

  // Each step's timers are waited for anew, but for those that never stop.
  function beginStep() {
    stepBegan = now();
    const ticking = new Set(keys.values());
    for (const key of waited.keys()) if (!ticking.has(key)) waited.delete(key);
  }

  const activity = () => requested + additions;
  return { settle, beginStep, activity, changes: () => changes, frame };
})();
