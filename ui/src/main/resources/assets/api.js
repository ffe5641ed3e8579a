// Calls to the API, and its event streams.
import {byId} from './dom.js';

const SHORTEST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;
const REFUSALS = {
  401: 'You are no longer signed in. Reload the page to sign in again.',
  403: 'You no longer have access to this app.',
  404: 'This app has been removed.',
  429: 'Too many of your pages are open for this one to stay current.',
};

/** Resolves to the answer. Rejects with an Error that has the problem's `reason` and `field`. */
export async function call(method, url, body) {
  let response;
  try {
    response = await fetch(url, {
      method,
      headers: {Accept: 'application/json', ...(body && {'Content-Type': 'application/json'})},
      body: body && JSON.stringify(body),
    });
  } catch {
    throw new Error('The broker cannot be reached. Try again shortly.');
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) {
    return answer;
  }
  throw Object.assign(new Error(answer?.detail ?? `The broker answered ${response.status}.`), {field: answer?.field, reason: answer?.reason});
}

/** Launches or restarts the session that an element's data names, and goes to it or to its progress page. */
export async function launch({api, restart, progress}, choices) {
  const session = await (restart ? call('POST', restart, choices) : call('PUT', api, choices));
  location.assign(session.phase === 'Running' ? session.url : progress);
}

/**
 * Passes each event of a stream to `receive`, and returns a function that ends it. A hidden tab lets go of the stream,
 * since browsers allow a host six connections. Every stream begins with the current state, so nothing is missed.
 * `refusals` has the page's own words for a status.
 */
export function follow(url, receive, refusals = {}) {
  const offline = byId('offline');
  const listening = new AbortController();
  let source;
  let timer;
  let pause = SHORTEST_PAUSE_MS;

  function release() {
    clearTimeout(timer);
    source?.close();
  }

  function connect() {
    release();
    if (document.hidden) {
      return;
    }
    source = new EventSource(url);
    source.onmessage = event => {
      pause = SHORTEST_PAUSE_MS;
      offline.hidden = true;
      receive(JSON.parse(event.data));
    };
    // EventSource gives up for good on an error status, such as a proxy's 502 while the broker restarts.
    source.onerror = () => {
      const refused = source.readyState === EventSource.CLOSED;
      release();
      offline.hidden = pause === SHORTEST_PAUSE_MS;
      timer = setTimeout(connect, pause);
      pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
      if (refused) {
        explain();
      }
    };
  }

  // EventSource does not tell why it was refused.
  async function explain() {
    const response = await fetch(url, {method: 'HEAD'}).catch(() => null);
    offline.textContent = {...REFUSALS, ...refusals}[response?.status] ?? 'The broker cannot be reached. Reconnecting…';
  }

  const {signal} = listening;
  document.addEventListener('visibilitychange', connect, {signal});
  addEventListener('pagehide', release, {signal});
  addEventListener('pageshow', event => event.persisted && connect(), {signal});
  connect();
  return () => {
    listening.abort();
    release();
  };
}
