// The page at one moment, as a tree of boxes that no script can change.
const inert = document.implementation.createHTMLDocument();

// An element or a text, with shadow trees standing where they are shown.
class Box {
  static WHOLE = new Set(["script", "style", "template", "svg", "select", "textarea"]);

  constructor(node, children = []) {
    this.node = node;
    this.tag = node.localName;
    this.copy = inert.importNode(node, Box.WHOLE.has(this.tag));
    this.children = children;
    // What it says itself, or where it leads.
    this.own = node.nodeType === Node.TEXT_NODE ? squeezed(node.data) : (this.tag && targetOf(node)) || "";
    this.isRecord = false; // known to be one of a list
    this.isMessage = false; // hidden until the page has something to report
    this.isLost = false; // kept, although the page no longer has it
  }

  // The same for boxes that say the same.
  get key() {
    return (this._key ??= Box.hash(`${this.tag} ${this.own} ${this.children.map((each) => each.key)}`));
  }

  // Its texts and links, in order.
  get leaves() {
    if (!this._leaves) {
      this._leaves = this.children.flatMap((each) => each.leaves);
      if (this.own) this._leaves.unshift(this.own);
    }
    return this._leaves;
  }

  get elements() {
    return this.children.filter((each) => each.tag);
  }

  *[Symbol.iterator]() {
    for (const stack = [this]; stack.length; ) {
      const box = stack.pop();
      yield box;
      for (let n = box.children.length; n--; ) stack.push(box.children[n]);
    }
  }

  setChildren(children) {
    this.children = children;
    this._key = this._leaves = undefined;
  }

  toNode() {
    const node = this.copy.cloneNode(true);
    for (const child of this.children) node.appendChild(child.toNode());
    if (!this.isMessage || !node.hasAttribute("hidden")) return node;
    // There it is no text of the page, but its links and the user's own selectors still work.
    const template = inert.createElement("template");
    template.content.append(node);
    return template;
  }

  // 64 bits, since two records that were taken for one would be lost in silence.
  static hash(text) {
    let [low, high] = [0x811c9dc5, 0x1b873593];
    for (let n = 0; n < text.length; n++) {
      low = Math.imul(low ^ text.charCodeAt(n), 0x01000193);
      high = Math.imul((high << 5) ^ (high >>> 27) ^ text.charCodeAt(n), 0x5bd1e995);
    }
    return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
  }

  // Of a tree that is not on show.
  static of(node) {
    return new Box(node, Box.WHOLE.has(node.localName) ? [] : [...node.childNodes].map(Box.of));
  }
}

const snapshot = (() => {
  const NEVER_SHOWN = new Set(["link", "meta", "title", "input", "source", "track", "area", "datalist", "rp"]);
  const MENUS = "nav, header, footer, dialog, [role=dialog], [role=menu], [role=listbox], [role=tooltip]";
  const MESSAGE = /alert|error|warning|empty|no-?results?|message|notice|toast|loading|skeleton|template/i;
  const FOLD = /collaps|accordion|tab-?(pane|content)|spoiler|fold|more|answer|expand/i;

  function take(node) {
    if (!node.localName || Box.WHOLE.has(node.localName)) return new Box(node);
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    let nodes = [...(assigned.length ? assigned : (shadows.get(node) ?? node.shadowRoot ?? node).childNodes)];
    if (node.localName === "noscript") nodes = [];
    const box = new Box(node, inShownOrder(nodes).map(take));
    if (!NEVER_SHOWN.has(box.tag) && box.leaves.length && getComputedStyle(node).display === "none") {
      if (canUnfold(node)) show(box.copy);
      else box.copy.setAttribute("hidden", "");
      box.isMessage = isMessage(node);
    }
    return box;
  }

  // A virtual list places its rows itself, in whatever order it has them, and parks its spare ones.
  function inShownOrder(nodes) {
    const elements = nodes.filter((each) => each.localName);
    const isPlaced = (each) => getComputedStyle(each).position === "absolute";
    if (elements.length < 3 || !elements.every(isPlaced)) return nodes;
    if (nodes.some((each) => each.nodeType === Node.TEXT_NODE && each.data.trim())) return nodes;
    const origin = elements[0].offsetParent?.getBoundingClientRect().top ?? 0;
    const isParked = ([each, place]) =>
      each.style.visibility === "hidden" || (each.style.transform.includes("-9999") && place.top < origin);
    return elements
      .map((each) => [each, each.getBoundingClientRect()])
      .filter((each) => !isParked(each))
      .sort(([, a], [, b]) => a.top - b.top)
      .map(([each]) => each);
  }

  // Whether a reader could bring a hidden element into view: a panel, or a row beyond those on show.
  function canUnfold(element) {
    const names = namesOf(element);
    if (element.closest(MENUS) || element.matches("[role=alert], [role=status], button")) return false;
    if (element.matches("body, main, [role=tabpanel], details > *") || isControlled(element)) return true;
    if (MESSAGE.test(names)) return false;
    return FOLD.test(names) || hasOpener(element) || isRow(element);
  }

  function isControlled({ id }) {
    const [name, hash] = [CSS.escape(id), CSS.escape(`#${id}`)];
    const controls = `[aria-controls~=${name}], [href=${hash}], [data-target=${hash}], [data-bs-target=${hash}]`;
    return Boolean(id) && !document.getElementById(id)?.matches("[class*=modal]") && everywhere(controls).length > 0;
  }

  // A question above its answer, or "read more" beside the rest of a text.
  function hasOpener(element) {
    const [before, after] = [element.previousElementSibling, element.nextElementSibling];
    if (before?.matches("[aria-expanded], dt, :has(> [aria-expanded])")) return true;
    const isFirst = before && !before.previousElementSibling;
    if (isFirst && getComputedStyle(before).cursor === "pointer" && !before.matches("a[href], button")) return true;
    const label = (each) => (each?.matches("button, a, [role=button]") ? each.textContent : "");
    return [before, after].some((each) => /\?|more|show|expand|details/i.test(label(each)));
  }

  function isRow(element) {
    if (element.matches("tr, li, [role=row], [role=listitem]")) return true;
    const isAlike = (other) =>
      other !== element &&
      other.localName === element.localName &&
      other.childElementCount === element.childElementCount &&
      other.classList[0] === element.classList[0];
    const others = [...(element.parentElement?.children ?? [])].filter(isAlike);
    return element.childElementCount > 0 && others.length >= 2 && others.some(isShown);
  }

  // Not structured data, nor one of a set of panels that take turns.
  function isMessage(element) {
    if (element.matches("[itemprop], [itemscope], [property]") || element.querySelector("[itemprop], [property], script")) return false;
    const isAlike = (other) => other.localName === element.localName && [...other.classList].some((name) => element.classList.contains(name));
    return MESSAGE.test(namesOf(element)) || ![...(element.parentElement?.children ?? [])].some((other) => isAlike(other) && isShown(other));
  }

  function show(copy) {
    copy.removeAttribute("hidden");
    copy.removeAttribute("aria-hidden");
    if (copy.style?.display === "none") copy.style.removeProperty("display");
  }

  return () => take(document.body ?? inert.createElement("body"));
})();
