export { Credentials } from './credentials';
export { Presence } from './presence';
export { provideRepositories } from './repositories';
export { SERVICE_OPTIONS, startService } from './start-service';
