/** The servers cannot start. The message names the cause and the remedy, and is fit to show as it is. */
export class EmbeddedServerError extends Error {
  override name = 'EmbeddedServerError';
}
