export function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Shows a line in the list `news`, until its animation ends. */
export function announce(text: string): void {
  const line = element('news').appendChild(document.createElement('li'));
  line.textContent = text;
  line.addEventListener('animationend', () => line.remove());
}
