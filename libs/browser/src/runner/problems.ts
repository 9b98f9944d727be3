import type { BrowserContext } from 'playwright-core';
import { isInSandbox } from '../address';

const MAX_LINES = 15;
const MAX_LINE_CHARACTERS = 400;

/** Console errors and failed requests, which an agent is told of without asking. */
export class Problems {
  private readonly lines = new Set<string>();

  constructor(context: BrowserContext) {
    context.on('console', (message) => {
      // The request itself is listed.
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        this.add(`Console error: ${message.text()}`);
    });
    context.on('weberror', (error) => this.add(`Uncaught ${String(error.error())}`));
    context.on('response', (response) => {
      if (response.status() >= 400 && !response.url().endsWith('/favicon.ico'))
        this.add(`Failed request: ${response.request().method()} ${response.url()} gave ${response.status()}`);
    });
    context.on('requestfailed', (request) => {
      const cause = isInSandbox(request.url())
        ? request.failure()?.errorText
        : 'outside the app, where there is no network';
      if (cause !== 'net::ERR_ABORTED') this.add(`Failed request: ${request.method()} ${request.url()} (${cause})`);
    });
  }

  /** What has happened since the last time, as a section of a result. */
  take(): string | undefined {
    const lines = [...this.lines];
    this.lines.clear();
    if (lines.length > MAX_LINES)
      lines[MAX_LINES] = '- More are in browser_console_messages and browser_network_requests.';
    return lines.length > 0 ? ['### New problems', ...lines].join('\n') : undefined;
  }

  add(text: string): void {
    if (this.lines.size <= MAX_LINES) this.lines.add(`- ${text.replace(/\s+/g, ' ').slice(0, MAX_LINE_CHARACTERS)}`);
  }
}
