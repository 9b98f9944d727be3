export const SCORES_ENTITIES = [];
