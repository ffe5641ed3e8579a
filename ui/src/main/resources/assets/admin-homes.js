// Picks homes and purges them. What is deleted is what the dry run showed, by UID, never what a filter matches by then.
import {selection, tell} from './admin-selection.js';
import {call} from './api.js';
import {byId, counted, make, say, whileBusy} from './dom.js';

const API = '/api/v1/admin/homes';
const PURGEABLE = ['Idle', 'AppDeleted', 'SessionDeleted'];
const MOST_PICKED = 500;

const dialog = byId('purge');
const [cancel, confirm] = dialog.querySelectorAll('button');
const sure = dialog.querySelector('input');
const error = dialog.querySelector('.error');

/** What the dialog shows, once its dry run has answered. */
let plan;
let opened = 0;

const count = number => counted(number, 'home');
const cell = content => make('td', {}, content);

const {picked, showPicked} = selection('home', {
  filters: ['q', 'user', 'app', 'state', 'unusedFor'],
  offer(soFar) {
    const total = Number(byId('homes')?.dataset.total ?? 0);
    const more = total > document.querySelectorAll('#homes tbody tr').length && soFar < Math.min(total, MOST_PICKED);
    return more ? `Select ${total > MOST_PICKED ? `the first ${MOST_PICKED}` : 'all'} that match` : null;
  },
  async matching(query) {
    query.set('state', query.get('state') ?? PURGEABLE);
    query.set('sort', new URLSearchParams(location.search).get('sort') ?? 'user');
    query.set('pageSize', MOST_PICKED);
    const {items} = await call('GET', `${API}?${query}`);
    return items.filter(home => PURGEABLE.includes(home.state)).map(home => [home.uid, home.location]);
  },
});

function size(bytes) {
  const power = bytes < 1024 ? 0 : Math.floor(Math.log2(bytes) / 10);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'][power]}`;
}

/** The console's script asks for the list anew whenever the address may have changed. */
function refresh() {
  dispatchEvent(new PopStateEvent('popstate'));
}

function describe(title, summary, homes = [], kept = []) {
  byId('purge-title').textContent = title;
  say(byId('purge-summary'), summary);
  dialog.querySelector('tbody').replaceChildren(...homes.map(home => make('tr', {},
    cell(home.user ?? 'Unknown owner'),
    cell(make('code', {}, home.location)),
    cell(home.bytes === null ? '–' : size(home.bytes)),
    cell(home.usedAt ? new Date(home.usedAt).toLocaleDateString([], {dateStyle: 'medium'}) : 'Not known'))));
  byId('purge-kept').replaceChildren(...kept.map(home => make('li', {}, `Not deleted: ${home.location ?? home.uid}. ${home.detail}`)));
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

dialog.addEventListener('submit', event => {
  event.preventDefault();
  if (plan?.confirm) {
    say(error);
    whileBusy(confirm, () => purge(plan), failure => say(error, failure.message));
  }
});
cancel.addEventListener('click', () => dialog.close());
byId('purge-picked').addEventListener('click', () => dryRun([...picked.keys()]));
byId('refresh').addEventListener('click', refresh);
byId('listing').addEventListener('click', ({target}) => target.dataset.purge && dryRun([target.dataset.purge]));
