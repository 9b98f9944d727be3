import { createToolbox } from '@andon/agent';
import { type Product, WebProduct, type WebOptions } from '@andon/browser';
import { PRODUCT_TOOLS } from '@andon/workflow';
import type { Workspace } from '@andon/workspace';
import { readdirSync, readFileSync } from 'node:fs';

export const openApp = (workspace: Workspace, app: WebOptions['app'], more: Partial<WebOptions> = {}) =>
  WebProduct.open((command) => workspace.exec(command), {
    ...{ app, env: process.env, appMs: 60_000, launchMs: 90_000, answerMs: 90_000, timeoutMs: 300_000 },
    holdsSecret: () => false,
    ...more,
  });

/** Calls the product's tools as an executor would. */
export function toolsOf(workspace: Workspace, product: Product<unknown>) {
  const toolbox = createToolbox({
    ...{ workspace, tools: PRODUCT_TOOLS, productTools: product.tools, signal: product.lost },
    ...{ refuseWrite: () => '', hidden: () => false },
  });
  return (name: string, input: object = {}) => toolbox.call(name, input);
}

/** The command lines of this process's descendants. Whatever runs in one of its sandboxes is among them. */
export function descendants(root = process.pid): Map<number, string> {
  const read = (pid: number, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(pids.map((pid) => [pid, Number(/^PPid:\s+(\d+)/m.exec(read(pid, 'status'))?.[1])]));
  const isBelow = (pid?: number): boolean => Boolean(pid) && (parents.get(pid!) === root || isBelow(parents.get(pid!)));
  return new Map(pids.filter(isBelow).map((pid) => [pid, read(pid, 'cmdline')]));
}
