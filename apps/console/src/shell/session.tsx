import { ApiError } from '@andon/client/browser';
import type { AccessRole, CallerView } from '@andon/protocol';
import { useQuery } from '@tanstack/react-query';
import { createContext, use, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { api, CALLER, signInUrl, useRead } from '../api/client';
import { Empty, Loaded, Loading, Problem } from '../parts/states';
import { Prose } from '../parts/text';
import lamp from './lamp.svg';

const RANKS: Record<AccessRole, number> = { viewer: 0, operator: 1, admin: 2 };
const Caller = createContext<CallerView | null>(null);

export const useCaller = (): CallerView => use(Caller) as CallerView;

/** Only spares people a button that would fail. The API decides. */
export const useMay = (needed: AccessRole): boolean => RANKS[useCaller().role] >= RANKS[needed];

export function Needs({ role, children }: { role: AccessRole; children: ReactNode }): ReactNode {
  const caller = useCaller();
  if (useMay(role)) return children;
  return (
    <Empty title={`This needs the ${role} role`}>
      You are signed in as {caller.name}, with the {caller.role} role.
    </Empty>
  );
}

function SignIn(): ReactNode {
  const refused = useSearchParams()[0].get('refused');
  return (
    <Loaded query={useRead(['sign-in methods'], (api) => api.signInMethods())}>
      {({ oidc, refusals }) => (
        <>
          {refused !== null && (
            <Problem error={new Error(new Map(Object.entries(refusals)).get(refused) ?? 'The sign-in was refused.')} />
          )}
          {oidc ? (
            <a className="button primary" href={signInUrl(refused ? { next: '/' } : {})}>
              Sign in
            </a>
          ) : (
            <Prose text="To sign in, run `andon token link` and open the link that it prints." />
          )}
        </>
      )}
    </Loaded>
  );
}

async function readCaller(): Promise<CallerView | null> {
  try {
    return await api.caller();
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

export function Session({ children }: { children: ReactNode }): ReactNode {
  const { data: caller, error, refetch } = useQuery({ queryKey: CALLER, queryFn: readCaller });
  if (caller) return <Caller value={caller}>{children}</Caller>;
  if (caller === undefined && !error) return <Loading />;
  return (
    <main className="sign-in">
      <img src={lamp} alt="" width="44" height="44" />
      <h1>Andon</h1>
      {caller === null ? <SignIn /> : <Problem error={error} retry={() => refetch()} />}
    </main>
  );
}
