// Puts back the rows and links of the plain HTML that the page's scripts have removed.
const restore = (() => {
  const UNSEEN = "noscript, template, [hidden], nav, header, footer";
  const textOf = (box) => [...box].map((each) => (each.tag ? "" : each.own)).join("");
  const linksOf = (box) => [...box].filter((each) => each.tag && each.own);

  class Restoration {
    constructor(plain, root) {
      this.root = root;
      this.leaves = new Set(root.leaves);
      this.byId = new Map([...root].filter((each) => each.copy.id).map((each) => [each.copy.id, each]));
      // For each leaf, the box that it first stands in. For each box, its parent.
      this.holders = new Map();
      this.parents = new Map();
      for (const box of root) {
        if (!this.holders.has(box.own)) this.holders.set(box.own, box);
        for (const child of box.children) this.parents.set(child, box);
      }
      // An application that fails may leave nothing but its error.
      this.isWiped = 2 * textOf(root).length < this.proseIn(plain);
    }

    proseIn(box) {
      if (!box.tag) return /javascript/i.test(box.own) ? 0 : box.own.length;
      return box.copy.matches(UNSEEN) ? 0 : box.children.reduce((sum, child) => sum + this.proseIn(child), 0);
    }

    // `placeOf` gives the box that stands for `plain` in the rendered page, and makes one if need be.
    visit(plain, placeOf) {
      const rows = records.among(plain.children);
      const marks = records.marksOf(rows);
      const lost = [...rows].filter((row) => this.isLost(row, marks.get(row)));
      if (lost.length) this.putBack([...rows], new Set(lost), marks, placeOf);
      for (const child of plain.elements) {
        if (lost.includes(child) || child.copy.matches(UNSEEN)) continue;
        const isGone = this.isWiped && !child.leaves.some((leaf) => this.leaves.has(leaf));
        if (isGone && this.proseIn(child) > 0 && !records.holdsList(child)) {
          placeOf(true).children.push(child);
        } else if (child.leaves.length) {
          this.visit(child, (make) => this.counterpart(child, placeOf, make));
        }
      }
    }

    isLost(row, marks) {
      const found = marks.filter((leaf) => this.leaves.has(leaf));
      const links = linksOf(row).filter((link) => marks.includes(link.own));
      if (links.length) return !links.some((link) => this.leaves.has(link.own));
      const isRow = this.isWiped || row.copy.matches("tr, li, [role=row]") || row.leaves.length > 1;
      return isRow && !row.copy.matches(UNSEEN) && 2 * found.length <= marks.length && !found.includes(marks[0]) && marks.length > 0;
    }

    putBack(rows, lost, marks, placeOf) {
      const twins = new Map(rows.filter((row) => !lost.has(row)).map((row) => [row, this.twinOf(row, marks)]));
      const twin = [...twins.values()].find(Boolean);
      const known = twin ? this.parents.get(twin) : placeOf(false);
      // As many rows as before are the same rows, written anew: formulas set, or dates translated.
      const isRewritten = known && records.among(known.children).size >= rows.length;
      if (isRewritten && ![...lost].some((row) => linksOf(row).length)) return;
      const list = known ?? placeOf(true);
      let at = twin ? list.children.indexOf(twin) : list.children.length;
      for (const row of rows) {
        if (lost.has(row)) list.children.splice(at++, 0, row);
        else at = Math.max(at, list.children.indexOf(twins.get(row)) + 1);
      }
    }

    // The rendered row that holds a plain row's first mark.
    twinOf(row, marks) {
      const isAlike = (box) => box.tag === row.tag && 2 * box.leaves.length > row.leaves.length;
      const mark = marks.get(row).find((leaf) => this.leaves.has(leaf));
      let box = this.holders.get(mark);
      while (box && !isAlike(box)) box = this.parents.get(box);
      return box && box.leaves.length <= 2 * row.leaves.length ? box : undefined;
    }

    counterpart(plain, parentOf, make) {
      const isAlike = (each) => each.tag === plain.tag && each.copy.classList[0] === plain.copy.classList[0];
      let box = plain.counterpart ?? this.byId.get(plain.copy.id) ?? parentOf(false)?.elements.find(isAlike);
      if (!box && make) parentOf(true).children.push((box = new Box(plain.copy)));
      return (plain.counterpart = box);
    }
  }

  return (root, markup) => {
    const plain = Box.of(parseHtml(markup).body);
    new Restoration(plain, root).visit(plain, () => root);
    const present = new Set(linksOf(root).map((link) => link.own));
    const links = linksOf(plain).filter((link) => !present.has(link.own));
    if (!links.length) return;
    root.children.push(new Box(Object.assign(inert.createElement("nav"), { hidden: true }), links));
  };
})();
