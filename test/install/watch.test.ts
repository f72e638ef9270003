import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { remote } from '../support/plugins.js';
import { findingsOf, newMachine, writeEdition } from './machine.js';

test('--watch installs each change, outlasts a broken save, and widens nothing by itself', async () => {
  const [machine, source, reports, stop] = [newMachine(), writeEdition('first'), [], new AbortController()];
  onTestFinished(() => stop.abort());
  const after = async (change) => {
    reports.length = 0;
    change();
    await vi.waitFor(() => expect(reports).not.toEqual([]), { timeout: 30_000, interval: 10 });
    return reports[0];
  };
  const ask = vi.fn().mockResolvedValueOnce(true).mockResolvedValue(false);
  const onReport = (report) => reports.push(report);
  const watching = machine.watch({ source, targets: ['cursor'], yes: false, ask, onReport, signal: stop.signal });
  await after(() => {});

  expect((await after(() => writeFileSync(join(source, 'plugin.json'), '{'))).ok).toBe(false);
  expect(machine.edition()).toBe('first');
  await after(() => writeEdition('second', source));
  expect([machine.edition(), ask.mock.calls.length]).toEqual(['second', 1]);

  const widened = await after(() => writeEdition('third', source, { servers: { api: remote() } }));
  expect(findingsOf(widened)).toContain('widening-refused');
  expect(machine.edition()).toBe('second');
  stop.abort();
  await watching;
});

test('--watch ends at once without consent', async () => {
  const options = { source: writeEdition('first'), targets: ['cursor'], yes: false, onReport() {} };
  expect(findingsOf(await newMachine().watch(options))).toEqual(['consent-missing']);
});
