export { Api, ApiOutage } from './client';
export { remoteApi } from './remote';
export { signInLink } from './sign-in-link';
