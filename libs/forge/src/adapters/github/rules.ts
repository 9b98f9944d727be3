import { z } from 'zod';
import { ForgeError, unlessMissing } from '../../forge-error';
import type { RestClient } from '../../rest/client';

const branchSchema = z.object({
  protected: z.boolean(),
  protection: z.object({ enabled: z.boolean().optional() }).optional(),
});
const ruleSchema = z.object({ type: z.string(), ruleset_id: z.number().optional() });
const rulesetSchema = z.object({ current_user_can_bypass: z.string().optional() });

/**
 * Any ruleset that matches makes a branch `protected`, whatever it allows, so its rules are read. Those that depend on
 * the commit are left for the push to try. Only an administrator may read what a classic protection rule allows.
 */
export async function blocksPush(rest: RestClient, branch: string): Promise<boolean> {
  const found = await rest.one(branchSchema, 'GET ~/branches/{+branch}', { branch }).catch(unlessMissing);
  if (found?.protected && found.protection?.enabled) return true;
  // A plan without rulesets answers 403, and an old server 404.
  const rules = await rest
    .one(z.array(ruleSchema), 'GET ~/rules/branches/{+branch}', { branch, per_page: 100 })
    .catch((error: unknown) =>
      error instanceof ForgeError && /upgrade to github/i.test(error.message) ? [] : unlessMissing(error),
    );
  const blocking = ['update', 'pull_request', ...(found ? [] : ['creation'])];
  for (const id of new Set(rules?.filter(({ type }) => blocking.includes(type)).map((rule) => rule.ruleset_id))) {
    const ruleset = id ? await rest.one(rulesetSchema, 'GET ~/rulesets/{id}', { id }).catch(unlessMissing) : undefined;
    if (!['always', 'exempt'].includes(ruleset?.current_user_can_bypass ?? 'never')) return true;
  }
  return false;
}
