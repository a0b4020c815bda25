// The diff report's controls: each frame's four modes and its wipe, and the dots of the chart.

import { find, findAll, onScrub } from '../../player/elements.js';

for (const section of findAll('.frame-diff:has(.stage)', HTMLElement)) {
  const stage = find('.stage', HTMLElement, section);
  const buttons = findAll('.modes button', HTMLElement, section);
  const wipe = find('input', HTMLInputElement, stage);
  for (const button of buttons) {
    button.onclick = () => {
      stage.dataset.mode = button.dataset.mode;
      for (const other of buttons) other.ariaPressed = String(other === button);
    };
  }
  const showWipe = () => stage.style.setProperty('--wipe', `${wipe.value}%`);
  wipe.oninput = showWipe;
  // The input itself would jump to a finger that only scrolls the page, so it is left to the keyboard.
  onScrub(stage, (clientX) => {
    if (stage.dataset.mode !== 'wipe') return;
    const { left, width } = stage.getBoundingClientRect();
    wipe.valueAsNumber = (100 * (clientX - left)) / width;
    showWipe();
  });
  stage.onclick = () => wipe.focus({ preventScroll: true });
}

// Dots may overlap, so the pointer means the nearest one, and not the one on top.
const REACH_PX = 16;
const dots = findAll('.dot', HTMLElement);

/** @param {MouseEvent} event */
function dotNear({ clientX, clientY }) {
  const distances = dots.map((dot) => {
    const { x, y, width, height } = dot.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  });
  return dots[distances.indexOf(Math.min(REACH_PX, ...distances))];
}

for (const plot of findAll('.plot', HTMLElement)) {
  plot.onpointermove = plot.onpointerleave = (event) => {
    const near = event.type === 'pointermove' ? dotNear(event) : null;
    for (const dot of dots) dot.classList.toggle('near', dot === near);
    plot.title = near?.title ?? '';
  };
  plot.onclick = (event) => {
    if (!dots.some((dot) => dot === event.target)) dotNear(event)?.click();
  };
}
