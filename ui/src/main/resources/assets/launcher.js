// Keeps the cards current, and acts on their buttons.
import {call, follow, launch, polish, say} from './common.js';
import {askToCreate, askToDelete} from './dialogs.js';
import './options.js';
import {remind} from './reminders.js';

const COMPLAINT_MS = 10000;

const cards = document.getElementById('cards');
const complaint = document.getElementById('complaint');
let complaintTimer;

/** The markup that the server last sent for each part, by id. */
const received = new Map();

function complain(text) {
  say(complaint, text);
  clearTimeout(complaintTimer);
  complaintTimer = setTimeout(() => say(complaint), COMPLAINT_MS);
}

/** Leaves a part that has not changed alone, with its selection and scroll position. */
function refresh(part) {
  const html = part.outerHTML;
  if (received.get(part.id) !== html) {
    received.set(part.id, html);
    htmx.swap(document.getElementById(part.id), html, {swapStyle: 'outerHTML'});
    polish(document.getElementById(part.id));
  }
}

function show(html) {
  const board = new DOMParser().parseFromString(html, 'text/html');
  const fresh = [...board.getElementById('cards').children];
  const focused = document.activeElement;
  const focusedCard = focused.closest('.card');

  refresh(board.getElementById('summary'));
  refresh(board.getElementById('leftovers'));
  for (const card of [...cards.children].filter(card => !board.getElementById(card.id))) {
    received.delete(card.id);
    card.remove();
  }
  fresh.forEach((card, place) => {
    const shown = document.getElementById(card.id) ?? Object.assign(document.createElement('article'), {id: card.id});
    if (cards.children[place] !== shown) {
      cards.insertBefore(shown, cards.children[place] ?? null);
    }
    refresh(card);
  });
  remind();

  // The focused button may have moved or gone, as Stop does once it has worked.
  if (focusedCard && document.activeElement === document.body) {
    (document.getElementById(focused.id) ?? document.getElementById(focusedCard.id))?.focus({preventScroll: true});
  }
}

const ACTIONS = {
  launch: button => launch(button.closest('[data-api]').dataset),
  stop: button => call('DELETE', button.closest('[data-api]').dataset.api),
  extend: button => call('POST', button.dataset.url),
  create: askToCreate,
  delete: askToDelete,
};

document.querySelector('main').addEventListener('click', async event => {
  const button = event.target.closest('[data-action]');
  if (!button || button.ariaBusy) {
    return;
  }
  button.ariaBusy = 'true';
  say(complaint);
  try {
    await ACTIONS[button.dataset.action](button);
  } catch (error) {
    complain(error.message);
  } finally {
    button.ariaBusy = null;
  }
});

for (const failure of ['htmx:responseError', 'htmx:sendError', 'htmx:timeout']) {
  document.addEventListener(failure, () => complain('The options could not be loaded. Reload the page and try again.'));
}

// The stream's first event repeats the page, and must not replace a button that is being pressed.
for (const part of [...document.querySelectorAll('#summary, #leftovers'), ...cards.children]) {
  received.set(part.id, part.outerHTML);
}
follow('/_broker/board', show);
