// Sends the forms and buttons of the account, sharing and users pages to the API.
import {call, follow} from './api.js';
import {byId, keepingFocus, polish, say, whileBusy} from './dom.js';

const complaint = byId('complaint');
const live = document.querySelector('[data-follow]');

/** A page that follows a stream shows the change by itself. */
function showChange() {
  if (document.querySelector('[data-live]')) {
    document.querySelector('dialog[open]')?.close();
  } else if (!live) {
    location.reload();
  }
}

/** A field may take its name from a list beside it, as a guest's does. */
function valuesOf(form) {
  const values = Object.fromEntries(new FormData(form));
  for (const field of form.querySelectorAll('[data-named-by]')) {
    values[byId(field.dataset.namedBy).value] = field.value;
  }
  return values;
}

/** The token is in this page alone, and is gone with it. */
function reveal({token}) {
  const dialog = byId('new-token');
  dialog.querySelector('input').value = token;
  dialog.addEventListener('close', showChange);
  dialog.showModal();
}

function attempt(button, error, work) {
  say(error);
  whileBusy(button, work, failure => say(error, failure.message));
}

document.addEventListener('submit', event => {
  const form = event.target;
  if (!form.dataset.post) {
    return;
  }
  event.preventDefault();
  attempt(form.querySelector('[type=submit]'), form.querySelector('.error'), async () => {
    const answer = await call('POST', form.dataset.post, valuesOf(form));
    form.reset();
    (answer.token ? reveal : showChange)(answer);
  });
});

document.addEventListener('click', ({target}) => {
  const button = target.closest('button');
  const {delete: url, guest, ask, user, copy, close} = button?.dataset ?? {};
  if (url) {
    const address = new URL(url, location.href);
    if (guest) {
      address.searchParams.set(guest, button.value);
    }
    attempt(button, complaint, () => call('DELETE', address).then(showChange));
  } else if (ask) {
    const dialog = byId(ask);
    const form = dialog.querySelector('form');
    form.dataset.post = `/api/v1/admin/users/${encodeURIComponent(user)}/${ask}`;
    form.reset();
    say(form.querySelector('.error'));
    dialog.querySelector('[data-who]').textContent = user;
    dialog.showModal();
  } else if (copy) {
    const field = byId(copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (button.textContent = 'Copied'), () => {});
  } else if (close !== undefined) {
    button.closest('dialog').close();
  }
});

if (live) {
  let shown;
  follow(live.dataset.follow, html => {
    if (html !== shown) {
      shown = html;
      keepingFocus(() => live.replaceChildren(...new DOMParser().parseFromString(html, 'text/html').body.children));
      polish(live);
    }
  });
}
