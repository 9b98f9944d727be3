const STORED = 'start key';

/** The same key for as long as the form says the same, so pressing Start again finds the run, even after a reload. */
export function keyOfStart(values: object): string {
  const form = JSON.stringify(values);
  const last = JSON.parse(sessionStorage.getItem(STORED) ?? '{}') as { form?: string; key?: string };
  // `randomUUID` is missing on a page that is served over plain HTTP.
  const key = last.form === form && last.key ? last.key : crypto.getRandomValues(new Uint32Array(4)).join('-');
  sessionStorage.setItem(STORED, JSON.stringify({ form, key }));
  return key;
}

/** Once its run is shown, the same ticket may be started anew. */
export const forgetKeyOfStart = (): void => sessionStorage.removeItem(STORED);
