export const LOG_ENTITIES = [];
