// Picks homes and purges them. What is deleted is what the dry run showed, by UID, never what a filter matches by then.
import {call, say} from './common.js';

const API = '/api/v1/admin/homes';
const FILTERS = ['q', 'user', 'app', 'state', 'unusedFor'];
const PURGEABLE = ['Idle', 'AppDeleted', 'SessionDeleted'];
const MOST_PICKED = 500;
const TOAST_MS = 5000;

const byId = id => document.getElementById(id);
const dialog = byId('purge');
const [cancel, confirm] = dialog.querySelectorAll('button');
const sure = dialog.querySelector('input');
const error = dialog.querySelector('.error');
const bar = byId('selection');

/** UIDs. They outlast a turn of the page. */
const picked = new Set();
/** What the dialog shows, once its dry run has answered. */
let plan;
let opened = 0;
let toast;

const count = number => `${number.toLocaleString('en')} ${number === 1 ? 'home' : 'homes'}`;
const boxes = () => [...document.querySelectorAll('#homes tbody .pick input')];
const make = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};

function size(bytes) {
  const power = bytes < 1024 ? 0 : Math.floor(Math.log2(bytes) / 10);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'][power]}`;
}

function tell(text) {
  say(byId('done'), text);
  clearTimeout(toast);
  toast = setTimeout(() => say(byId('done')), TOAST_MS);
}

/** The console's script asks for the list anew whenever the address may have changed. */
function refresh() {
  dispatchEvent(new PopStateEvent('popstate'));
}

function filtersNow() {
  return new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => FILTERS.includes(name))).toString();
}

function showPicked() {
  document.querySelectorAll('#homes tbody tr:not(:has(.pick input))').forEach(row => picked.delete(row.dataset.key));
  boxes().forEach(box => (box.checked = picked.has(box.value)));
  const ticked = boxes().filter(box => box.checked).length;
  Object.assign(byId('pick-all') ?? {}, {
    checked: ticked > 0 && ticked === boxes().length,
    indeterminate: ticked > 0 && ticked < boxes().length,
    disabled: boxes().length === 0,
  });
  const total = Number(byId('homes')?.dataset.total ?? 0);
  const more = total > document.querySelectorAll('#homes tbody tr').length && picked.size < Math.min(total, MOST_PICKED);
  say(byId('pick-matching'), more ? `Select ${total > MOST_PICKED ? `the first ${MOST_PICKED}` : 'all'} that match` : null);
  bar.querySelector('strong').textContent = `${count(picked.size)} selected`;
  bar.hidden = picked.size === 0;
}

async function pickMatching() {
  const filters = filtersNow();
  const query = new URLSearchParams(filters);
  query.set('state', query.get('state') ?? PURGEABLE);
  query.set('sort', new URLSearchParams(location.search).get('sort') ?? 'user');
  query.set('pageSize', MOST_PICKED);
  const {items} = await call('GET', `${API}?${query}`);
  if (filters === filtersNow()) {
    picked.clear();
    items.filter(home => PURGEABLE.includes(home.state)).forEach(home => picked.add(home.uid));
    showPicked();
  }
}

function describe(title, summary, homes = [], kept = []) {
  byId('purge-title').textContent = title;
  say(byId('purge-summary'), summary);
  dialog.querySelector('tbody').replaceChildren(...homes.map(home => make('tr',
    make('td', home.user ?? 'Unknown owner'),
    make('td', make('code', home.location)),
    make('td', home.bytes === null ? '–' : size(home.bytes)),
    make('td', home.usedAt ? new Date(home.usedAt).toLocaleDateString([], {dateStyle: 'medium'}) : 'Not known'))));
  byId('purge-kept').replaceChildren(...kept.map(home => make('li', `Not deleted: ${home.location ?? home.uid}. ${home.detail}`)));
  byId('purge-list').hidden = byId('purge-sure').hidden = confirm.hidden = homes.length === 0;
  confirm.textContent = `Delete ${count(homes.length)}`;
  cancel.textContent = homes.length === 0 ? 'Close' : 'Cancel';
}

async function dryRun(uids) {
  const turn = ++opened;
  plan = undefined;
  sure.checked = false;
  say(error);
  describe('Dry run', 'Looking at the homes…');
  dialog.showModal();
  try {
    const answer = await call('POST', `${API}/dry-run`, {uids});
    if (turn === opened) {
      plan = answer;
      const {items, bytes, kept} = answer;
      const summary = items.length === 0 ? 'None of these homes can be deleted.' : `Nothing has been deleted yet. A purge would delete ${count(items.length)}, ${size(bytes)} in all.`;
      describe('Dry run', summary, items, kept);
    }
  } catch (failure) {
    if (turn === opened) {
      describe('Dry run', 'Nothing has been deleted.');
      say(error, failure.message);
    }
  }
}

/** A long purge takes several calls. Closing the dialog ends it after the one that is under way. */
async function purge(shown) {
  const request = {uids: shown.items.map(home => home.uid), confirm: shown.confirm};
  const watched = () => dialog.open && plan === shown;
  let deleted = 0;
  try {
    let items;
    let progress;
    do {
      ({items} = await call('POST', `${API}/purge`, request));
      progress = items.filter(home => home.outcome === 'deleted').length;
      deleted += progress;
    } while (watched() && progress > 0 && items.some(home => home.outcome === 'notTried') && !items.some(home => home.outcome === 'failed'));
    const kept = items.filter(home => !['deleted', 'gone'].includes(home.outcome));
    items.filter(home => !kept.includes(home)).forEach(home => picked.delete(home.uid));
    if (kept.length > 0 && watched()) {
      describe('Some homes were not deleted', `Deleted ${count(deleted)}.`, [], kept);
      cancel.focus();
    } else {
      if (watched()) {
        dialog.close();
        byId('main').focus({preventScroll: true});
      }
      tell(`Deleted ${count(deleted)}.`);
    }
  } catch (failure) {
    const text = `${deleted > 0 ? `Deleted ${count(deleted)}, but not the rest. ` : ''}${failure.message}`;
    watched() ? say(error, text) : tell(text);
  } finally {
    refresh();
    showPicked();
  }
}

dialog.addEventListener('submit', async event => {
  event.preventDefault();
  if (plan?.confirm && !confirm.ariaBusy) {
    confirm.ariaBusy = 'true';
    say(error);
    await purge(plan);
    confirm.ariaBusy = null;
  }
});
cancel.addEventListener('click', () => dialog.close());

document.addEventListener('change', ({target}) => {
  if (target.closest('.pick')) {
    const {checked} = target;
    (target.id === 'pick-all' ? boxes() : [target]).forEach(box => (checked ? picked.add(box.value) : picked.delete(box.value)));
    showPicked();
  }
});

document.addEventListener('click', ({target}) => {
  const button = target.closest('button');
  if (button?.dataset.purge) {
    dryRun([button.dataset.purge]);
  } else if (button?.id === 'purge-picked') {
    dryRun([...picked]);
  } else if (button?.id === 'pick-matching') {
    pickMatching().catch(failure => tell(failure.message));
  } else if (button?.id === 'pick-none') {
    picked.clear();
    showPicked();
  } else if (button?.id === 'refresh') {
    refresh();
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
