// The dialogs that create, restart and delete a session, and that say why one was not started.
import {call, launch} from './api.js';
import {bookmark, byId, say, whileBusy} from './dom.js';

/** The data of the button that opened the dialog, as it was then. A home that is made later is never the one deleted. */
let subject;

/** Wires up a dialog, and returns a function that opens it for a button. */
function dialog(id, fillIn, submit) {
  const element = byId(id);
  const button = element.querySelector('[type=submit]');
  const error = byId(`${id}-error`);
  let refocus;

  element.querySelector('[data-close]').addEventListener('click', () => element.close());
  element.addEventListener('close', () => refocus());
  element.addEventListener('input', () => say(error));
  addEventListener('pagehide', () => element.close());
  element.addEventListener('submit', event => {
    event.preventDefault();
    whileBusy(button, async () => {
      say(error);
      await submit(event.target);
      element.close();
    }, failure => say(error, failure.message));
  });

  return opener => {
    refocus = bookmark(opener);
    subject = {...opener.dataset};
    element.querySelector('form').reset();
    say(error);
    fillIn();
    element.showModal();
  };
}

/** The query that picks the session being named. */
function nameQuery() {
  const name = byId('create-name').value.trim();
  const others = [...byId(`app-${subject.of}`)?.querySelectorAll('[data-name]') ?? []];
  if (!name) {
    throw new Error('Give the session a name.');
  }
  if (others.some(row => row.dataset.name === name)) {
    throw new Error('You already have a session of that name.');
  }
  return `?name=${encodeURIComponent(name)}`;
}

export const askToCreate = dialog(
  'create',
  () => {
    say(byId('create-title'), `New session of ${subject.title}`);
    byId('create-options').hidden = !subject.optionsAt;
  },
  () => launch({api: subject.launchAt + nameQuery(), progress: subject.progressAt + nameQuery()}));

byId('create-options').addEventListener('click', () => {
  try {
    const url = subject.optionsAt + nameQuery();
    byId('create').close();
    htmx.ajax('GET', url, {source: byId(`new-${subject.of}`), target: '#options'});
  } catch (failure) {
    say(byId('create-error'), failure.message);
  }
});

export const askToRestart = dialog(
  'restart',
  () => say(byId('restart-title'), `Restart ${subject.title}?`),
  () => launch(subject));

const tellWhy = dialog('refusal', () => say(byId('refusal-title'), `${subject.title} was not started`), () => launch(subject));

/** In a dialog, since a refusal by a limit or a budget takes some reading. */
export function showRefusal(opener, refusal) {
  byId('refusal-usage').hidden = !refusal.reason?.includes('Budget');
  tellWhy(opener);
  say(byId('refusal-error'), refusal.message);
}

export const askToDelete = dialog(
  'delete',
  () => {
    say(byId('delete-title'), `Delete ${subject.title}?`);
    byId('delete-session').hidden = !subject.session;
    byId('delete-home').hidden = !subject.home;
    byId(subject.session ? 'delete-session' : 'delete-home').querySelector('input').checked = true;
    byId('delete-sure').dispatchEvent(new Event('change'));
  },
  form => call('DELETE', subject[form.elements.what.value]));

byId('delete-sure').addEventListener('change', event => {
  byId('delete').querySelector('[type=submit]').disabled = !event.target.checked;
});
