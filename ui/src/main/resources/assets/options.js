// The options dialog. htmx loads its form; this sends it, and puts errors beside their fields.
import {launch} from './api.js';
import {bookmark, byId, polish, say, whileBusy} from './dom.js';

const PARAM = 'params.';

const dialog = byId('options');
let refocus;

function isChanged(field) {
  if (field.matches('select')) {
    return !field.selectedOptions[0].defaultSelected;
  }
  return field.type === 'text' ? field.value !== field.defaultValue : field.checked !== field.defaultChecked;
}

/** Only what was changed is sent, so that the rest goes on following the app's defaults. */
function choicesIn(form) {
  const choices = {params: {}};
  if (form.querySelector('#gone-tag')) {
    // What is shown is itself a change from what was saved.
    choices.imageTag = form.elements.imageTag.value.trim() || form.elements.imageTag.placeholder;
  }
  for (const field of [...form.querySelectorAll('input, select')].filter(isChanged)) {
    if (field.name.startsWith(PARAM)) {
      choices.params[field.name.slice(PARAM.length)] = field.type === 'checkbox' ? field.checked : field.value;
    } else if (field.name === 'imageTag') {
      choices.imageTag = field.value.trim() || field.placeholder;
    } else if (field.checked) {
      choices.nodeTier = field.value;
    }
  }
  return choices;
}

function showError(form, error) {
  const field = [...form.querySelectorAll('[data-field]')].find(each => each.dataset.field === error.field);
  const place = field?.querySelector('.error') ?? byId('options-error');
  say(place, error.message);
  place.scrollIntoView({block: 'nearest'});
  const input = field?.querySelector('input:checked') ?? field?.querySelector('input, select');
  if (input) {
    input.ariaInvalid = 'true';
    input.focus();
  }
}

document.addEventListener('htmx:beforeRequest', event => {
  refocus = bookmark(event.detail.elt);
});

dialog.addEventListener('htmx:afterSwap', () => {
  polish(dialog);
  if (!dialog.open) {
    dialog.showModal();
    dialog.querySelector(dialog.querySelector('#gone-tag') ? '#image-tag' : 'input[type=radio]:checked')?.focus();
  }
});

dialog.addEventListener('click', event => {
  if (event.target.closest('[data-close]')) {
    dialog.close();
  }
});

dialog.addEventListener('close', () => refocus());

addEventListener('pagehide', () => dialog.close());

dialog.addEventListener('submit', event => {
  event.preventDefault();
  const form = event.target;
  form.querySelectorAll('.fields [role=alert]').forEach(error => say(error));
  form.querySelectorAll('[aria-invalid]').forEach(input => input.removeAttribute('aria-invalid'));
  whileBusy(form.querySelector('[type=submit]'), () => launch(form.dataset, choicesIn(form)), error => showError(form, error));
});
