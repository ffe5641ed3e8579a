// Keeps the parts of a console page that have `data-live` current, from the event stream at the page's own address.
import {follow, polish} from './common.js';

let release;

/** Changes only what differs, so that focus, ticks, scrolling and selected text stay as they are. */
function mend(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) {
      shown.nodeValue = fresh.nodeValue;
    }
    return;
  }
  for (const name of shown.getAttributeNames().filter(name => name !== 'open' && !fresh.hasAttribute(name))) {
    shown.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (shown.getAttribute(name) !== value) {
      shown.setAttribute(name, value);
    }
  }
  const kindOf = node => `${node.nodeName} ${node.dataset?.key ?? ''}`;
  const spare = Map.groupBy(shown.childNodes, kindOf);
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

function show(html) {
  const fresh = new DOMParser().parseFromString(html, 'text/html').body;
  polish(fresh);
  for (const part of fresh.querySelectorAll('[data-live]')) {
    mend(document.getElementById(part.id), part);
  }
  document.dispatchEvent(new Event('live'));
}

/** Follows the page as its address now describes it. */
export function refollow() {
  release?.();
  release = follow(location.pathname + location.search, show);
}

if (document.querySelector('[data-live]')) {
  refollow();
}
