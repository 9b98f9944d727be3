export {
  CHECKPOINT,
  differenceFrom,
  END,
  nameOf,
  placeSchema,
  restartSchema,
  sameHead,
  spanOf,
  START,
  type Checkpoint,
  type EventName,
  type Place,
  type Restart,
} from './checkpoint';
export { envelopeSchema, parseJson, seal, type Envelope } from './envelope';
export { hashOf } from './event-hash';
export { contradictionMessage, exportLog, type ExportPlan } from './export';
export { readPublicKey, readSigningKey, type PublicKey, type SigningKey } from './keys';
export { lineOf, SPAN_EVENTS, type LogSource, type StoredEvent } from './log-cursor';
export { checkpointLine, SignedLog, type StoredCheckpoint } from './signed-log';
export { checkAttestation, STATEMENT, statementOf, type Statement } from './statement';
export { verifyExport, type Verdict, type VerifyOptions } from './verify';
