// Narrows the cards to a category, and to the words in the search field.
import {byId} from './dom.js';

const field = byId('search');
let category = '';

/** So that "cafe" finds "Café". */
const plain = text => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** To be called again whenever the cards have changed. */
export function narrow() {
  const buttons = [...byId('categories').children];
  if (!buttons.some(button => button.value === category)) {
    category = '';
  }
  buttons.forEach(button => (button.ariaPressed = String(button.value === category)));

  const words = plain(field.value).split(/\s+/).filter(Boolean);
  const cards = [...document.querySelectorAll('[data-app]')];
  for (const card of cards) {
    const text = plain(card.dataset.words);
    card.hidden = (category !== '' && card.dataset.category !== category) || !words.every(word => text.includes(word));
  }
  for (const group of document.querySelectorAll('.group')) {
    group.hidden = !group.querySelector('[data-app]:not([hidden])');
  }

  const found = cards.filter(card => !card.hidden).length;
  const count = words.length > 0 || category !== '' ? `${found} of ${cards.length} apps shown` : '';
  byId('finder').hidden = cards.length === 0;
  byId('no-match').hidden = found > 0 || cards.length === 0;
  if (byId('matches').textContent !== count) {
    byId('matches').textContent = count;
  }
}

field.addEventListener('input', narrow);

// Enter goes to the first match and launches nothing, since a launch can cost money.
byId('finder').addEventListener('submit', event => {
  event.preventDefault();
  const first = document.querySelector('[data-app]:not([hidden])');
  (first?.querySelector('.primary:not(:disabled)') ?? first)?.focus();
});

document.addEventListener('click', ({target}) => {
  if (target.matches('#categories button')) {
    category = target.value;
    narrow();
  }
});

byId('no-match').querySelector('button').addEventListener('click', () => {
  category = '';
  field.value = '';
  narrow();
  field.focus();
});

document.addEventListener('keydown', event => {
  if (event.key === '/' && !event.ctrlKey && !event.metaKey && !event.target.closest('input, dialog')) {
    event.preventDefault();
    field.select();
    field.focus();
  }
});
