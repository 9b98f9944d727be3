export { startConnected, type Connections } from './connections';
export { Credentials, provideCredentials } from './credentials';
export { provideTexts, SERVICE_OPTIONS, sharedModule } from './providers';
export { startService } from './start-service';
