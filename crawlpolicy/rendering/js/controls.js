// Finds what loads more of the same page, by its role, its label and its place.
class Controls {
  static PRESSABLE = "button, a, summary, input[type=button], [role=button], [role=tab], [onclick], [aria-expanded]";
  // What only its name or its label shows to be a control.
  static LABELLED = "[class*=more i], [id*=more i], [class*=next i], [id*=next i], :is(div, span, li):not(:has(*))";
  static AROUND = "header, aside, [role=banner], [role=complementary], [role=menu], [role=menubar], [role=toolbar]";
  static MENUS = "nav, footer, [role=navigation], [role=contentinfo]";
  static PANELS = ["fold", "tab", "menu"];
  static MOST_MISSES = 3;

  // `words` has the regular expressions of rendering/words.py.
  constructor(words) {
    this.words = Object.fromEntries(Object.entries(words).map(([name, text]) => [name, new RegExp(text, "i")]));
    this.spent = new WeakSet();
    this.misses = new Map(); // presses in a row that brought nothing, for each sort of control
    this.opened = new Set();
    this.proven = new Set(); // the labels of guesses that were right
    this.page = 1; // the last page number that was pressed
  }

  // The first of a kind that is still worth a press, or undefined.
  find(kind, selector) {
    const labelled = kind === "more" || kind === "next" ? `, ${Controls.LABELLED}` : "";
    const elements = kind === "named" ? Controls.select(selector) : everywhere(Controls.PRESSABLE + labelled);
    const found = [];
    for (const element of elements) {
      if (this.spent.has(element) || (kind !== "named" && targetOf(element))) continue;
      const control = { kind, element, label: Controls.labelOf(element) };
      control.sort = `${kind} ${Controls.PANELS.includes(kind) ? element.className : control.label.replace(/\d+/g, "")}`;
      if ((this.misses.get(control.sort) ?? 0) >= Controls.MOST_MISSES) continue;
      if (!(this[kind](control) && Controls.isReady(element))) continue;
      if (kind !== "named" && !this.isHarmless(control)) continue;
      if (kind !== "guess") return control;
      found.push(control);
    }
    return found.sort((a, b) => b.listed - a.listed)[0];
  }

  named() {
    return true;
  }

  more(control) {
    const { element, label } = control;
    if (this.proven.has(control.sort)) return (control.isGuarded = true);
    if (/^more\W*$/i.test(label)) return this.guess(control);
    if (!(this.words.more.test(label) || this.words.moreName.test(namesOf(element)))) return false;
    const isInMenu = element.closest(`nav li, ${Controls.AROUND}`);
    return Controls.isControl(element) && !isInMenu && !element.matches("[aria-expanded=true], [aria-haspopup]");
  }

  next({ element, label }) {
    const isNamed = !/\p{L}/u.test(label) && [...outwards(element, 1)].some((each) => this.words.nextName.test(namesOf(each)));
    return (this.words.next.test(label) || isNamed) && Controls.isControl(element) && this.pagesList(element);
  }

  // In a row of page numbers that has no "next".
  number({ element, label }) {
    const shown = element.textContent.trim();
    if (shown !== String(this.page + 1) || !Controls.isControl(element) || !label.includes(shown)) return false;
    const row = (element.closest("li") ?? element).parentElement;
    const numbers = [...row.children].map((each) => each.textContent.trim());
    const isPager = numbers.includes(String(this.page)) && numbers.every((each) => each.length < 12);
    return isPager && !this.isInRecord(row) && this.pagesList(element);
  }

  fold(control) {
    return this.fillsWhenOpened(control) && !control.element.closest(`${Controls.AROUND}, ${Controls.MENUS}`);
  }

  menu(control) {
    control.isGuarded = true;
    return this.fillsWhenOpened(control) && control.element.closest("nav, aside, [role=navigation], [role=tree]");
  }

