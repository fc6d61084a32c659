export const bounceFields = {};
