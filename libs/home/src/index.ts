export * from './home';
export * from './package-root';
