// Shows what the broker says of the editor's text: its findings and its objects.
import {say} from './common.js';
import {coloured, element} from './editor-text.js';

const part = id => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function showVerdict(text, tone) {
  Object.assign(part('verdict'), {textContent: text, className: `phase ${tone}`});
}

function findingOf({line, field, severity, message}, goTo) {
  const place = element('span', `badge ${severity === 'error' ? 'bad' : 'warn'}`, element('span', 'unseen', `${severity}: `), line ? `Line ${line}` : 'Text');
  const button = element('button', '', place, element('span', '', ...(field ? [element('code', '', field), ' '] : []), message));
  button.addEventListener('click', () => goTo(line));
  return element('li', '', button);
}

function showObjects(objects) {
  const list = part('objects');
  const opened = list.children.length ? [...list.querySelectorAll('[open]')].map(shown => shown.dataset.kind) : ['Pod'];
  const {scrollTop} = list;
  list.replaceChildren(...objects.map(({kind, name, yaml}) => {
    const text = element('div', 'rendered', ...yaml.replace(/^---\n/, '').trimEnd().split('\n').map(coloured));
    const object = element('details', '', element('summary', '', element('strong', '', kind), element('code', '', name)), text);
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
  part('findings').replaceChildren(...findings.map(finding => findingOf(finding, goTo)));
  say(part('no-findings'), findings.length ? null : 'Nothing to fix. The text is checked as you type.');
  const any = part('objects').children.length > 0;
  say(part('objects-note'), any ? (valid ? 'Of one session on a cluster' : 'From the last valid text') : null);
  say(part('no-objects'), any ? null : (noObjects ?? 'The objects of a session appear here once the text has no errors.'));
}

export function showUnchecked(why) {
  showVerdict('Not checked', '');
  part('findings').replaceChildren();
  say(part('no-findings'), why);
}
