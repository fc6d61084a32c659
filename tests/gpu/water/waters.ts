export const absorption = [0.45, 0.07, 0.035];
export const calm = (more) => ({
  water: { rippleStrength: 0, scattering: [0, 0, 0], absorption, causticStrength: 0, shorelineFoamDepth: 0, ...more },
});
export const clear = (more) => calm({ absorption: [0, 0, 0], ...more });
export const ocean = { water: { preset: 'ocean' } };
export const above = { position: [0, 6, 0], target: [0, 0, 0], orthoHeight: 8 };
