export { Credentials } from './credentials';
export { Presence } from './presence';
export { SERVICE_OPTIONS, startService } from './start-service';
