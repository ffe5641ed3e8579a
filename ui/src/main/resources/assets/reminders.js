// Tells a user who is in an app, with the launcher in another tab, that a session is about to stop.
import {call} from './api.js';
import {byId} from './dom.js';

/** A hidden tab has no stream, so it asks. */
const PAUSE_MS = 30000;

const title = document.title;
const offer = byId('remind');

/** For each session, the stop that it was last announced for. */
const announced = new Map();

function announce(session) {
  if (announced.get(session.id) === session.stopsAt || window.Notification?.permission !== 'granted') {
    return;
  }
  announced.set(session.id, session.stopsAt);
  const time = new Date(session.stopsAt).toLocaleTimeString([], {timeStyle: 'short'});
  const app = byId(`title-${session.app}`)?.textContent ?? session.app;
  const idle = session.stopReason === 'Idle';
  const limit = session.stopReason === 'BudgetSpent' ? 'The budget is spent.' : 'It reaches its time limit.';
  const notice = new Notification(`${session.name ?? app} ${idle ? 'sleeps' : 'stops'} at ${time}`, {
    tag: session.id,
    body: idle ? 'Use it to keep it awake.' : `${limit} Save your work.`,
  });
  notice.onclick = () => window.focus();
}

async function lookFromAfar() {
  if (document.hidden && document.querySelector('.ends')) {
    const ending = (await call('GET', '/api/v1/sessions')).items.filter(session => session.stopsSoon);
    flag(ending.length > 0);
    ending.forEach(announce);
  }
}

function flag(ending) {
  document.title = ending ? `Stopping soon · ${title}` : title;
}

/** Follows the cards. */
export function remind() {
  flag(document.querySelector('.ends.notice') !== null);
  offer.hidden = window.Notification?.permission !== 'default' || !document.querySelector('.ends');
}

// A look that fails is made up for by the next.
const look = () => lookFromAfar().catch(() => null);

offer.querySelector('button').addEventListener('click', () => Notification.requestPermission().then(remind));
document.addEventListener('visibilitychange', look);
setInterval(look, PAUSE_MS);
remind();
