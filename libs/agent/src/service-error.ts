import type { Fault } from './executor';
import { oneLine } from './one-line';

/** An error of a model's API, whichever executor met it. */
export interface ServiceError {
  status: number;
  message: string;
  /** Each name that the service gave it: its type, and its code. */
  codes?: (string | null | undefined)[];
  retryAfterMs?: number;
}

/** What a person would have to change, which differs by executor. */
export interface Access {
  loginRemedy: string;
  urlSetting: string;
}

const NO_CREDIT_CODE =
  /^(billing_.*|insufficient_quota|credit_balance_exhausted|.*_spend_limit_(reached|exceeded)|organization_usage_limit_exceeded)$/;
/** Anthropic and xAI give these no code of their own. */
const NO_CREDIT_WORDS =
  /credit balance is too low|reached your specified (workspace )?API usage limits|used all available credits/i;

const isOutOfCredit = ({ status, message, codes = [] }: ServiceError): boolean =>
  status === 402 || codes.some((code) => NO_CREDIT_CODE.test(code ?? '')) || NO_CREDIT_WORDS.test(message);

export const isTransient = (error: ServiceError): boolean =>
  (error.status === 408 || error.status === 409 || error.status >= 500) && !isOutOfCredit(error);

/** A `retry-after` header holds seconds or a date. */
export function retryAfterMsOf(value: unknown): number | undefined {
  if (!value) return undefined;
  return Number.isFinite(Number(value)) ? Number(value) * 1000 : Date.parse(value as string) - Date.now();
}

const unavailable = (message: string): Fault => ({ kind: 'unavailable', message });

/** What the error means for the step. The lasting causes come first, since they share statuses with passing ones. */
export function faultOfError(error: ServiceError, { loginRemedy, urlSetting }: Access): Fault {
  const { status, codes, retryAfterMs = 0 } = error;
  const said = `(HTTP ${status}: ${oneLine(error.message, 400)})`;
  if (isOutOfCredit(error)) {
    return unavailable(
      `The account at the model's provider is out of credit or at its spend limit ${said}. ` +
        'Add credit or raise the limit there, since waiting does not help.',
    );
  }
  if (status === 400 && /data retention/i.test(error.message)) {
    return unavailable(
      `The model is only for organisations that let Anthropic keep their data for 30 days ${said}. Turn that on in the ` +
        'Claude Console, or name another model under models in config.yaml, such as "auto-best: claude-opus-5-5".',
    );
  }
  if (codes?.includes('claude_code_version_too_old'))
    return unavailable(`Claude Code is too old for the model ${said}. Run "claude update".`);
  if (status === 429) {
    const message = `The model's service reports a rate or usage limit ${said}.`;
    return { kind: 'limited', message, ...(retryAfterMs > 0 && { retryAfterMs: Math.ceil(retryAfterMs) }) };
  }
  if (status === 401) return { kind: 'login_expired', message: `The credentials were refused ${said}. ${loginRemedy}` };
  if (status === 403 || status === 404) {
    const remedy = `Check the model's name under models in config.yaml, the account's access and ${urlSetting}.`;
    return unavailable(`The model cannot be used ${said}. ${remedy}`);
  }
  if (isTransient(error)) return unavailable(`The model's service keeps failing ${said}. Try again later.`);
  return { kind: 'failed', message: `The model's service refused the request ${said}.` };
}

export const noReply = (cause: string, { urlSetting }: Access): Fault =>
  unavailable(
    `No complete reply came from the model's service (${oneLine(cause, 300)}). Check the network and ${urlSetting}.`,
  );

/** After these causes the request may have arrived, and be billed. */
export const DROPPED_CONNECTION = /UND_ERR_SOCKET|ECONNRESET/;

export function causeOf(error: unknown): string {
  const { cause, code, message } = error as NodeJS.ErrnoException;
  return cause ? causeOf(cause) : `${code ?? ''} ${message}`;
}
