export const ACCESS_ENTITIES = [];
