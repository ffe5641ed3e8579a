// The dialog that shows a session's log. The viewer is there only while it is open, so nothing is followed unseen.
import {bookmark, say} from './common.js';

const dialog = document.getElementById('logs');
const place = document.getElementById('logs-viewer');
let refocus;

export function showLogs(opener) {
  refocus = bookmark(opener);
  say(document.getElementById('logs-title'), `Logs of ${opener.dataset.title}`);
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
