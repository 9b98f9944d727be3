export { Credentials, provideCredentials } from './credentials';
export { Presence } from './presence';
export { provideRepositories, provideTexts } from './providers';
export { SERVICE_OPTIONS, startService } from './start-service';
