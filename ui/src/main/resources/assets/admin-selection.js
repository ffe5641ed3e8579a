// The ticks of a list, and the bar that counts them. They outlast a turn of the page, but not a change of the filters.
import {byId, counted, say, toaster} from './dom.js';

export const tell = toaster(byId('done'), 5000);

const boxes = () => [...document.querySelectorAll('#listing tbody .pick input')];

function filtersNow(filters) {
  return new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => filters.includes(name))).toString();
}

/**
 * Returns `picked`, which maps each box's value to the words that name its row, and `showPicked`, for after a change to it.
 * `filters` names the list's parameters that select. `offer` words the button that takes all pages, given how many are
 * picked, and `matching` fetches their entries.
 */
export function selection(noun, {filters, offer, matching}) {
  const bar = byId('selection');
  const picked = new Map();
  let pickedUnder = filtersNow(filters);

  function showPicked() {
    // One that can no longer be picked would otherwise stay so, with no box to take that back.
    document.querySelectorAll('#listing tbody tr:not(:has(.pick input))').forEach(row => picked.delete(row.dataset.key));
    boxes().forEach(box => (box.checked = picked.has(box.value)));
    const ticked = boxes().filter(box => box.checked).length;
    Object.assign(byId('pick-all') ?? {}, {
      checked: ticked > 0 && ticked === boxes().length,
      indeterminate: ticked > 0 && ticked < boxes().length,
      disabled: boxes().length === 0,
    });
    say(byId('pick-matching'), offer(picked.size));
    bar.querySelector('strong').textContent = `${counted(picked.size, noun)} selected`;
    bar.hidden = picked.size === 0;
  }

  function pickOnly(entries) {
    picked.clear();
    entries.forEach(entry => picked.set(...entry));
    showPicked();
  }

  async function pickMatching() {
    const query = filtersNow(filters);
    const entries = await matching(new URLSearchParams(query));
    if (query === filtersNow(filters)) {
      pickOnly(entries);
    }
  }

  document.addEventListener('change', ({target}) => {
    if (target.closest('.pick')) {
      for (const box of target.id === 'pick-all' ? boxes() : [target]) {
        if (target.checked) {
          picked.set(box.value, box.dataset.what);
        } else {
          picked.delete(box.value);
        }
      }
      showPicked();
    }
  });
  byId('pick-matching').addEventListener('click', () => pickMatching().catch(failure => tell(failure.message)));
  byId('pick-none').addEventListener('click', () => pickOnly([]));
  document.addEventListener('relist', () => {
    if (pickedUnder !== filtersNow(filters)) {
      pickedUnder = filtersNow(filters);
      pickOnly([]);
    }
  });
  document.addEventListener('live', showPicked);
  showPicked();
  return {picked, showPicked};
}
