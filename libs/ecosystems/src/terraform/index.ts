import type { Ecosystem } from '../ecosystem';

export const terraform: Ecosystem = { order: 180, languages: { terraform: { extensions: ['tf'] } } };
