import type { ExecutorAdapter } from './adapter';
import { anthropic } from './anthropic/adapter';
import { claude } from './claude/adapter';
import { codex } from './codex/adapter';
import { command, grok } from './command/adapter';

/** The order counts: `auto` takes the first with a login, else the first with a key. `command` takes any name. */
export const EXECUTOR_ADAPTERS: readonly ExecutorAdapter[] = [anthropic, claude, codex, grok, command];
