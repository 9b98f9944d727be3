import type { Price } from '@andon/settings';
import { isSameModel } from '../faults';

interface RecentModel {
  name: string;
  price: Price;
  contextTokens: number;
}

/** Default models that @pydantic/genai-prices does not list yet, as platform.claude.com/docs/en/models gives them. */
const RECENT_MODELS: RecentModel[] = [
  {
    name: 'claude-sonnet-5-6',
    price: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 },
    contextTokens: 1_000_000,
  },
  { name: 'claude-opus-5-6', price: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 }, contextTokens: 1_000_000 },
];

export const recentModel = (model: string): RecentModel | undefined =>
  RECENT_MODELS.find(({ name }) => isSameModel(name, model));
