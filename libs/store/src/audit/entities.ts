export const AUDIT_ENTITIES = [];
