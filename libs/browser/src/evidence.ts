export { checkLink, EVIDENCE_KEY, signedPath } from './evidence-link';
export { EXTENSIONS, type MediaType, mediaTypeOf } from './media';
