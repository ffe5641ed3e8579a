// Shows what the broker says of the editor's text: its findings and its objects.
import {byId, counted, make, say} from './dom.js';
import {coloured} from './editor-text.js';

/** The broker's own note on a pod: JSON that is folded over so many lines that it would hide the rest. */
const LAUNCH_NOTE = /^ +app\.broker\/launch: "(?:.*\\\n)+.*/m;
const FOLD = /\\\n *(?:\\(?= ))?/g;

function linesOf(yaml) {
  const text = yaml.replace(/^---\n/, '').replace(LAUNCH_NOTE, note => note.replaceAll(FOLD, ''));
  return text.trimEnd().split('\n').map(line => {
    const shown = coloured(line);
    shown.classList.toggle('brief', line.trimStart().startsWith('app.broker/launch:'));
    return shown;
  });
}

function showVerdict(text, tone) {
  Object.assign(byId('verdict'), {textContent: text, className: `phase ${tone}`});
}

function findingOf({line, field, severity, message}, goTo) {
  const place = make('span', {className: `badge ${severity === 'error' ? 'bad' : 'warn'}`}, make('span', {className: 'unseen'}, `${severity}: `), line ? `Line ${line}` : 'Text');
  const button = make('button', {}, place, make('span', {}, ...(field ? [make('code', {}, field), ' '] : []), message));
  button.addEventListener('click', () => goTo(line));
  return make('li', {}, button);
}

function showObjects(objects) {
  const list = byId('objects');
  const opened = list.children.length ? [...list.querySelectorAll('[open]')].map(shown => shown.dataset.kind) : ['Pod'];
  const {scrollTop} = list;
  list.replaceChildren(...objects.map(({kind, name, yaml}) => {
    const text = make('div', {className: 'rendered'}, ...linesOf(yaml));
    const object = make('details', {}, make('summary', {}, make('strong', {}, kind), make('code', {}, name)), text);
    object.dataset.kind = kind;
    object.open = opened.includes(kind);
    return object;
  }));
  list.scrollTop = scrollTop;
}

export function showReview({valid, findings, objects, noObjects}, goTo) {
  const errors = findings.filter(finding => finding.severity === 'error').length;
  if (valid) {
    showVerdict(findings.length ? `Valid, with ${counted(findings.length, 'warning')}` : 'Valid', findings.length ? 'warn' : 'good');
    showObjects(objects);
  } else {
    showVerdict(counted(errors, 'error'), 'bad');
  }
  byId('findings').replaceChildren(...findings.map(finding => findingOf(finding, goTo)));
  say(byId('no-findings'), findings.length ? null : 'Nothing to fix. The text is checked as you type.');
  const any = byId('objects').children.length > 0;
  say(byId('objects-note'), any ? (valid ? 'Of one session on a cluster' : 'From the last valid text') : null);
  say(byId('no-objects'), any ? null : (noObjects ?? 'The objects of a session appear here once the text has no errors.'));
}

export function showUnchecked(why) {
  showVerdict('Not checked', '');
  byId('findings').replaceChildren();
  say(byId('no-findings'), why);
}
