export { checkBrowser } from './check-browser';
export { locateChromium } from './chromium';
export { DrivenProduct } from './driven-product';
export type { AppStart } from './messages';
export { AppFailure, type Exec, type Picture, type Product, ProductFault, type ProductUse } from './product';
export { type WebOptions, WebProduct } from './web-product';
