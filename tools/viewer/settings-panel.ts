import type { FieldSpec } from 'reprise';
import { settingFields } from 'reprise/gpu';
import { type BindingParams, Pane } from 'tweakpane';
import type { Display } from './display.ts';
import { element, showHint } from './page.ts';

/** A slider is no use over a range this many times the default; such a field is typed or dragged. */
const widestSlider = 50;

function controlFor(spec: FieldSpec): BindingParams {
  if (spec.kind === 'choice') return { options: Object.fromEntries(spec.choices.map((choice) => [choice, choice])) };
  if (spec.kind !== 'number') return {};
  const { min, max = Infinity, integer } = spec;
  const step = integer ? 1 : undefined;
  return max > widestSlider * (spec.default as number) ? { min, step } : { min, max, step };
}

function labelOf(name: string, { unit }: FieldSpec): string {
  const words = (name === 'enabled' ? 'effects' : name).replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return `${words[0].toUpperCase()}${words.slice(1)}${unit ? ` (${unit})` : ''}`;
}

/** Fills the settings panel from the renderer's own definitions. */
export function buildSettingsPanel(display: Display): void {
  const { renderer } = display;
  const [container, toggle] = [element('settings'), element('show-settings')];
  toggle.addEventListener('click', () => {
    container.hidden = !container.hidden;
    toggle.ariaPressed = `${!container.hidden}`;
  });

  const pane = new Pane({ container });
  const options = { automatic: 0, '100%': 1, '75%': 0.75, '50%': 0.5, '25%': 0.25 };
  pane.addBinding(display, 'fixedScale', { label: 'Resolution', options });

  const initial = renderer.settings;
  const values: Record<string, unknown> = { ...initial };
  const apply = (changes: object): void => {
    try {
      renderer.configure(changes);
    } catch (error) {
      showHint((error as Error).message);
    }
    Object.assign(values, renderer.settings);
    pane.refresh();
  };
  for (const [name, spec] of Object.entries(settingFields)) {
    const binding = pane.addBinding(values, name, { label: labelOf(name, spec), ...controlFor(spec) });
    binding.element.title = spec.description ?? '';
    binding.on('change', ({ value }) => apply({ [name]: value }));
  }
  pane.addButton({ title: 'Reset' }).on('click', () => {
    display.fixedScale = 0;
    apply(initial);
  });
}
