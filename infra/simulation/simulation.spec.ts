import { execa } from 'execa';

it('holds every promise over a quick set of seeds, and catches each planted fault', async () => {
  const args = ['infra/run.js', 'simulation', '--seeds', '200', '--json'];
  const { stdout, stderr } = await execa(process.execPath, args, { reject: false });
  expect(stderr).toBe('');
  const { failures, caught, events } = JSON.parse(stdout);
  expect(failures).toEqual([]);
  expect(Object.keys(caught)).toHaveLength(12);
  expect(events).toBeGreaterThan(10_000);
}, 400_000);
