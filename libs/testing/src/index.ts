export * from './servers';
export * from './artifacts';
export * from './repository';
export * from './shop';
export * from './site';
export * from './claude';
export * from './workspace-fixture';
export { startCompanyProxy, type CompanyProxy } from './company-proxy';
export { mountSmallDisk, type SmallDisk } from './small-disk';
