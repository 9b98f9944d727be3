import { recordRun, runChecks, startMonitor } from '.';

const away = () => Promise.reject(new Error('it is away'));

it('is not ready when nothing was checked, or one check fails', async () => {
  expect(await runChecks({})).toEqual({ ok: false, checks: {} });
  expect(await runChecks({ bus: () => Promise.resolve(), database: away })).toEqual({
    ok: false,
    checks: { bus: 'ok', database: 'failed: it is away' },
  });
});

it("gives no backlog and no fleet's figure while the database is away, and still counts lost steps", async () => {
  const released = (cause: string): any => ({ type: 'step.released', data: { step: 2, cause } });
  recordRun({ steps: [{ step: 2, service: 'coder' }] } as any, ['lost', 'crashed'].map(released));

  const monitor = await startMonitor({ host: '127.0.0.1', port: 0, readiness: { database: away }, readFleet: away });
  const get = (path: string) => fetch(`http://127.0.0.1:${monitor.port}/${path}`);
  try {
    const replies = await Promise.all(['healthz', 'readyz', 'backlog', 'other'].map(get));
    expect(replies.map(({ status }) => status)).toEqual([200, 503, 503, 404]);
    const metrics = await (await get('metrics')).text();
    expect(metrics.match(/^andon_.*/gm)).toEqual(['andon_steps_total{service="coder",outcome="lost"} 1']);
  } finally {
    monitor.stop();
  }
});