  fillsWhenOpened(control) {
    const { element } = control;
    const isClosed = element.matches("details:not([open]) > summary, [aria-expanded=false]");
    if (!isClosed || element.matches("[aria-haspopup], [role=combobox], [role=tab], input")) return false;
    if (!/[\p{L}\d]/u.test(element.textContent)) return false;
    const panel = Controls.panelOf(element) ?? element.nextElementSibling ?? element.closest("h2, h3, h4, dt")?.nextElementSibling;
    const isPanel = panel && (element.matches("summary") || !isShown(panel) || Controls.panelOf(element));
    return !(isPanel && Controls.isFilled(panel)) && !this.opened.has(this.nameOf(control));
  }

  tab(control) {
    const { element } = control;
    if (!element.matches("[role=tab], [data-toggle=tab], [data-bs-toggle=tab]")) return false;
    if (element.matches("[aria-selected=true], .active")) this.opened.add(this.nameOf(control));
    if (this.opened.has(this.nameOf(control)) || element.closest("header, footer")) return false;
    const panel = Controls.panelOf(element);
    return !(panel && !isShown(panel) && Controls.isFilled(panel)) && !this.isInSlider(element);
  }

  // A lone button below a list, whatever it says. It may ask only for that list's next part.
  guess(control) {
    const { element } = control;
    if (!Controls.isControl(element) || element.matches("summary, [role=tab], [aria-expanded], [aria-haspopup]")) return false;
    if (element.closest(`footer, ${Controls.AROUND}`) || this.isInSlider(element)) return false;
    control.isGuarded = true;
    for (const at of outwards(element, 3)) {
      if (at !== element && [...at.querySelectorAll(Controls.PRESSABLE)].filter(Controls.isReady).length > 1) break;
      if (at.textContent.length > 200 || this.isInRecord(at, 0)) break;
      if ((control.listed = Controls.listAbove(at)) >= 3) return true;
    }
    return false;
  }

  pagesList(element) {
    if (this.isInSlider(element)) return false;
    const form = element.closest("form");
    // The next step of a questionnaire.
    if (form && !form.querySelector("table, [class*=pag i]")) return false;
    const around = [...outwards(element, 6)];
    return around.some((at) => [...(at.parentNode?.children ?? [])].some((other) => other !== at && Controls.longestList(other) >= 2)) ||
      around.some((at) => Controls.listAbove(at) >= 2);
  }

  isInSlider(element) {
    return [...outwards(element, 3)].some((each) =>
      this.words.slider.test(`${namesOf(each)} ${each.getAttribute("aria-roledescription")}`),
    );
  }

  // Whether others like it stand beside it, as a button does that each record has.
  isInRecord(element, depth = 2) {
    const isAlike = (at, other) =>
      other !== at && other.localName === at.localName && other.className === at.className && other.querySelector(Controls.PRESSABLE);
    return [...outwards(element, depth)].some((at) => [...at.parentNode.children].filter((other) => isAlike(at, other)).length >= 2);
  }

  isHarmless(control) {
    const { element, label, kind } = control;
    for (const at of outwards(element)) {
      if (at.matches("dialog, [role=dialog], [role=alertdialog], [aria-modal=true]")) return false;
      if (this.words.consent.test(namesOf(at)) && at.textContent.length < 3000) return false;
    }
    if (!this.words.risky.test(`${label} ${element.textContent.slice(0, 200)} ${namesOf(element).replace(/[_-]/g, " ")}`)) return true;
    // A heading may be about such a thing: "How do I delete my account?", or "DELETE /pets/{id}".
    control.isGuarded = true;
    return kind === "fold" && /[?/]/.test(label + element.textContent);
  }

  press(control) {
    const { element } = control;
    if (control.kind === "number") this.page++;
    if (Controls.PANELS.includes(control.kind)) {
      this.opened.add(this.nameOf(control));
      this.spent.add(element);
    }
    const options = { bubbles: true, cancelable: true, composed: true, view: window };
    for (const type of ["down", "up"]) {
      element.dispatchEvent(new PointerEvent(`pointer${type}`, options));
      element.dispatchEvent(new MouseEvent(`mouse${type}`, options));
    }
    element.dispatchEvent(new MouseEvent("click", options));
  }

