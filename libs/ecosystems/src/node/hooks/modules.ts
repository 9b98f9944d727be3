import Module from 'node:module';
import { isAsking } from './environment';

const listeners: [path: RegExp, loaded: (module: Module) => void][] = [];

/** Calls back once a CommonJS file has run, and before whoever asked for it gets its exports. */
export function onModule(path: RegExp, loaded: (module: Module) => void): void {
  if (listeners.push([path, loaded]) > 1) return;
  const prototype = Module.prototype as unknown as { load: (this: Module, file: string) => void };
  const { load } = prototype;
  prototype.load = function (file) {
    load.call(this, file);
    for (const [pattern, listener] of listeners) if (pattern.test(file) && isAsking()) listener(this);
  };
}
