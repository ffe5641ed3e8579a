// The lines in which two texts differ, with a few around them.
import {make} from './dom.js';

const CONTEXT = 2;
/** Beyond this, the table of a longest common subsequence is too large, and every line counts as changed. */
const MOST_PAIRS = 16_000_000;

function steps(before, after) {
  const width = after.length + 1;
  const common = new Uint16Array(before.length * width > MOST_PAIRS ? 0 : (before.length + 1) * width);
  for (let i = common.length ? before.length - 1 : -1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const at = i * width + j;
      common[at] = before[i] === after[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const found = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    if (before[i] === after[j]) {
      found.push(['span', before[i++]]);
      j++;
    } else if (j === after.length || (i < before.length && !(common[i * width + j + 1] > common[(i + 1) * width + j]))) {
      found.push(['del', before[i++]]);
    } else {
      found.push(['ins', after[j++]]);
    }
  }
  return found;
}

export function difference(before, after) {
  const all = steps(before.trimEnd().split('\n'), after.trimEnd().split('\n'));
  const near = at => all.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(([tag]) => tag !== 'span');
  const shown = all.flatMap(([tag, text], at) => {
    if (near(at)) {
      return [make(tag, {}, text)];
    }
    return at === 0 || near(at - 1) ? [make('span', {className: 'gap'}, '…')] : [];
  });
  return all.some(([tag]) => tag !== 'span') ? shown : [make('span', {}, 'The app was made anew, with the same text.')];
}