  learn(control, isFruitful) {
    this.misses.set(control.sort, isFruitful ? 0 : (this.misses.get(control.sort) ?? 0) + 1);
    if (!isFruitful) this.spent.add(control.element);
    // A "next" that has nothing more leaves nothing for the numbers either.
    if (control.kind === "next" && isFruitful) this.page = NaN;
    if (control.kind === "guess" && isFruitful) this.proven.add(control.sort.replace("guess", "more"));
  }

  // It stays the same when a page draws its controls anew.
  nameOf({ kind, element, label }) {
    const around = [...outwards(element, 4)].find((each) => squeezed(each.textContent) !== squeezed(element.textContent));
    return `${kind} ${label} ${kind !== "tab" && around ? squeezed(around.textContent).slice(0, 40) : ""}`;
  }

  static select(selector) {
    try {
      return everywhere(selector);
    } catch {
      const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, n) => found.snapshotItem(n));
    }
  }

  static labelOf(element) {
    const shown = element.childElementCount < 20 ? element.textContent : "";
    const texts = [element.getAttribute("aria-label"), shown, element.getAttribute("value"), element.getAttribute("title")];
    const said = texts.map((each) => squeezed(each ?? "")).filter(Boolean);
    return (said.find((each) => /[\p{L}\d]/u.test(each)) ?? said[0] ?? "").slice(0, 200);
  }

  // A wrapper of a control is none.
  static isControl(element) {
    if (element.querySelector(Controls.PRESSABLE)) return false;
    if (element.matches(Controls.PRESSABLE) || element.onclick) return true;
    const looksSo = getComputedStyle(element).cursor === "pointer" || /more|next|btn|button/i.test(namesOf(element));
    return looksSo && !element.closest(Controls.PRESSABLE) && element.textContent.length < 60;
  }

  static isReady(element) {
    const button = element.closest("button, input");
    const submits = button?.form && button.type !== "button";
    const isOff = [...outwards(element, 1)].some(
      (each) => each.matches(":disabled, [aria-disabled=true]") || /(^|[\s_-])disabled(\s|$)/.test(each.getAttribute("class") ?? ""),
    );
    return !submits && !isOff && isShown(element);
  }

  static panelOf(element) {
    const names = ["aria-controls", "data-bs-target", "data-target", "href"];
    const id = names.map((name) => element.getAttribute(name)).find(Boolean);
    return id ? element.getRootNode().getElementById(id.replace(/^#/, "")) : null;
  }

  static isFilled(panel) {
    return !/^(|.{0,30}(\.\.\.|…)|loading)$/i.test(squeezed(panel.textContent)) || Boolean(panel.querySelector("img"));
  }

  // How many records the list has that ends just above an element.
  static listAbove(element) {
    const above = [];
    for (let at = element.previousElementSibling; at && above.length < 5; at = at.previousElementSibling) {
      if (at.textContent.trim() && isShown(at)) above.push(at);
    }
    const alike = above.filter((each) => each.localName === above[0].localName && each.className === above[0].className);
    // A line such as "12 of 300" may stand between them.
    const [list] = above.slice(0, 2).filter((each, n) => n || each.textContent.length > 40 || each.childElementCount > 2);
    return Math.max(alike.length > 2 ? alike.length : 0, list ? Controls.longestList(list) : 0);
  }

  static longestList(root) {
    let longest = 0;
    for (const parent of [root, ...root.querySelectorAll(":has(> * + *)")].slice(0, 300)) {
      if (parent.closest(`select, tr, ${Controls.MENUS}`)) continue;
      const counts = new Map();
      for (const child of parent.children) {
        if (!child.textContent.trim() || child.matches("button, span, script, style, label")) continue;
        counts.set(child.localName, (counts.get(child.localName) ?? 0) + 1);
      }
      longest = Math.max(longest, ...counts.values());
    }
    return longest;
  }
}
