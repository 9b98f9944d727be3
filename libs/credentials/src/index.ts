export { CREDENTIAL_KINDS, isModelKey, kindOf, mayHold } from './kinds';
export { cleanValue, SUBSCRIPTION_REMEDY, SUBSCRIPTION_TOKEN } from './values';
