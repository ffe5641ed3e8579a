// Keeps console pages current. Parts with `data-live` follow the event stream at the page's own address, parts with
// `data-fetch` are fetched now and then, and one with `data-slow` is taken from the page itself, fetched anew.
// Filters, and links with `data-list`, change the address with no reload.
import {mend} from './admin-mend.js';
import {follow} from './api.js';
import {byId, make, say} from './dom.js';

const FETCH_EVERY_MS = 10_000;
const SLOW_EVERY_MS = 60_000;
const TYPING_PAUSE_MS = 200;
const UNITS = [['day', 86_400], ['hour', 3600], ['minute', 60]];
const REFUSALS = {403: 'You are no longer an admin.', 404: 'What this page shows has been deleted.'};

const relative = new Intl.RelativeTimeFormat('en', {style: 'short'});
const brokenIcons = new Set();
const filters = document.querySelector('[data-filters]');
let release;

function showTimes(root) {
  for (const time of root.querySelectorAll('time[data-relative]')) {
    const date = new Date(time.dateTime);
    const seconds = (date - Date.now()) / 1000;
    const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
    const words = unit ? relative.format(Math.trunc(seconds / length), unit) : 'just now';
    time.title = date.toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'});
    time.textContent = words;
  }
}

function parse(html) {
  const {body} = new DOMParser().parseFromString(html, 'text/html');
  body.querySelectorAll('time').forEach(time => (time.dataset.relative = ''));
  showTimes(body);
  body.querySelectorAll('.icon img').forEach(image => brokenIcons.has(image.getAttribute('src')) && image.remove());
  return body;
}

function show(html) {
  for (const part of parse(html).querySelectorAll('[data-live]')) {
    const shown = byId(part.id);
    const moved = shown.dataset.phase !== part.dataset.phase;
    mend(shown, part);
    if (moved) {
      fetchParts();
    }
  }
  document.dispatchEvent(new Event('live'));
}

async function fetchPart(part) {
  const fresh = part.cloneNode();
  try {
    const response = await fetch(part.dataset.fetch);
    if (!response.ok) {
      throw new Error((await response.json().catch(() => null))?.detail ?? `The broker answered ${response.status}.`);
    }
    fresh.append(...parse(await response.text()).children);
  } catch (failure) {
    const text = failure instanceof TypeError ? 'The broker cannot be reached.' : failure.message;
    fresh.append(make('p', {className: 'notice'}, text));
  }
  mend(part, fresh);
}

function fetchParts() {
  if (!document.hidden) {
    document.querySelectorAll('[data-fetch]').forEach(fetchPart);
  }
}

async function fetchSlowPart(part) {
  if (document.hidden) {
    return;
  }
  const response = await fetch(location.href).catch(() => null);
  const fresh = response?.ok && parse(await response.text().catch(() => '')).querySelector('[data-slow]');
  say(byId('offline'), fresh ? null : 'These figures could not be brought up to date. Trying again each minute.');
  if (fresh) {
    mend(part, fresh);
  }
}

function refollow() {
  release?.();
  release = follow(location.pathname + location.search, show, REFUSALS);
}

/** The list's address has changed, and the filters and the list follow it. */
function arrive() {
  const query = new URLSearchParams(location.search);
  for (const field of filters.elements) {
    if (field.name && field.value.trim() !== (query.get(field.name) ?? '')) {
      field.value = query.get(field.name) ?? '';
    }
  }
  document.dispatchEvent(new Event('relist'));
  refollow();
}

function applyFilters() {
  const address = new URL(location.href);
  address.searchParams.delete('page');
  for (const [name, value] of new FormData(filters)) {
    if (value.trim()) {
      address.searchParams.set(name, value.trim());
    } else {
      address.searchParams.delete(name);
    }
  }
  history.replaceState(null, '', address);
  arrive();
}

if (filters) {
  let typing;
  filters.addEventListener('input', ({target}) => {
    clearTimeout(typing);
    typing = setTimeout(applyFilters, target.type === 'search' ? TYPING_PAUSE_MS : 0);
  });
  filters.addEventListener('submit', event => event.preventDefault());
  addEventListener('popstate', arrive);
  document.addEventListener('click', event => {
    const link = event.target.closest('a[data-list][href]');
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      history.pushState(null, '', link.href);
      arrive();
      if (link.closest('.pager')) {
        filters.scrollIntoView({block: 'nearest'});
      }
    }
  });
}

document.addEventListener('error', ({target}) => {
  if (target.matches?.('.icon img')) {
    brokenIcons.add(target.getAttribute('src'));
    target.remove();
  }
}, true);

// A phone has no room for all the tabs.
const tab = document.querySelector('.bar .tabs [aria-current]');
tab?.parentElement.scrollTo({left: tab.offsetLeft + tab.offsetWidth / 2 - innerWidth / 2});

showTimes(document);
fetchParts();
setInterval(() => {
  showTimes(document);
  fetchParts();
}, FETCH_EVERY_MS);
document.addEventListener('visibilitychange', fetchParts);
const slow = document.querySelector('[data-slow]');
if (slow) {
  setInterval(fetchSlowPart, SLOW_EVERY_MS, slow);
  document.addEventListener('visibilitychange', () => fetchSlowPart(slow));
}
if (document.querySelector('[data-live]')) {
  refollow();
}
