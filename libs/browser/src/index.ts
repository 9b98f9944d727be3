export * from './check-browser';
export { locateChromium } from './chromium';
export * from './driven-product';
export * from './product';
export * from './web-product';
