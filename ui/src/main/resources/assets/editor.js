// The app editor's page: reviews as you type, saves, and keeps unsaved text through a reload or a conflict.
import {call} from './api.js';
import {byId, say, whileBusy} from './dom.js';
import {difference} from './editor-difference.js';
import {showReview, showUnchecked} from './editor-review.js';
import {codeEditor} from './editor-text.js';

const SOURCES = '/api/v1/admin/app-sources';
const TYPING_PAUSE_MS = 300;

const {app, version, yaml, user} = byId('editor').dataset;
const [area, saveButton, conflict] = ['yaml', 'save', 'conflict'].map(byId);
const editor = codeEditor(area, (line, column) => (byId('caret').textContent = `Line ${line}, column ${column}`));
const draftKey = `app-draft ${user} ${app ?? ''}`;

/** What the text was begun from. A save names its version. */
let base = {yaml, version};
/** The newest that is known to be stored. */
let stored = base;
let asked = 0;
let typing;

const changed = () => area.value !== base.yaml;

function keepDraft() {
  try {
    if (changed()) {
      sessionStorage.setItem(draftKey, JSON.stringify({text: area.value, base}));
    } else {
      sessionStorage.removeItem(draftKey);
    }
  } catch {
    // Storage is off or full. The question before leaving the page remains.
  }
}

function takeDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(draftKey));
  } catch {
    return null;
  }
}

function showState(words = changed() ? 'Unsaved changes' : '') {
  byId('state').textContent = words;
  byId('revert').disabled = !changed();
}

async function review() {
  const mine = ++asked;
  try {
    const answer = await call('POST', '/api/v1/admin/app-reviews', {yaml: area.value, app});
    if (mine === asked) {
      editor.mark(answer.findings);
      showReview(answer, editor.goTo);
      area.ariaInvalid = answer.valid ? null : 'true';
    }
  } catch (failure) {
    if (mine === asked) {
      showUnchecked(failure.message);
    }
  }
}

function discard() {
  base = stored;
  editor.replace(base.yaml);
  editor.goTo(1);
}

async function showConflict() {
  stored = await call('GET', `${SOURCES}/${app}`);
  byId('theirs').replaceChildren(...difference(base.asStored ?? base.yaml, stored.yaml));
  conflict.returnValue = 'back';
  conflict.showModal();
}

async function store(over) {
  const sent = area.value;
  try {
    stored = await (app ? call('PUT', `${SOURCES}/${app}`, {yaml: sent, version: over}) : call('POST', SOURCES, {yaml: sent}));
  } catch (failure) {
    if (failure.reason !== 'EditConflict') {
      throw failure;
    }
    await showConflict();
    return;
  }
  // The text stays as typed, though a cluster lays it out anew: more may have been typed meanwhile.
  const {name} = stored;
  base = {yaml: sent, version: stored.version, asStored: stored.yaml};
  stored = base;
  keepDraft();
  showState(changed() ? undefined : 'Saved');
  if (!app) {
    location.assign(`/_broker/admin/apps/${name}/edit#registered`);
  }
}

function save(over = base.version) {
  if (area.readOnly || conflict.open) {
    return;
  }
  say(byId('error'));
  whileBusy(saveButton, () => store(over), failure => {
    say(byId('error'), `Not saved. ${failure.message}`);
    byId('error').scrollIntoView({block: 'nearest'});
  });
}

area.addEventListener('input', () => {
  keepDraft();
  showState();
  say(byId('error'));
  asked++;
  clearTimeout(typing);
  typing = setTimeout(review, TYPING_PAUSE_MS);
});
saveButton.addEventListener('click', () => save());
byId('revert').addEventListener('click', discard);
conflict.addEventListener('close', () => {
  if (conflict.returnValue === 'mine') {
    save(stored.version);
  } else if (conflict.returnValue === 'theirs') {
    discard();
  }
});
addEventListener('keydown', event => {
  if ((event.ctrlKey || event.metaKey) && event.key === 's') {
    event.preventDefault();
    save();
  }
});
addEventListener('beforeunload', event => changed() && event.preventDefault());

const draft = area.readOnly ? null : takeDraft();
const restored = draft && draft.text !== yaml;
base = restored ? draft.base : base;
editor.load(restored ? draft.text : yaml);
showState(restored ? 'Unsaved changes, restored' : (location.hash === '#registered' ? 'Registered' : ''));
history.replaceState(null, '', location.pathname);
review();
