export { Api, ApiOutage, isPurged } from './api';
export { isActive } from './core';
export { remoteApi } from './remote';
