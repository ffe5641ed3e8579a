// Picks sessions and stops them. What is stopped is the sessions that were picked, never what a filter matches by then.
import {selection, tell} from './admin-selection.js';
import {call} from './api.js';
import {byId, counted, make, say, whileBusy} from './dom.js';

const API = '/api/v1/admin/sessions';
const IN_ONE_CALL = 100;
const MOST_PICKED = 10_000;
const NAMED = 5;

const dialog = byId('stop');
const [cancel, confirm] = dialog.querySelectorAll('button');
const error = dialog.querySelector('.error');
const progress = dialog.querySelector('progress');

/** What the dialog asks about: each by its id, with the words that name it. */
let asked = new Map();

const count = number => counted(number, 'session');

/** A session's own page has no list. */
const list = byId('selection') && selection('session', {
  filters: ['q', 'phase', 'app', 'tier', 'nodeLabel', 'user'],
  offer(soFar) {
    const matching = Math.min(Number(byId('listing').dataset.stoppable), MOST_PICKED);
    return matching > soFar ? `Select all ${matching.toLocaleString('en')} that match` : null;
  },
  async matching(query) {
    const {items} = await call('GET', `${API}?${query}&pageSize=${MOST_PICKED}`);
    return items.filter(item => item.stoppable).map(({id, user, app}) => [id, `${user} · ${app}`]);
  },
});

function describe() {
  const names = [...asked.values()].slice(0, NAMED);
  if (asked.size > NAMED) {
    names.push(`and ${(asked.size - NAMED).toLocaleString('en')} more`);
  }
  dialog.querySelector('h2').textContent = asked.size === 1 ? 'Stop this session?' : `Stop ${count(asked.size)}?`;
  dialog.querySelector('ul').replaceChildren(...names.map(name => make('li', {}, name)));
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
        list?.picked.delete(id);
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
    list?.showPicked();
  }
}

dialog.addEventListener('submit', event => {
  event.preventDefault();
  say(error);
  whileBusy(confirm, () => stopAll(asked), failure => say(error, failure.message));
});
cancel.addEventListener('click', () => dialog.close());
byId('stop-picked')?.addEventListener('click', () => ask(list.picked));
byId('main').addEventListener('click', ({target}) => target.dataset.stop && ask([[target.dataset.stop, target.dataset.what]]));
