export * from './servers';
export * from './artifacts';
export * from './repository';
