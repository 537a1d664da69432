// Which boxes are the records of a list, and whether two of them are the same record.
const records = (() => {
  const ROWS = "tr, li, article, [role=row], [role=listitem], [role=tabpanel]";
  const CELLS = "td, th, thead, tbody, [role=cell], [role=gridcell], [role=columnheader]";
  const INLINE = /^(span|b|i|em|strong|small|label|button|h\d)$/;

  // The records among a box's children. The others are parts of its layout.
  function among(children) {
    const elements = children.filter((each) => each.tag && each.leaves.length);
    const found = new Set(elements.filter((each) => each.isRecord || each.copy.matches(ROWS)));
    const mayBe = (each) => !each.copy.matches(CELLS) && !(INLINE.test(each.tag) && each.leaves.length < 2);
    for (const group of byName(elements.filter((each) => !found.has(each) && mayBe(each)))) {
      const alike = group.filter((each, n) => [group[n - 1], group[n + 1]].some((other) => isAlike(each, other)));
      if (!isLayout(group)) for (const each of alike) found.add(each);
    }
    return found;
  }

  // Boxes that look alike may be the frame of a list: a bar above it, the list, and a bar below.
  function isLayout(boxes) {
    const total = boxes.reduce((sum, each) => sum + each.leaves.length, 0);
    const lists = boxes.length <= 5 ? boxes.filter(holdsList) : [];
    return lists.some((each) => boxes.length === 2 || 2 * each.leaves.length > total);
  }

  // By tag, and by the class that each shares with the most others.
  function byName(boxes) {
    const counts = new Map();
    for (const box of boxes) for (const name of box.copy.classList) counts.set(name, (counts.get(name) ?? 0) + 1);
    const groups = new Map();
    for (const box of boxes) {
      const [name] = [...box.copy.classList].sort((a, b) => counts.get(b) - counts.get(a));
      const key = `${box.tag} ${name}`;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(box);
    }
    return groups.values();
  }

  function isAlike(box, other) {
    if (!other) return false;
    const shapeOf = (each) =>
      new Set(each.elements.flatMap((child) => [child.tag, ...child.elements.map(({ tag }) => `${child.tag} ${tag}`)]));
    const [own, its] = [shapeOf(box), shapeOf(other)];
    const shared = [...own].filter((each) => its.has(each)).length;
    return 2 * shared >= own.size + its.size - shared;
  }

  function holdsList(box) {
    for (const each of box) {
      const { elements } = each;
      if (elements.some((child) => child.isRecord)) return true;
      if (elements.filter((child) => child.copy.matches(ROWS)).length > 1) return true;
      const full = elements.filter((child) => child.leaves.length && !child.copy.matches(CELLS));
      const isEntry = (child) => child.leaves.length > 1 || child.copy.matches(ROWS);
      if ([...byName(full.filter(isEntry))].some((group) => group.length > 2)) return true;
    }
    return false;
  }

  // For each of some records, the leaves that none of the others has.
  function marksOf(boxes) {
    const counts = new Map();
    for (const box of boxes) for (const leaf of new Set(box.leaves)) counts.set(leaf, (counts.get(leaf) ?? 0) + 1);
    return new Map([...boxes].map((box) => [box, box.leaves.filter((leaf) => counts.get(leaf) === 1)]));
  }

  // Whether a record has only been filled in or updated. Pages reuse an element for another record too.
  function isSame(old, now, marks) {
    const [fewer, more] = [old.leaves, now.leaves].sort((a, b) => a.length - b.length);
    const known = new Set(more);
    const shared = fewer.filter((leaf) => known.has(leaf)).length / fewer.length;
    const name = marks.get(old)[0];
    const keepsName = name !== undefined && marks.get(now).includes(name);
    if (old.node === now.node) return shared === 1 || (keepsName && name === marks.get(now)[0] && shared >= 0.5);
    return keepsName && (shared === 1 || (fewer.length >= 20 && shared >= 0.8));
  }

  return { among, holdsList, marksOf, isSame };
})();
