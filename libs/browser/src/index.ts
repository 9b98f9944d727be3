export * from './check-browser';
export * from './driven-product';
export * from './product';
export * from './web-product';
