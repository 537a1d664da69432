// Merges what the page shows now into what it has shown, so that each record stands once and in order.
const merge = (() => {
  const CONTROLS = "button, [role=button], [role=tab], a:not([href]), a[href='#'], a[href^='javascript:']";
  const PASSING = "dialog, [role=dialog], [role=status], [role=alert], [role=progressbar], [hidden]";
  const BUSY = /loading|loader|spinner|skeleton|placeholder/i;
  const withoutNumbers = (box) => box.leaves.join(" ").replace(/\d[\d.,]*/g, "");

  class Merge {
    // After a press, a text that is replaced is kept as well. Otherwise it is a clock or a carousel.
    constructor(root, isPress) {
      this.isPress = isPress;
      this.shown = new Set(root.leaves);
    }

    // Both are the same part of the page. Return `now`, with what it has lost put back.
    boxes(old, now) {
      if (old.key !== now.key) {
        if (isCounter(old, now)) return now;
        now.setChildren(this.children(old.children, now.children));
      } else {
        now.children.forEach((child, n) => this.boxes(old.children[n], child));
      }
      now.isRecord ||= old.isRecord;
      // What was on show stays so, as the first tab does when the second is opened.
      if (now.tag && now.copy.hasAttribute("hidden") && isContent(old)) {
        now.copy.removeAttribute("hidden");
      }
      return now;
    }

    children(olds, nows) {
      for (const each of [...records.among(olds), ...records.among(nows)]) each.isRecord = true;
      const earlier = pairs(olds, nows);
      const later = new Map([...earlier].map(([now, old]) => [old, now]));
      const stays = (old) => later.has(old) || (old.isLost ||= this.isWorthKeeping(old));
      const kept = olds.filter(stays);
      const places = new Map(kept.map((old, n) => [old, n]));

      // What is new goes before the next thing that was there already, but after all that it replaces.
      const floor = kept.findLastIndex((old) => old.isLost && !later.has(old)) + 1;
      const before = Array.from({ length: kept.length + 1 }, () => []);
      let next = kept.length;
      for (const now of nows.toReversed()) {
        const old = earlier.get(now);
        if (old && (old.tag || old.own)) next = Math.min(next, places.get(old));
        if (!old) before[now.leaves.length ? Math.max(next, floor) : next].push(now);
      }
      const merged = kept.map((old) => (later.has(old) ? this.boxes(old, later.get(old)) : old));
      return before.flatMap((added, n) => [...added.reverse(), ...merged.slice(n, n + 1)]);
    }

    isWorthKeeping(box) {
      if (!box.leaves.length || box.copy.matches?.(PASSING) || isBusy(box)) return false;
      if (box.isRecord) return !isPageNumber(box);
      if (box.leaves.every((leaf) => this.shown.has(leaf))) return false;
      return records.holdsList(box) || (this.isPress && hasProse(box));
    }
  }

  const isBusy = (box) =>
    box.leaves.length === 1 && (/^.{0,40}(\.\.\.|…)$/.test(box.leaves[0]) || (box.tag && BUSY.test(namesOf(box.copy))));
  const hasProse = (box) => Boolean(box.own) || (!box.copy.matches?.(CONTROLS) && box.children.some(hasProse));
  const isContent = (box) => !box.copy.matches(PASSING) && !isBusy(box) && hasProse(box);
  const isPageNumber = (box) => !hasProse(box) && !/\p{L}/u.test(box.leaves.join(""));

  // For each box that was there before, that earlier box.
  function pairs(olds, nows) {
    const earlier = new Map();
    const free = new Set(olds);
    const pair = (old, now) => old && free.delete(old) && earlier.set(now, old);

    const byKey = new Map();
    // Of equal ones, those on show come first.
    for (const old of [...olds.filter((each) => !each.isLost), ...olds.filter((each) => each.isLost)]) {
      if (!byKey.has(old.key)) byKey.set(old.key, []);
      byKey.get(old.key).push(old);
    }
    for (const now of nows) pair(byKey.get(now.key)?.shift(), now);

    const changed = nows.filter((now) => !earlier.has(now));
    const shown = olds.filter((old) => !old.isLost && old.isRecord);
    const marks = new Map([...records.marksOf(shown), ...records.marksOf(nows.filter((now) => now.isRecord))]);
    const left = [...free].filter((old) => !old.isLost);
    for (const now of changed) {
      const candidates = left.filter((old) => free.has(old) && old.tag === now.tag);
      const isSame = (old) =>
        old.isRecord && now.isRecord ? records.isSame(old, now, marks) : isSamePart(old, now);
      pair(candidates.find((old) => old.node === now.node && isSame(old)) ?? candidates.find(isSame), now);
    }
    return earlier;
  }

  function isSamePart(old, now) {
    if (!old.leaves.length || !now.leaves.length) return old.node === now.node && !old.isRecord;
    // The last page of a list may have a single record.
    if (old.isRecord || now.isRecord) return old.leaves.every((leaf) => now.leaves.includes(leaf));
    const isNamedAlike = !old.tag || (old.copy.id === now.copy.id && old.copy.classList[0] === now.copy.classList[0]);
    if (!(old.node === now.node || isNamedAlike)) return false;
    if (old.tag && records.holdsList(old)) return old.node === now.node || continuesList(old, now);
    if (isCounter(old, now)) return true;
    const known = new Set(now.leaves);
    return Boolean(old.tag) && old.leaves.some((leaf) => known.has(leaf));
  }

  // Such as "13 to 24 of 300", whose earlier numbers are of no use.
  function isCounter(old, now) {
    if (old.isRecord || old.leaves.length > 20 || withoutNumbers(old) !== withoutNumbers(now)) return false;
    return ![...old].some((each) => (each.tag && each.own) || records.among(each.children).size);
  }

  // Whether both are built of mostly the same elements.
  function continuesList(old, now) {
    const tagsOf = (box) => new Set([...box].map((each) => each.tag));
    const [own, its] = [tagsOf(old), tagsOf(now)];
    return 2 * [...own].filter((tag) => its.has(tag)).length > own.size;
  }

  return (old, now, isPress) => new Merge(now, isPress).boxes(old, now);
})();
