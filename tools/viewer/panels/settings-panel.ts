import { type Settings, settingFields } from 'reprise/gpu';
import { Pane } from 'tweakpane';
import { element } from '../page.ts';
import type { PictureSettings } from '../picture-settings.ts';
import { FieldControl } from './field-control.ts';
import { formOf } from './field-forms.ts';
import { groupOf, groupOrder } from './setting-groups.ts';

/** Fills the settings panel from the renderer's own definitions. */
export function buildSettingsPanel(settings: PictureSettings): void {
  const { display, initial } = settings;
  const pane = new Pane({ container: element('setting-fields') });
  const options = { automatic: 0, '100%': 1, '75%': 0.75, '50%': 0.5, '25%': 0.25 };
  const resolution = pane.addBinding(display, 'fixedScale', { label: 'Resolution', options });
  const folders = groupOrder.map((title, index) => pane.addFolder({ title, expanded: index === 0 }));
  resolution.on('change', () => settings.change({}));

  const show = (): void => {
    for (const [name, control] of controls) {
      control.show(display.renderer.settings[name]);
      control.binding.element.classList.toggle('changed', name in settings.changed);
    }
  };
  const apply = (changes: object): void => {
    try {
      settings.change(changes);
    } finally {
      show();
    }
  };
  // A setting that turns a whole group on or off comes first in it.
  const rank = (name: string): number => Number(!/enabled$/i.test(name));
  const names = (Object.keys(settingFields) as (keyof Settings)[]).sort((a, b) => rank(a) - rank(b));
  const controls = names.map((name) => {
    const spec = settingFields[name];
    const folder = folders[groupOrder.indexOf(groupOf(name, spec.description))];
    return [
      name,
      new FieldControl(folder, name, spec, initial[name], formOf(spec, initial[name]), (value) =>
        apply({ [name]: value }),
      ),
    ] as const;
  });

  const search = element<HTMLInputElement>('setting-search');
  const filter = (): void => {
    const words = search.value.trim().toLowerCase();
    for (const [, { binding }] of controls)
      binding.hidden = !`${binding.label} ${binding.element.title}`.toLowerCase().includes(words);
    for (const folder of folders) {
      folder.hidden = folder.children.every(({ hidden }) => hidden);
      folder.expanded ||= words !== '';
    }
  };
  search.addEventListener('input', filter);
  filter();
  show();

  element('reset-settings').addEventListener('click', () => {
    display.fixedScale = 0;
    resolution.refresh();
    apply(Object.fromEntries(controls.map(([name]) => [name, initial[name] ?? null])));
  });
}
