export * from './evidence-link';
export { EXTENSIONS, type MediaType, mediaTypeOf } from './media';
