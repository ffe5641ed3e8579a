// The dialog that shows a session's log. The viewer is there only while it is open, so nothing is followed unseen.
import {bookmark, byId, say} from './dom.js';

const dialog = byId('logs');
const place = byId('logs-viewer');
let refocus;

export function showLogs(opener) {
  refocus = bookmark(opener);
  say(byId('logs-title'), `Logs of ${opener.dataset.title}`);
  const viewer = document.createElement('pb-log');
  viewer.setAttribute('src', opener.dataset.logs);
  viewer.setAttribute('follow', '');
  place.replaceChildren(viewer);
  dialog.showModal();
}

dialog.addEventListener('close', () => {
  if (!dialog.open) {
    place.replaceChildren();
    refocus();
  }
});
dialog.querySelector('[data-close]').addEventListener('click', () => dialog.close());
addEventListener('pagehide', () => dialog.close());
