import type { AppDetection } from '../ecosystem';
import { nodeManager } from './manager';
import { Scripts } from './scripts';

const SERVING_SCRIPTS = ['dev', 'start', 'serve', 'develop'];
const FRONT_END =
  /\b(vite(?! build)|next|nuxt|nuxi|astro|ng serve|react-scripts|webpack serve|webpack-dev-server|parcel|vue-cli-service|remix|react-router|gatsby|docusaurus|vitepress|eleventy|rsbuild)\b/;
const NO_WEB_PAGE = /\b(electron|tauri|expo|react-native)\b/;

export const app: AppDetection = {
  entries: ['package.json'],
  async detect(files, root) {
    const manifest = await files.json('package.json');
    const scripts = new Scripts(manifest);
    const runs = (name: string, pattern: RegExp): boolean => scripts.work(name).some((work) => pattern.test(work));
    const usable = SERVING_SCRIPTS.filter((name) => scripts.work(name).length > 0 && !runs(name, NO_WEB_PAGE));
    const frontEnd = usable.find((name) => runs(name, FRONT_END));
    // A `dev` that runs no known server may only compile, so `start` comes first.
    const script = frontEnd ?? usable.find((name) => name !== 'dev') ?? usable[0];
    if (!script) return undefined;
    // A workspace's package has its manager from the root.
    const own = await nodeManager(files, manifest, false);
    const { name } = own.name === 'npm' ? await nodeManager(root, await root.json('package.json'), false) : own;
    return { run: `${name} run ${script}`, isFrontEnd: frontEnd !== undefined };
  },
  buildsPages: async (root) => new Scripts(await root.json('package.json')).checks('build'),
};
