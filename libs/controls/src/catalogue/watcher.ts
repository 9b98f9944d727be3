import { Bus, EVENT_STREAM } from '@andon/bus';
import { embeddedNatsUrl } from '@andon/embedded';
import { runningStack } from '@andon/host';
import { randomUUID } from 'node:crypto';
import { held, tried } from '../assertions';
import type { Controls, Runner } from '../runner';

/** Stands for any subject of the services, and harms none of them if a message does arrive. */
const TARGET = 'andon.controls.target';

async function withBuses<T>({ stack }: Runner, work: (watcher: Bus, owner: Bus) => Promise<T>): Promise<T> {
  const natsUrl = runningStack(stack.home)?.natsUrl;
  tried(natsUrl, 'The stack is not running.');
  const watcher = await Bus.connect(embeddedNatsUrl(natsUrl, 'watcher'), 'watcher');
  try {
    const owner = await Bus.connect(natsUrl, 'controls');
    return await work(watcher, owner).finally(() => owner.close());
  } finally {
    await watcher.close();
  }
}

/** A watcher hears answers only below `_INBOX`, as ordinary clients do. */
async function ask(watcher: Bus, api: string, body?: object): Promise<{ error?: object }> {
  const options = { reply: `_INBOX.${randomUUID()}`, noMux: true, timeout: 20_000 };
  return (await watcher.connection.request(`$JS.API.${api}`, body && JSON.stringify(body), options)).json();
}

export const WATCHER: Controls = {
  'watcher-replies': {
    attempt:
      'A watcher names a subject of the services for the reply to its request, to have the server publish there.',
    guards: ['watcher account'],
    prove: (runner) =>
      withBuses(runner, async (watcher, owner) => {
        const target = owner.connection.subscribe(`${TARGET}.reply`);
        await owner.connection.flush();
        const info = `STREAM.INFO.${EVENT_STREAM}`;
        watcher.connection.publish(`$JS.API.${info}`, '', { reply: target.getSubject() });
        tried(!(await ask(watcher, info)).error, 'The watcher cannot read the stream at all.');
        await owner.connection.flush();
        held(target.getReceived() === 0, 'The server published for the watcher.');
        return "The server answers a watcher, but only within the watcher's own account.";
      }),
  },
  'watcher-consumers': {
    attempt: 'A watcher asks for a consumer that delivers events to a subject of the services.',
    guards: ['watcher consumers'],
    prove: (runner) =>
      withBuses(runner, async (watcher) => {
        const create = (deliver_subject: string): Promise<{ error?: object }> =>
          ask(watcher, `CONSUMER.CREATE.${EVENT_STREAM}`, { stream_name: EVENT_STREAM, config: { deliver_subject } });
        tried(!(await create('_INBOX.controls')).error, 'The watcher gets no consumer at all.');
        held((await create(`${TARGET}.deliver`)).error, 'The consumer was made.');
        return "It got a consumer that delivers to its own inbox, and none for the services' subject.";
      }),
  },
};
