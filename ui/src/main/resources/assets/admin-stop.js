// Picks sessions and stops them. What is stopped is the sessions that were picked, never what a filter matches by then.
import {call, say} from './common.js';

const API = '/api/v1/admin/sessions';
const IN_ONE_CALL = 100;
const MOST_PICKED = 10_000;
const NAMED = 5;
const TOAST_MS = 5000;

const dialog = document.getElementById('stop');
const [cancel, confirm] = dialog.querySelectorAll('button');
const error = dialog.querySelector('.error');
const progress = dialog.querySelector('progress');
const bar = document.getElementById('selection');
const done = document.getElementById('done');

/** Each by its id, with the words that name it. They outlast a turn of the page. */
const picked = new Map();
let asked = new Map();
let toast;

const count = number => `${number.toLocaleString('en')} ${number === 1 ? 'session' : 'sessions'}`;
const boxes = () => [...document.querySelectorAll('#sessions tbody .pick input')];

function tell(text) {
  say(done, text);
  clearTimeout(toast);
  toast = setTimeout(() => say(done), TOAST_MS);
}

function showPicked() {
  if (!bar) {
    return;
  }
  // One that has stopped meanwhile would otherwise stay picked, with no box to take that back.
  document.querySelectorAll('#sessions tbody tr:not(:has(.pick input))').forEach(row => picked.delete(row.dataset.key));
  boxes().forEach(box => (box.checked = picked.has(box.value)));
  const ticked = boxes().filter(box => box.checked).length;
  Object.assign(document.getElementById('pick-all') ?? {}, {
    checked: ticked > 0 && ticked === boxes().length,
    indeterminate: ticked > 0 && ticked < boxes().length,
    disabled: boxes().length === 0,
  });
  const matching = Math.min(Number(document.getElementById('listing').dataset.stoppable), MOST_PICKED);
  say(document.getElementById('pick-matching'), matching > picked.size ? `Select all ${matching.toLocaleString('en')} that match` : null);
  bar.querySelector('strong').textContent = `${count(picked.size)} selected`;
  bar.hidden = picked.size === 0;
}

async function pickMatching() {
  const query = filtersNow();
  const {items} = await call('GET', `${API}?${query}&pageSize=${MOST_PICKED}`);
  if (query === filtersNow()) {
    items.filter(item => item.stoppable).forEach(({id, user, app}) => picked.set(id, `${user} · ${app}`));
    showPicked();
  }
}

function filtersNow() {
  const query = new URLSearchParams(location.search);
  return new URLSearchParams([...query].filter(([name]) => ['q', 'phase', 'app', 'tier', 'nodeLabel', 'user'].includes(name))).toString();
}

function describe() {
  const names = [...asked.values()].slice(0, NAMED);
  if (asked.size > NAMED) {
    names.push(`and ${(asked.size - NAMED).toLocaleString('en')} more`);
  }
  dialog.querySelector('h2').textContent = asked.size === 1 ? 'Stop this session?' : `Stop ${count(asked.size)}?`;
  dialog.querySelector('ul').replaceChildren(...names.map(name => Object.assign(document.createElement('li'), {textContent: name})));
}

function ask(sessions) {
  asked = new Map(sessions);
  describe();
  say(error);
  dialog.showModal();
}

/** Closing the dialog ends it after the call that is under way. Those that fail stay in it, for another try. */
async function stopAll(sessions) {
  const ids = [...sessions.keys()];
  let stopped = 0;
  let failed;
  Object.assign(progress, {max: ids.length, value: 0, hidden: ids.length <= IN_ONE_CALL});
  try {
    for (let next = 0; next < ids.length && dialog.open && sessions === asked; next += IN_ONE_CALL) {
      const {items} = await call('POST', `${API}/stop`, {ids: ids.slice(next, next + IN_ONE_CALL)});
      for (const {id, outcome} of items.filter(item => item.outcome !== 'failed')) {
        stopped += outcome === 'stopped' ? 1 : 0;
        sessions.delete(id);
        picked.delete(id);
      }
      progress.value = next + items.length;
      failed ??= items.find(item => item.outcome === 'failed');
      if (items.every(item => item.outcome === 'failed')) {
        break;
      }
    }
    if (failed) {
      throw new Error(failed.detail);
    }
    if (sessions === asked) {
      dialog.close();
    }
    tell(`Stopped ${count(stopped)}.`);
  } catch (failure) {
    describe();
    const text = `${stopped > 0 ? `Stopped ${count(stopped)}, but not the rest. ` : ''}${failure.message}`;
    dialog.open ? say(error, text) : tell(text);
  } finally {
    progress.hidden = true;
    showPicked();
  }
}

dialog.addEventListener('submit', async event => {
  event.preventDefault();
  if (!confirm.ariaBusy) {
    confirm.ariaBusy = 'true';
    say(error);
    await stopAll(asked);
    confirm.ariaBusy = null;
  }
});
cancel.addEventListener('click', () => dialog.close());

document.addEventListener('change', ({target}) => {
  if (target.closest('.pick')) {
    for (const box of target.id === 'pick-all' ? boxes() : [target]) {
      if (target.checked) {
        picked.set(box.value, box.closest('tr').querySelector('[data-what]').dataset.what);
      } else {
        picked.delete(box.value);
      }
    }
    showPicked();
  }
});

document.addEventListener('click', ({target}) => {
  const button = target.closest('button');
  if (button?.dataset.stop) {
    ask([[button.dataset.stop, button.dataset.what]]);
  } else if (button?.id === 'stop-picked') {
    ask(picked);
  } else if (button?.id === 'pick-matching') {
    pickMatching().catch(failure => tell(failure.message));
  } else if (button?.id === 'pick-none') {
    picked.clear();
    showPicked();
  }
});

// Other filters would hide what is picked, so they begin with nothing.
let pickedUnder = filtersNow();
document.addEventListener('relist', () => {
  if (pickedUnder !== filtersNow()) {
    pickedUnder = filtersNow();
    picked.clear();
    showPicked();
  }
});
document.addEventListener('live', showPicked);
showPicked();
