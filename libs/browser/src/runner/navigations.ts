import type { BrowserContext, Page, Request } from 'playwright-core';

/** Follows each tab's own document: how it was answered, and whether an answer comes at all. */
export class Navigations {
  private readonly statuses = new WeakMap<Page, number>();

  constructor(
    context: BrowserContext,
    private readonly waitMs: number,
    private readonly onStalled: (url: string) => void,
  ) {
    context.on('page', (page) => this.watch(page));
  }

  isOk(page: Page): boolean {
    return (this.statuses.get(page) ?? 500) < 400;
  }

  private watch(page: Page): void {
    const session = page
      .context()
      .newCDPSession(page)
      .catch(() => undefined);
    const follow = async (request: Request): Promise<void> => {
      // While a tab waits for its document every call on it waits too, which would pass for a browser that hangs.
      const stall = setTimeout(() => {
        this.onStalled(request.url());
        session.then((cdp) => cdp?.send('Page.stopLoading')).catch(() => undefined);
      }, this.waitMs);
      const response = await request.response().catch(() => undefined);
      clearTimeout(stall);
      if (response) this.statuses.set(page, response.status());
    };
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) void follow(request);
    });
  }
}
