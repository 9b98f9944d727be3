export const scoringSettings = {};
