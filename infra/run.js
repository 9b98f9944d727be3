// `node infra/run.js FOLDER [ARGUMENT…]` runs infra/FOLDER/main.ts, which Node 20 cannot load by itself.
import { pathToFileURL } from 'node:url';
import { extendPath } from './bootstrap/path.js';
import { bundleScript } from './bundler/script.js';

extendPath(process.env);
const [folder] = process.argv.splice(2, 1);
await import(pathToFileURL(await bundleScript(`infra/${folder}/main.ts`)).href);
