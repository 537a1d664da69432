// Scrolls the window and the panes in it, and stops wherever the page reacts.
const scrolling = (() => {
  const MOST_PANES = 4;
  const MOST_IDLE_SCREENS = 6; // more than a virtual list draws ahead
  const NUDGE = 5; // px, enough for a scroll event
  const SCREEN = 0.9; // so that one view overlaps the next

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

  // How far each pane has been read, and how long it was then. A browser moves a pane as it grows.
  let progress = new WeakMap();
  let idleScreens = new WeakMap();
  let changes = 0;

  function panes() {
    // A list that draws its own scroll bar hides the browser's, and places each row by itself.
    const placesRows = ({ firstElementChild: body }) =>
      body?.children.length > 2 && getComputedStyle(body.children[1]).position === "absolute";
    const scrolls = (each) => {
      if (each.clientHeight < 100 || each.scrollHeight <= each.clientHeight) return false;
      const { overflowY } = getComputedStyle(each);
      return /auto|scroll/.test(overflowY) || (overflowY === "hidden" && placesRows(each));
    };
    const area = (each) => each.clientHeight * each.clientWidth;
    const inner = everywhere(":not(html, pre, textarea, select)").filter(scrolls);
    return [document.scrollingElement, ...inner.sort((a, b) => area(b) - area(a)).slice(0, MOST_PANES)];
  }

  // A virtual list leaves room for the rows that it has not drawn.
  function isVirtual(pane) {
    const tall = (each) => each.offsetHeight > pane.clientHeight;
    const filled = (each) => [...each.children].reduce((sum, child) => sum + (child.offsetHeight ?? 0), 0);
    const hasText = (each) => [...each.childNodes].some((node) => node.data?.trim() && node.nodeType === Node.TEXT_NODE);
    const isVoid = (each) => each.offsetHeight - filled(each) > pane.clientHeight && !hasText(each);
    const voids = [...pane.querySelectorAll("div, ul, ol, table, tbody, tr, li")].filter((each) => tall(each) && isVoid(each));
    // A column of the layout leaves room too, but nothing is drawn as it passes.
    if (changes !== (changes = waiting.changes())) idleScreens = new WeakMap();
    const isInView = (box) => pane !== document.scrollingElement || (box.top < innerHeight && box.bottom > 0);
    for (const each of voids.filter((one) => isInView(one.getBoundingClientRect()))) {
      idleScreens.set(each, (idleScreens.get(each) ?? 0) + 1);
    }
    return voids.some((each) => (idleScreens.get(each) ?? 0) <= MOST_IDLE_SCREENS);
  }

  // Resolves to whether the page may have reacted.
  async function scrollPane(pane) {
    const screen = Math.max(SCREEN * pane.clientHeight, 50);
    const end = () => pane.scrollHeight - pane.clientHeight;
    let { top, length } = progress.get(pane) ?? { top: 0 };
    if (top >= end()) return false;
    const isCareful = isVirtual(pane);
    // What was added may end above a tall footer, which is where the view is.
    if (pane.scrollHeight > length) top = isCareful ? top - screen + NUDGE : Math.max(0, top - 2 * screen);
    const activity = waiting.activity();
    do {
      const stride = isCareful ? screen : Math.max(screen, (end() - top) / (watched.size ? 12 : 4));
      top = Math.min(top + stride, end());
      progress.set(pane, { top, length: pane.scrollHeight });
      pane.scrollTo({ top, behavior: "instant" });
      await waiting.frame();
    } while (top < end() && !isCareful && activity === waiting.activity());
    return isCareful || activity !== waiting.activity();
  }

  // Resolves to whether there is further to go, even if the page shows nothing new.
  async function scroll() {
    for (const pane of panes().filter(Boolean)) if (await scrollPane(pane)) return true;
    // A list that does not fill the screen cannot be scrolled, and its end never leaves the view.
    document.dispatchEvent(new Event("scroll", { bubbles: true }));
    for (const [observer, targets] of watched) {
      for (const target of targets) {
        unobserve.call(observer, target);
        observe.call(observer, target);
      }
    }
    return false;
  }

  // For a list that has been replaced.
  function rewind() {
    progress = new WeakMap();
    idleScreens = new WeakMap();
    const moved = panes().filter((pane) => pane?.scrollTop);
    for (const pane of moved) pane.scrollTo({ top: 0, behavior: "instant" });
    return moved.length > 0;
  }

  return { scroll, rewind };
})();
