// Keeps the cards current, and acts on their buttons.
import {call, follow, launch} from './api.js';
import {byId, keepingFocus, make, polish, toaster, whileBusy} from './dom.js';
import {askToCreate, askToDelete, askToRestart, showRefusal} from './launcher-dialogs.js';
import {showLogs} from './log-dialog.js';
import './options.js';
import {remind} from './reminders.js';
import {narrow} from './search.js';

const complain = toaster(byId('complaint'), 10_000);

/** The markup of each part as the server last sent it, by id. */
const received = new Map();

/** Without the text of its times, which the page has put in the reader's zone. */
const gist = part => part.outerHTML.replace(/(<time[^>]*>)[^<]*/g, '$1');

/** Leaves a part that has not changed alone, with its selection and scroll position. */
function refresh(part) {
  if (received.get(part.id) !== gist(part)) {
    received.set(part.id, gist(part));
    htmx.swap(byId(part.id), part.outerHTML, {swapStyle: 'outerHTML'});
    polish(byId(part.id));
  }
}

/** Makes a list hold these cards, in this order. */
function arrange(fresh) {
  const list = byId(fresh.id);
  [...fresh.children].forEach((card, place) => {
    const shown = byId(card.id) ?? make('article', {id: card.id});
    if (list.children[place] !== shown) {
      list.insertBefore(shown, list.children[place] ?? null);
    }
    refresh(card);
  });
}

function show(html) {
  const board = new DOMParser().parseFromString(html, 'text/html');
  board.querySelectorAll('[data-part]').forEach(refresh);
  for (const card of document.querySelectorAll('[data-app]')) {
    if (board.getElementById(card.id)?.parentElement.id !== card.parentElement.id) {
      received.delete(card.id);
      card.remove();
    }
  }
  board.querySelectorAll('[data-cards]').forEach(arrange);
  narrow();
  remind();
}

const ACTIONS = {
  launch: button => launch(button.dataset).catch(refusal => showRefusal(button, refusal)),
  stop: button => call('DELETE', button.dataset.api),
  extend: button => call('POST', button.dataset.url),
  restart: askToRestart,
  logs: showLogs,
  create: askToCreate,
  delete: askToDelete,
};

byId('main').addEventListener('click', ({target}) => {
  const button = target.closest('[data-action]');
  if (button) {
    complain();
    whileBusy(button, () => ACTIONS[button.dataset.action](button), failure => complain(failure.message));
  }
});

for (const failure of ['htmx:responseError', 'htmx:sendError', 'htmx:timeout']) {
  document.addEventListener(failure, () => complain('The options could not be loaded. Reload the page and try again.'));
}

// The stream's first event repeats the page, and must not replace a button that is being pressed.
for (const part of document.querySelectorAll('[data-part], [data-app]')) {
  received.set(part.id, gist(part));
}
narrow();
follow('/_broker/board', html => keepingFocus(() => show(html)));
