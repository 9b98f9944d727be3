import type { Feature } from '../feature';
import { ConsoleController } from './console.controller';
import { servePages } from './pages';

export const consoleFeature: Feature = { controllers: [ConsoleController], mount: servePages };
