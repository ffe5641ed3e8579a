// The menus of a table's rows. They are popovers, so that the table's own scrolling does not cut them off.

const GAP = 4;

function place(menu) {
  const button = document.querySelector(`[popovertarget="${menu.id}"]`).getBoundingClientRect();
  const fitsBelow = button.bottom + GAP + menu.offsetHeight <= innerHeight;
  menu.style.top = `${scrollY + (fitsBelow ? button.bottom + GAP : button.top - GAP - menu.offsetHeight)}px`;
  menu.style.left = `${scrollX + Math.max(GAP, button.right - menu.offsetWidth)}px`;
}

// The frame comes after the menu has a size, and before it is painted.
document.addEventListener('beforetoggle', ({target, newState}) => {
  if (newState === 'open' && target.matches('.more')) {
    requestAnimationFrame(() => place(target));
  }
}, true);

// Before a dialog opens, so that it gives the focus back to the menu's button.
document.addEventListener('click', ({target}) => target.closest('.more button')?.parentElement.hidePopover(), true);
