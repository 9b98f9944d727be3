export { serveOnLoopback } from './loopback';
export type { Request } from './request';
export type { Script, Turn } from './script';
export { type ScriptedModel, startScriptedModel, startScriptedResponses } from './server';
export { call, confirmed, edit, judged, plan, read, shell, write, wrote } from './turns';
