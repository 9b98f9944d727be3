export { Api, ApiOutage, isPurged } from './api';
export { remoteApi } from './remote';
