// The form that sets the banner, and its preview.
import {call} from './api.js';
import {byId, say, whileBusy} from './dom.js';

const API = '/api/v1/admin/banner';
const form = byId('compose');
const preview = byId('preview');
const {message, level, until} = form.elements;

function showPreview() {
  preview.textContent = message.value.trim() || 'Your message appears here.';
  preview.dataset.level = level.value;
}

function complain({field, message: text} = {}) {
  for (const input of [message, until]) {
    input.ariaInvalid = input.name === field ? 'true' : null;
    say(byId(`${input.name}-error`), input.name === field ? text : null);
  }
  const input = [message, until].find(input => input.name === field);
  say(byId('error'), input ? null : text);
  input?.focus();
}

function change(button, method, body) {
  whileBusy(button, async () => {
    complain();
    document.dispatchEvent(new CustomEvent('banner', {detail: await call(method, API, body)}));
  }, complain);
}

form.addEventListener('input', showPreview);
form.addEventListener('submit', event => {
  event.preventDefault();
  if (until.validity.badInput) {
    complain({field: 'until', message: 'Give both a date and a time, or neither.'});
    return;
  }
  const end = until.value ? new Date(until.value).toISOString() : null;
  change(form.querySelector('[type=submit]'), 'PUT', {message: message.value, level: level.value, until: end});
});
document.addEventListener('click', ({target}) => target.id === 'remove' && change(target, 'DELETE'));

if (until.dataset.value) {
  const end = new Date(until.dataset.value);
  until.value = new Date(end - end.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
showPreview();
