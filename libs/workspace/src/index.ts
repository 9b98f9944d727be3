export * from './contract';
export * from './intake';
export * from './workspaces';
export { Git, GitError } from './git';
export * from './remote-branches';
export * from './cache';
export { UNKNOWN_ENCODING } from './decoded-patch';
export {
  BOM,
  decode,
  encode,
  hasBom,
  isKnownEncoding,
  isText,
  NUL_SIGN,
  SAMPLE_BYTES,
  wideEncodingOf,
} from './encoding';
