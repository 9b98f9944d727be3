// Stands in for `pino` inside Jest, so that a service's log goes to the console, which the environment holds back.
import real from 'pino/pino.js';

export const { pino, stdSerializers, stdTimeFunctions, symbols } = real;

export const destination = (options) =>
  Object.assign(real.destination(options), { write: (line) => console.error('%s', line.trimEnd()) });
