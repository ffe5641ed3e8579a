// Follows one session until it runs, and then gives way to it.
import {call, follow} from './api.js';
import {byId, polish, say} from './dom.js';
import {showLogs} from './log-dialog.js';
import {showTimeline} from './timeline.js';

/** The pauses before each reload, for when the app's address keeps answering with this page. Then it takes a click. */
const RELOAD_PAUSES_MS = [0, 250, 500, 1000, 2000];
const RELOAD_RECORD = 'podbroker.reload';
const RELOAD_TAKES_AT_MOST_MS = 10000;

const USUAL_MESSAGES = {
  Stopped: 'This session is not running.',
  Queued: 'Waiting for room to start.',
  Starting: 'Getting your session ready. It opens here as soon as it answers.',
  Running: 'Opening…',
  Sleeping: 'This session went to sleep. Start it to carry on.',
  Stopping: 'This session is shutting down.',
  Failed: 'This session could not be started.',
};

const page = byId('progress').dataset;
let reloads = reloadsSoFar();
let unfollow = () => {};
let leaving;

/** How many reloads in a row led to this page. Without storage they cannot be counted, so only the first is made. */
function reloadsSoFar() {
  if (performance.getEntriesByType('navigation')[0]?.type !== 'reload') {
    return 0;
  }
  try {
    const last = JSON.parse(sessionStorage.getItem(RELOAD_RECORD));
    return last && performance.timeOrigin - last.at < RELOAD_TAKES_AT_MOST_MS ? last.count : 0;
  } catch {
    return RELOAD_PAUSES_MS.length;
  }
}

function reload() {
  try {
    sessionStorage.setItem(RELOAD_RECORD, JSON.stringify({count: reloads + 1, at: Date.now()}));
  } finally {
    location.reload();
  }
}

function enter(session) {
  if (page.inPlace !== 'true') {
    leaving ??= setTimeout(() => location.replace(session.url));
  } else if (reloads < RELOAD_PAUSES_MS.length) {
    leaving ??= setTimeout(reload, RELOAD_PAUSES_MS[reloads]);
  } else {
    say(byId('message'), 'The session is running, but could not be reached from here yet.');
    byId('open').hidden = false;
  }
}

function show(session) {
  const {phase} = session;
  const waiting = phase === 'Starting' || phase === 'Queued';
  const [summary, ...log] = (session.message?.trim() || USUAL_MESSAGES[phase]).split('\n');
  page.phase = phase;
  byId('phase').dataset.tone = phase;
  say(byId('phase'), phase);
  say(byId('message'), summary);
  say(byId('reason'), phase === 'Failed' ? session.reason : null);
  say(byId('log'), log.join('\n'));
  polish(byId('progress'));
  showTimeline(session);
  byId('show-logs').hidden = phase !== 'Starting' && phase !== 'Failed';
  byId('start').hidden = !['Stopped', 'Stopping', 'Sleeping'].includes(phase);
  byId('retry').hidden = phase !== 'Failed';
  byId('cancel').hidden = !waiting;
  byId('open').hidden = true;
  if (phase === 'Running') {
    enter(session);
  } else if (!waiting && (document.activeElement === document.body || document.activeElement.hidden)) {
    byId(phase === 'Failed' ? 'retry' : 'start').focus();
  }
}

/** The stream is begun anew after the launch, so that no event from before it can overwrite its answer. */
async function start() {
  unfollow();
  say(byId('error'));
  show({phase: 'Starting'});
  try {
    show(await call('PUT', page.api));
  } catch (error) {
    show(JSON.parse(page.session));
    say(byId('error'), error.message);
  }
  unfollow = follow(page.events, show);
}

async function cancel() {
  try {
    await call('DELETE', page.api);
    location.replace(byId('home').href);
  } catch (error) {
    say(byId('error'), error.message);
  }
}

for (const id of ['start', 'retry']) {
  byId(id).addEventListener('click', () => {
    reloads = 0;
    start();
  });
}
byId('open').addEventListener('click', reload);
byId('cancel').addEventListener('click', cancel);

if (byId('show-logs').dataset.logs) {
  byId('show-logs').addEventListener('click', event => showLogs(event.target));
  if (location.hash === '#logs' && page.inPlace !== 'true') {
    showLogs(byId('show-logs'));
  }
}

if (page.start === 'true' && reloads < RELOAD_PAUSES_MS.length) {
  start();
} else {
  show(JSON.parse(page.session));
  unfollow = follow(page.events, show);
}
