// Shows how far a start has come, and how its time compares with the app's usual.
import {byId, say} from './dom.js';

const [QUEUE, MACHINE, IMAGE, APP, DONE] = [0, 1, 2, 3, 4];

/** The step to which a reason belongs. A wait for any other leaves the timeline where it is. */
const STEPS = new Map([
  [QUEUE, 'QueueFull QueueTimeout UserLimitReached'],
  [MACHINE, 'Creating WaitingForOldPod Evicted Scheduling NoNodeFits QuotaExceeded WaitingForNamespace PoolEmpty PodRefused'],
  [MACHINE, 'WaitingForVolume HomeNeverMade ProvidedObjectMissing RefusedByCluster NamespaceTaken NameTaken'],
  [IMAGE, 'PreparingContainer PullingImage ImagePullFailed WaitingForNode'],
  [APP, 'WaitingForApp NotAnswering Crashed OutOfMemory ContainerConfigError CannotStart'],
].flatMap(([step, reasons]) => reasons.split(' ').map(reason => [reason, step])));

const SPOKEN = {done: ', done', current: ', under way', failed: ', failed', ahead: ''};

/** Starts vary, so one is late only well past the usual. */
const LATE_FACTOR = 1.5;
const LATE_MARGIN_MS = 5000;

const page = byId('progress').dataset;
const usual = page.usualMs === undefined ? null : Number(page.usualMs);

/** By this page's own clock, since the reader's may differ from the cluster's. */
let began = page.elapsedMs === undefined ? null : performance.now() - Number(page.elapsedMs);
let reached = MACHINE;
let ticker;

function spell(ms) {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return [minutes > 0 && `${minutes} min`, (minutes === 0 || seconds % 60 > 0) && `${seconds % 60} s`].filter(Boolean).join(' ');
}

/** Undefined for a session that is not on its way, and for a launch that was refused outright. */
function stepOf({phase, reason}) {
  switch (phase) {
    case 'Queued': return QUEUE;
    case 'Starting': return STEPS.get(reason) ?? Math.max(reached, MACHINE);
    case 'Running': return DONE;
    case 'Failed': return STEPS.get(reason);
    default: return undefined;
  }
}

function tick() {
  const elapsed = began === null ? null : performance.now() - began;
  say(byId('elapsed'), elapsed === null ? null : `${spell(elapsed)} so far`);
  byId('meter').hidden = usual === null || elapsed === null;
  if (usual === null) {
    say(byId('usual'), elapsed === null ? null : 'A first start can take a few minutes');
    return;
  }
  const time = spell(Math.max(usual, 1000));
  const late = elapsed > usual * LATE_FACTOR + LATE_MARGIN_MS;
  say(byId('usual'), late ? `Taking longer than the usual ${time}` : `Usually starts in about ${time}`);
  // It is never full before the app answers.
  byId('meter').value = Math.min(elapsed / Math.max(usual, 1000), 1) * 0.95;
}

export function showTimeline(session) {
  const step = stepOf(session);
  const here = session.phase === 'Failed' ? 'failed' : 'current';
  reached = session.phase === 'Starting' ? step : MACHINE;
  byId('timeline').hidden = step === undefined;
  [...byId('timeline').children].forEach((item, place) => {
    const state = place < step ? 'done' : place === step ? here : 'ahead';
    item.dataset.state = state;
    item.ariaCurrent = state === 'current' ? 'step' : null;
    item.lastElementChild.textContent = SPOKEN[state];
  });

  clearInterval(ticker);
  began = session.phase === 'Starting' ? began ?? performance.now() : null;
  byId('timing').hidden = session.phase !== 'Starting' && session.phase !== 'Queued';
  tick();
  if (began !== null) {
    ticker = setInterval(tick, 1000);
  }
}
