// Keeps the admins' banner current. It asks now and then, since a stream would take one of a host's six connections.
import {byId} from './dom.js';

const ASK_EVERY_MS = 10_000;

const shown = byId('banner');
let asked = 0;

function show({banner}) {
  const message = banner?.message ?? '';
  shown.hidden = !banner;
  shown.dataset.level = banner?.level ?? '';
  // Screen readers announce every change, even to the same words.
  if (shown.textContent !== message) {
    shown.textContent = message;
  }
}

async function ask() {
  if (document.hidden) {
    return;
  }
  const mine = ++asked;
  const response = await fetch('/api/v1/banner', {headers: {Accept: 'application/json'}}).catch(() => null);
  const answer = response?.ok && await response.json().catch(() => null);
  if (answer && mine === asked) {
    show(answer);
  } else if ([401, 403].includes(response?.status)) {
    clearInterval(timer);
  }
}

const timer = setInterval(ask, ASK_EVERY_MS);
document.addEventListener('visibilitychange', ask);
document.addEventListener('banner', ({detail}) => {
  asked++;
  show(detail);
});
