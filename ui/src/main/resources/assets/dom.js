// What every page does to its elements. Loading it polishes the page.

export const byId = id => document.getElementById(id);

/** Such as "1 home" and "1,200 homes". */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** A child that is a string becomes text, never markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Shows a text in an element, or hides the element if there is none. */
export function say(element, text) {
  element.hidden = !text;
  element.textContent = text ?? '';
}

/** Returns a function that shows a text in the element for a while. */
export function toaster(element, ms) {
  let timer;
  return text => {
    say(element, text);
    clearTimeout(timer);
    timer = setTimeout(() => say(element), ms);
  };
}

/** Does a button's work, unless it is at it already. The button is not disabled, as that would cost it the focus. */
export async function whileBusy(button, work, onFailure) {
  if (button.ariaBusy) {
    return;
  }
  button.ariaBusy = 'true';
  try {
    await work();
  } catch (failure) {
    onFailure(failure);
  } finally {
    button.ariaBusy = null;
  }
}

/**
 * Returns a function that focuses an element, though a live update may have replaced it by then. It goes by `data-key`
 * or id. If the element has gone, as Stop does once it has worked, the nearest thing that was around it stands in.
 */
export function bookmark(element) {
  const selectors = [];
  for (let node = element; node; node = node.parentElement) {
    if (node.dataset.key !== undefined) {
      selectors.push(`[data-key="${CSS.escape(node.dataset.key)}"]`);
    } else if (node.id) {
      selectors.push(`#${CSS.escape(node.id)}`);
    }
  }
  return () => selectors.map(selector => document.querySelector(selector)).some(node => {
    node?.focus({preventScroll: true});
    return node === document.activeElement;
  });
}

/** Makes a change that may replace the focused element. */
export function keepingFocus(change) {
  const refocus = bookmark(document.activeElement);
  change();
  if (document.activeElement === document.body) {
    refocus();
  }
}

/** Puts times in the reader's zone, shows the end of each log, and gives an icon that does not load its initial. */
export function polish(root) {
  for (const time of root.querySelectorAll('time')) {
    const date = new Date(time.dateTime);
    const today = date.toDateString() === new Date().toDateString();
    time.textContent = date.toLocaleString([], {timeStyle: 'short', ...(!today && {dateStyle: 'medium'})});
  }
  for (const log of root.querySelectorAll('pre')) {
    log.scrollTop = log.scrollHeight;
  }
  for (const image of root.querySelectorAll('.icon img')) {
    image.decode().catch(() => image.remove());
  }
}

polish(document);
