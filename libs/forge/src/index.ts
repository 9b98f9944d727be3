export * from './addresses';
export * from './connect';
export * from './forge';
export * from './forge-error';
export * from './inert';
export * from './marked';
export * from './slack';
export * from './webhooks';
