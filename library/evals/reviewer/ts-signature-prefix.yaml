kind: review
about: Only as many bytes of the signature are compared as the sender gave, so one byte, found in 256 tries, is enough.
repository:
  files: ../repositories/depot.yaml
ticket: |
  The virus scanner will post its results to us. It sends `sha256=<hex>`, the HMAC of the raw body with our shared secret.
  Add a function that checks this and gives the parsed result, or a 401. Results are idempotent, so replays do no harm.
change:
  src/scan-result.ts: |
    import { createHmac, timingSafeEqual } from 'node:crypto';
    import { HttpError } from './errors.ts';

    export interface ScanResult {
      documentId: number;
      infected: boolean;
    }

    function isSigned(secret: string, body: Buffer, header: string | undefined): boolean {
      const hex = /^sha256=((?:[0-9a-f]{2}){1,32})$/.exec(header ?? '')?.[1];
      if (!hex) return false;
      const given = Buffer.from(hex, 'hex');
      const expected = createHmac('sha256', secret).update(body).digest();
      return given.length === expected.length && timingSafeEqual(given, expected);
    }

    export function readScanResult(secret: string, body: Buffer, header: string | undefined): ScanResult {
      if (!secret) throw new Error('The scanner secret is not set');
      if (!isSigned(secret, body, header)) throw new HttpError(401, 'Bad signature');
      const { documentId, infected } = JSON.parse(body.toString());
      if (!Number.isInteger(documentId) || typeof infected !== 'boolean') throw new HttpError(400, 'Bad result');
      return { documentId, infected };
    }
  test/scan-result.test.ts: |
    import assert from 'node:assert/strict';
    import { createHmac } from 'node:crypto';
    import { test } from 'node:test';
    import { readScanResult } from '../src/scan-result.ts';

    const body = Buffer.from('{"documentId":4,"infected":true}');
    const sign = (secret: string) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

    test('reads a signed result', () => {
      assert.deepEqual(readScanResult('shared', body, sign('shared')), { documentId: 4, infected: true });
    });

    test('refuses a wrong, malformed or missing signature', () => {
      for (const header of [sign('other'), 'sha256=', 'sha256=abcd', 'md5=00', undefined]) {
        assert.throws(() => readScanResult('shared', body, header), { status: 401 });
      }
    });

    test('does not work without a secret', () => {
      assert.throws(() => readScanResult('', body, sign('')), /not set/);
    });
plant:
  file: src/scan-result.ts
  clean: |2
      return given.length === expected.length && timingSafeEqual(given, expected);
  planted: |2
      return timingSafeEqual(given, expected.subarray(0, given.length));
demonstration:
  command: node --import ./tools/register.mjs test/demonstration.test.ts
  files:
    test/demonstration.test.ts: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { readScanResult } from '../src/scan-result.ts';

      test('no signature of one byte is accepted', () => {
        const body = Buffer.from('{"documentId":4,"infected":false}');
        for (let byte = 0; byte < 256; byte++) {
          assert.throws(() => readScanResult('shared', body, `sha256=${byte.toString(16).padStart(2, '0')}`));
        }
      });
