// <pb-log src="/api/v1/…/logs" follow> shows a session's log. It asks only while it can be seen, and by polling, since
// browsers allow a host six connections and pages use some for streams.
import {call} from './api.js';
import {make, say} from './dom.js';

const PACE_MS = 1500;
const FIRST_LINES = 1000;
const MOST_LINES = 5000;
const SOURCES = {live: 'Live', saved: 'From the last run, which is over', none: ''};
const NOTHING = {live: 'Nothing has been printed yet.', saved: 'The run printed nothing.', none: 'There is no log, as nothing runs.'};

customElements.define('pb-log', class extends HTMLElement {
  #choice = make('select');
  #chooser = make('label', {hidden: true}, 'Container', this.#choice);
  #follow = make('input', {type: 'checkbox'});
  #status = make('span', {className: 'hint', role: 'status'});
  #download = make('button', {type: 'button', className: 'button small', disabled: true}, 'Download');
  #fault = make('p', {className: 'notice', role: 'alert', hidden: true});
  #text = make('pre', {className: 'tall', tabIndex: 0, role: 'region', ariaLabel: 'Log'});
  #container;
  #cursor;
  #loaded = false;
  #timer;
  /** Counts requests, so that a late answer to an earlier one is dropped. */
  #turn = 0;
  #listening;

  connectedCallback() {
    this.#follow.checked = this.hasAttribute('follow');
    this.#text.dataset.empty = 'Loading…';
    const follow = make('label', {className: 'check'}, this.#follow, 'Follow');
    this.replaceChildren(make('div', {className: 'controls'}, this.#chooser, this.#status, follow, this.#download), this.#fault, this.#text);

    this.#listening = new AbortController();
    const {signal} = this.#listening;
    this.#choice.addEventListener('change', () => this.#choose(this.#choice.value), {signal});
    this.#follow.addEventListener('change', () => {
      this.#text.scrollTop = this.#follow.checked ? this.#text.scrollHeight : this.#text.scrollTop;
      this.#ask();
    }, {signal});
    this.#download.addEventListener('click', () => this.#save(), {signal});
    this.closest('details')?.addEventListener('toggle', () => this.#ask(), {signal});
    document.addEventListener('visibilitychange', () => this.#ask(), {signal});
    this.#ask();
  }

  disconnectedCallback() {
    this.#listening.abort();
    clearTimeout(this.#timer);
    this.#turn++;
  }

  #choose(container) {
    this.#container = container;
    this.#cursor = undefined;
    this.#loaded = false;
    this.#ask();
  }

  #read(tail, after) {
    const address = new URL(this.getAttribute('src'), location.href);
    for (const [name, value] of Object.entries({tail, after, container: this.#container})) {
      if (value) {
        address.searchParams.set(name, value);
      }
    }
    return call('GET', address);
  }

  async #ask() {
    clearTimeout(this.#timer);
    const turn = ++this.#turn;
    if (document.hidden || this.closest('details:not([open])') || (this.#loaded && !this.#follow.checked)) {
      return;
    }
    const answer = await this.#read(this.#cursor ? MOST_LINES : FIRST_LINES, this.#cursor).catch(failure => failure);
    if (turn !== this.#turn) {
      return;
    }
    if (answer.reason === 'NoSuchContainer') {
      this.#choose(undefined); // A later run has other containers.
      return;
    }
    if (answer instanceof Error) {
      this.#complain(answer.message);
      this.#text.dataset.empty = '';
    } else {
      this.#complain(undefined);
      this.#show(answer);
    }
    this.#timer = setTimeout(() => this.#ask(), PACE_MS);
  }

  /** Only a change is written, since a screen reader says each. */
  #complain(text) {
    if (this.#fault.textContent !== (text ?? '')) {
      say(this.#fault, text);
    }
  }

  #show({source, container, containers, lines, truncated, cursor}) {
    const text = this.#text;
    const status = source === 'none' && this.#cursor ? 'The run is over' : SOURCES[source];
    if (this.#status.textContent !== status) {
      this.#status.textContent = status;
    }
    this.#loaded = true;
    this.#download.disabled = source === 'none';
    text.dataset.empty = NOTHING[source];
    if (source === 'none') {
      return;
    }
    this.#offer(containers, container);
    // A cursor begins with its stream, which is another for each container and each run.
    const anew = cursor.split('-')[0] !== this.#cursor?.split('-')[0];
    const atEnd = anew || text.scrollHeight - text.scrollTop - text.clientHeight < 8;
    this.#cursor = cursor;
    if (anew) {
      text.replaceChildren();
    }
    if (truncated) {
      text.append(make('div', {className: 'aside'}, anew ? 'Earlier lines are left out.' : 'Some lines are left out here.'));
    }
    text.append(...lines.map(line => make('div', {}, line || '\n')));
    for (let extra = text.childElementCount - MOST_LINES; extra > 0; extra--) {
      text.firstChild.remove();
    }
    if (atEnd) {
      text.scrollTop = text.scrollHeight;
    }
  }

  #offer(containers, shown) {
    if (String([...this.#choice.options].map(option => option.value).sort()) !== String([...containers].sort())) {
      this.#choice.replaceChildren(...containers.map(name => new Option(name, name)));
    }
    if (this.#choice.value !== shown) {
      this.#choice.value = shown;
    }
    this.#chooser.hidden = containers.length < 2;
  }

  async #save() {
    try {
      const {lines, container} = await this.#read(MOST_LINES);
      const href = URL.createObjectURL(new Blob(lines.map(line => `${line}\n`), {type: 'text/plain'}));
      const session = new URL(this.getAttribute('src'), location.href).pathname.split('/').at(-2);
      make('a', {href, download: `${session}-${container ?? 'app'}.log`}).click();
      URL.revokeObjectURL(href);
    } catch (failure) {
      this.#complain(failure.message);
    }
  }
});
