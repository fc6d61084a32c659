/** Hashes are comparable within one rules version. Any change to simulated results raises it. */
export const rulesVersion = 2;
