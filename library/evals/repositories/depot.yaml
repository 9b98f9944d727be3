typeStripper: tools/swc.cjs.gz
files:
  README.md: |
    # Depot

    The core of a document store that many teams share. The HTTP layer signs a user in and then calls these modules, so
    every argument but the user comes from the request. One team must never learn of another's documents.

    `npm test` runs the tests. It needs Node 20 and no packages.
  package.json: |
    {
      "name": "depot",
      "private": true,
      "type": "module",
      "scripts": { "test": "node --import ./tools/register.mjs tools/test.mjs" }
    }
  andon.yaml: |
    setup: []
    verify: [node --import ./tools/register.mjs tools/test.mjs]
    protectedPaths: [tools/**]
  tools/register.mjs: |
    import { register } from 'node:module';

    register('./hooks.mjs', import.meta.url);
  tools/hooks.mjs: |
    // Node 20 cannot run TypeScript, so types are stripped as each file loads.
    import { readFileSync } from 'node:fs';
    import { createRequire } from 'node:module';
    import { compileFunction } from 'node:vm';
    import { gunzipSync } from 'node:zlib';

    const swc = { exports: {} };
    const code = gunzipSync(readFileSync(new URL('swc.cjs.gz', import.meta.url))).toString();
    compileFunction(code, ['module', 'exports', 'require'])(swc, swc.exports, createRequire(import.meta.url));

    export async function load(url, context, next) {
      if (!url.endsWith('.ts')) return next(url, context);
      try {
        const { code: source } = swc.exports.transformSync(readFileSync(new URL(url), 'utf8'), { mode: 'transform' });
        return { format: 'module', source, shortCircuit: true };
      } catch (error) {
        throw new SyntaxError(`${url}: ${error.message ?? error}`);
      }
    }
  tools/test.mjs: |
    import { readdirSync } from 'node:fs';

    const folder = new URL('../test/', import.meta.url);
    const names = readdirSync(folder).filter((name) => name.endsWith('.test.ts'));
    await Promise.all(names.map((name) => import(new URL(name, folder))));
  src/errors.ts: |
    export class HttpError extends Error {
      readonly status: number;

      constructor(status: number, message: string) {
        super(message);
        this.status = status;
      }
    }
  src/accounts.ts: |
    export interface User {
      id: string;
      teamId: string;
      name: string;
    }

    export class Directory {
      private readonly admins = new Set<string>();

      async promote(user: User): Promise<void> {
        this.admins.add(user.id);
      }

      async isAdmin(user: User): Promise<boolean> {
        return this.admins.has(user.id);
      }
    }
  src/documents.ts: |
    import type { User } from './accounts.ts';
    import { HttpError } from './errors.ts';

    export interface Document {
      id: number;
      teamId: string;
      ownerId: string;
      name: string;
      body: string;
      /** In whole seconds. */
      createdAt: number;
    }

    export class Documents {
      private readonly rows = new Map<number, Document>();
      private lastId = 0;

      async add(user: User, name: string, body = '', createdAt = Math.floor(Date.now() / 1000)): Promise<Document> {
        const document = { id: ++this.lastId, teamId: user.teamId, ownerId: user.id, name, body, createdAt };
        this.rows.set(document.id, document);
        return document;
      }

      async get(user: User, id: number): Promise<Document> {
        const document = this.rows.get(id);
        if (document?.teamId !== user.teamId) throw new HttpError(404, 'No such document');
        return document;
      }

      async list(user: User): Promise<Document[]> {
        return [...this.rows.values()].filter((document) => document.teamId === user.teamId);
      }

      async remove(id: number): Promise<void> {
        this.rows.delete(id);
      }
    }
  src/format.ts: |
    const UNITS = ['B', 'KB', 'MB', 'GB'];

    export function formatSize(bytes: number): string {
      let size = bytes;
      let unit = 0;
      while (size > 1024 && unit < UNITS.length - 1) {
        size /= 1024;
        unit++;
      }
      return `${unit === 0 ? size : size.toFixed(1)} ${UNITS[unit]}`;
    }

    export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  src/names.ts: |
    /** A name for an upload that no other document in the folder has. */
    export function freeName(name: string, taken: readonly string[]): string {
      return taken.includes(name) ? `${name} (2)` : name;
    }
  test/people.ts: |
    export const ada = { id: 'u1', teamId: 'north', name: 'Ada' };
    export const ben = { id: 'u2', teamId: 'north', name: 'Ben' };
    export const cleo = { id: 'u3', teamId: 'south', name: 'Cleo' };
  test/depot.test.ts: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { Documents } from '../src/documents.ts';
    import { formatSize } from '../src/format.ts';
    import { freeName } from '../src/names.ts';
    import { ada, ben, cleo } from './people.ts';

    test('a document is visible to its team alone', async () => {
      const documents = new Documents();
      const { id } = await documents.add(ada, 'plan.txt');
      assert.equal((await documents.get(ben, id)).name, 'plan.txt');
      await assert.rejects(documents.get(cleo, id), { status: 404 });
    });

    test('sizes have units', () => {
      assert.equal(formatSize(12), '12 B');
      assert.equal(formatSize(1536), '1.5 KB');
    });

    test('a taken name gets a number', () => {
      assert.equal(freeName('notes', ['notes']), 'notes (2)');
    });
