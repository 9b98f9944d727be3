export type { Request } from './request';
export type { Script, Turn } from './script';
export * from './server';
export * from './responses/server';
