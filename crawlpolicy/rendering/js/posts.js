// Stops a form that a script sends in the browser's place, and notes which POSTs the page waits for.
const posts = (() => {
  const filled = new WeakSet(); // the bodies that were made from a form
  for (const name of ["FormData", "URLSearchParams"]) {
    window[name] = new Proxy(window[name], {
      construct(...args) {
        const [made, [from]] = [Reflect.construct(...args), args[1]];
        if (from instanceof HTMLFormElement || filled.has(from)) filled.add(made);
        return made;
      },
    });
  }

  const sendsForm = (url, body) =>
    window.event?.type === "submit" ||
    filled.has(body) ||
    [...document.querySelectorAll("form[action][method=post i]")].some(
      (form) => absolute(form.getAttribute("action")) === url && url !== document.URL,
    );
  const isPost = (method) => String(method).toUpperCase() === "POST";

  // A tracker does not look at its answer.
  const awaited = new Set();
  function watched(promise, url) {
    // With another constructor, `await` calls `then` too.
    promise.constructor = undefined;
    promise.then = (fulfilled, rejected) => {
      if (fulfilled) awaited.add(url);
      return Promise.prototype.then.call(promise, fulfilled, rejected);
    };
    return promise;
  }

  wrap(window, "fetch", (fetch, self, [input, options]) => {
    if (!isPost(options?.method ?? input?.method)) return fetch.call(self, input, options);
    const url = absolute(input?.url ?? input);
    if (sendsForm(url, options?.body)) return Promise.reject(new TypeError("Failed to fetch"));
    return watched(fetch.call(self, input, options), url);
  });

  const targets = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (open, request, args) => {
    targets.set(request, isPost(args[0]) ? absolute(args[1]) : null);
    return open.apply(request, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (send, request, args) => {
    const url = targets.get(request);
    if (url && sendsForm(url, args[0])) throw new DOMException("Failed to send", "NetworkError");
    if (url) awaited.add(url);
    return send.apply(request, args);
  });

  return { awaited: () => [...awaited] };
})();
