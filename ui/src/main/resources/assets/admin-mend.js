// Brings a part of a page up to date in place.

const SET_IN_THE_BROWSER = ['open', 'style'];

/** Changes only what differs, so that focus, ticks, scrolling and selected text stay as they are. */
export function mend(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) {
      shown.nodeValue = fresh.nodeValue;
    }
    return;
  }
  for (const name of shown.getAttributeNames().filter(name => !SET_IN_THE_BROWSER.includes(name) && !fresh.hasAttribute(name))) {
    shown.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (shown.getAttribute(name) !== value) {
      shown.setAttribute(name, value);
    }
  }
  const kindOf = node => `${node.nodeName} ${node.dataset?.key ?? ''}`;
  const spare = new Map();
  shown.childNodes.forEach(node => spare.get(kindOf(node))?.push(node) ?? spare.set(kindOf(node), [node]));
  const pairs = [...fresh.childNodes].map(node => [spare.get(kindOf(node))?.shift(), node]);
  [...spare.values()].flat().forEach(node => node.remove());
  const focused = document.activeElement;
  pairs.forEach(([old, node], place) => {
    if (shown.childNodes[place] !== (old ?? node)) {
      shown.insertBefore(old ?? node, shown.childNodes[place] ?? null);
    }
    if (old) {
      mend(old, node);
    }
  });
  if (document.activeElement !== focused) {
    focused.focus({preventScroll: true});
  }
}
