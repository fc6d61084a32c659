/** A setting belongs to the first group whose pattern fits its name. The panel shows the groups in `groupOrder`. */
const patterns = {
  Water: /water|foam|caustic|reflect|refract|wave|ripple|spray|ocean|wet|shaft/i,
  'Bounced light': /bounce|indirect|probe|distanceField|irradiance|amorti/i,
  Effects: /^enabled$|march|volume|smoke|spark|flash|scorch|tracer|particle|fire|explosion|^sizeScale$/i,
  Shadows: /shadow|occlusion/i,
  Picture: /^quality$|^resolutionScale$|exposure|tone|bloom|alias|supersampling|transparent|fog|sky/i,
};

export const groupOrder = ['Picture', 'Shadows', 'Effects', 'Water', 'Bounced light', 'Other'];

/** A setting whose name fits no group is placed by its description. */
export function groupOf(name: string, description = ''): string {
  const fitting = (text: string): string | undefined =>
    Object.entries(patterns).find(([, pattern]) => pattern.test(text))?.[0];
  return fitting(name) ?? fitting(description) ?? 'Other';
}
