// A plain code editor: a textarea with clear ink, over a copy of its text that has colours, numbers and marks.
import {make} from './dom.js';

const INDENT = '  ';
const KEY = /^(\s*(?:- +)*)("[^"]*"|[^\s#'"{[][^\s]*?)(:)(?= |$)/;
const TOKENS = /((?<=^|[\s[{,])(?:"(?:\\.|[^"\\])*"|'[^']*')|(?<=^|\s)#.*)/;

/** One line of YAML in colours. It is a guess from that line alone, and only the broker judges the text. */
export function coloured(line) {
  const [whole = '', lead = '', key, colon] = KEY.exec(line) ?? [];
  const rest = line.slice(whole.length).split(TOKENS)
    .map((part, at) => (at % 2 ? make('span', {className: part.startsWith('#') ? 'remark' : 'quoted'}, part) : part));
  return make('div', {}, lead, ...(key ? [make('span', {className: 'key'}, key), colon] : []), ...rest);
}

export function codeEditor(area, onCaret) {
  const lines = area.previousElementSibling;
  const scroller = area.closest('.code-area');
  let drawn = [];
  // Tab moves on after Esc, and for someone who is only tabbing through the page.
  let leaving = true;

  function draw() {
    const texts = area.value.split('\n');
    texts.forEach((text, at) => {
      if (at >= drawn.length) {
        lines.append(coloured(text));
      } else if (text !== drawn[at]) {
        const line = coloured(text);
        line.className = lines.children[at].className;
        lines.children[at].replaceWith(line);
      }
    });
    [...lines.children].slice(texts.length).forEach(line => line.remove());
    drawn = texts;
    // The textarea scrolls itself to its caret before the copy has made room.
    scroller.scrollBy(area.scrollLeft, area.scrollTop);
    area.scrollTo(0, 0);
    tellCaret();
  }

  function tellCaret() {
    const before = area.value.slice(0, area.selectionStart).split('\n');
    onCaret(before.length, before.at(-1).length + 1);
    if (before.at(-1).trim() === '' && area.selectionStart === area.selectionEnd) {
      scroller.scrollLeft = 0;
    }
  }

  // Of all ways to change a textarea, only this one keeps its undo history.
  function type(text, from = area.selectionStart, to = area.selectionEnd) {
    area.focus({preventScroll: true});
    area.setSelectionRange(from, to);
    if (!document.execCommand(text ? 'insertText' : 'delete', false, text)) {
      area.setRangeText(text, from, to, 'end');
      area.dispatchEvent(new Event('input'));
    }
  }

  const lineStart = at => (at === 0 ? 0 : area.value.lastIndexOf('\n', at - 1) + 1);

  function shift(outwards) {
    const {selectionStart: from, selectionEnd: to, value} = area;
    if (from === to && !outwards) {
      type(INDENT);
      return;
    }
    const start = lineStart(from);
    const end = `${value}\n`.indexOf('\n', Math.max(from, to - 1));
    const block = value.slice(start, end);
    const shifted = outwards ? block.replace(/^ {1,2}/gm, '') : block.replace(/^(?=.)/gm, INDENT);
    if (shifted !== block) {
      type(shifted, start, end);
      const caret = Math.max(start, from + shifted.length - block.length);
      area.setSelectionRange(...(from === to ? [caret, caret] : [start, start + shifted.length]));
    }
  }

  function breakLine() {
    const line = area.value.slice(lineStart(area.selectionStart), area.selectionStart);
    const opens = /^[^#]*:( [|>][-+]?)?$/.test(line);
    const [lead] = (opens || line.includes(': ') ? /^ *(- +)*/ : /^ */).exec(line);
    type(`\n${' '.repeat(lead.length)}${opens ? INDENT : ''}`);
  }

  area.addEventListener('keydown', event => {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing || area.readOnly);
    if (plain && event.key === 'Tab' && !leaving) {
      event.preventDefault();
      shift(event.shiftKey);
    } else if (plain && event.key === 'Enter') {
      event.preventDefault();
      breakLine();
    }
    leaving = event.key === 'Escape' || (leaving && event.key === 'Shift');
  });
  area.addEventListener('blur', () => (leaving = true));
  area.addEventListener('pointerdown', () => (leaving = false));
  area.addEventListener('input', draw);
  document.addEventListener('selectionchange', tellCaret);

  return {
    load(text) {
      area.value = text;
      area.setSelectionRange(0, 0);
      draw();
    },
    /** Can be undone. */
    replace: text => type(text, 0, area.value.length),
    mark(findings) {
      [...lines.children].forEach((line, at) => {
        const here = findings.filter(finding => finding.line === at + 1).map(finding => finding.severity);
        line.className = here.length ? `has-${here.includes('error') ? 'error' : 'warning'}` : '';
      });
    },
    goTo(number) {
      const at = Math.min(Math.max(number, 1), drawn.length) - 1;
      const caret = drawn.slice(0, at).reduce((sum, line) => sum + line.length + 1, 0) + drawn[at].search(/\S|$/);
      area.setSelectionRange(caret, caret);
      area.focus({preventScroll: true});
      leaving = false;
      scroller.scrollTo(0, lines.children[at].offsetTop - scroller.clientHeight / 2);
      lines.children[at].scrollIntoView({block: 'nearest'});
      tellCaret();
    },
  };
}
