import {
  accessRoleSchema,
  callerViewSchema,
  consolePathSchema,
  CSRF_FRAGMENT,
  linkRequestSchema,
  SIGN_IN_REFUSALS,
  signInLinkSchema,
  signInMethodsSchema,
  type CallerView,
  type SignInLink,
  type SignInMethods,
  type SignInRefusal,
} from '@andon/protocol';
import type { OidcSettings } from '@andon/settings';
import type { Identity } from '@andon/store';
import { Body, Controller, Get, HttpCode, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { ApiError } from '../http/api-error';
import { okSchema, Route } from '../http/route';
import { orEmpty } from '../http/zod-validation.pipe';
import { AccessSettings } from './access-settings';
import { Authenticator } from './authenticator';
import { signedIn } from './caller';
import { actorOf, grantorOf, nameOf, roleOf } from './claims';
import { checksSchema, logProviderFailure, Oidc } from './oidc';
import type { ProviderTokens } from './provider-tokens';
import { hostnameOf } from './request-checks';
import { SessionCookies } from './session-cookies';
import { LINK_MS, Sessions } from './sessions';

const SIGN_IN_MS = 10 * 60_000;
const HOUR_MS = 3_600_000;

const signInQuerySchema = z.object({
  next: consolePathSchema,
  confirm: z.string().optional().describe('`1` confirms the role for a grant that was refused with `confirm_role`.'),
});
const linkQuerySchema = z.object({ code: z.string() });
const pendingSchema = checksSchema.extend(signInQuerySchema.shape);
type SignInQuery = z.infer<typeof signInQuerySchema>;

const refuse = (response: Response, code: SignInRefusal): void => response.redirect(`/?refused=${code}`);

const logFailure = (error: Error): undefined => logProviderFailure('A sign-in', error);

@Controller('api/auth')
export class SignInController {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly cookies: SessionCookies,
    private readonly oidc: Oidc,
    private readonly sessions: Sessions,
    private readonly settings: AccessSettings,
  ) {}

  @Get('methods')
  @Route({ tier: 'open', summary: 'How people can sign in', reply: signInMethodsSchema })
  methods(): SignInMethods {
    return { oidc: this.settings.current.oidc !== undefined, refusals: SIGN_IN_REFUSALS };
  }

  @Get('sign-in')
  @Route({ tier: 'open', summary: 'Go to the identity provider', query: signInQuerySchema, reply: 'redirect' })
  async signIn(@Req() request: Request, @Res() response: Response): Promise<void> {
    const query = {
      next: consolePathSchema.catch('/').parse(request.query.next),
      ...(request.query.confirm === '1' && { confirm: '1' }),
    };
    const { oidc, publicUrl } = this.settings.current;
    if (!oidc) return refuse(response, 'no_provider');
    // The cookie must be set where the provider sends the person back. Only once, as a proxy may rewrite the host.
    if (publicUrl && publicUrl.hostname !== hostnameOf(request) && !request.query.moved) {
      return response.redirect(`${publicUrl.origin}/api/auth/sign-in?moved=1&${new URLSearchParams(query).toString()}`);
    }
    return this.sendToProvider(response, oidc, query, true);
  }

  @Get('callback')
  @Route({ tier: 'open', summary: 'Come back from the identity provider', reply: 'redirect' })
  async callback(@Req() request: Request, @Res() response: Response): Promise<void> {
    const { oidc } = this.settings.current;
    if (!oidc) return refuse(response, 'no_provider');
    const remembered = new URLSearchParams(this.cookies.read(request, 'sign_in'));
    const pending = pendingSchema.safeParse(Object.fromEntries(remembered)).data;
    if (!pending || pending.state !== request.query.state) return refuse(response, 'sign_in_expired');
    this.cookies.clear(response, 'sign_in');

    const calledUrl = this.callbackUrl(request);
    calledUrl.search = new URL(request.originalUrl, calledUrl).search;
    const finished = await this.oidc.finish(oidc, calledUrl, pending).catch(logFailure);
    if (!finished) return refuse(response, request.query.error ? 'provider_refused' : 'provider_failed');
    const { next, confirm } = pending;
    if (finished === 'offline_refused')
      return this.sendToProvider(response, oidc, { next, ...(confirm && { confirm }) }, false);

    const { claims, tokens } = finished;
    const [actor, role] = [actorOf(claims), roleOf(claims, oidc)];
    if (role) {
      const identity = { actor, role, name: nameOf(claims), grantor: grantorOf(oidc) };
      return this.startSession(response, identity, next, { ...tokens, confirming: confirm === '1' });
    }
    await this.sessions.recordRefusal(actor, 'no_role').catch(logFailure);
    this.cookies.clear(response, 'session');
    refuse(response, 'no_role');
  }

  @Post('links')
  @Route({
    tier: 'viewer',
    summary: "Make a link that signs one browser in as the token's holder",
    reply: signInLinkSchema,
  })
  async createLink(
    @Req() request: Request,
    @Body({ schema: orEmpty(linkRequestSchema) }) body: { next: string },
  ): Promise<SignInLink> {
    const caller = signedIn(request);
    // A session that could make links would never have to end.
    if (caller.session) throw new ApiError(409, 'needs_token', 'Only a token can make a link. Use `andon token link`.');
    const code = await this.sessions.createLink(caller, body.next);
    return { path: `/api/auth/link?code=${code}`, expiresAt: new Date(Date.now() + LINK_MS).toISOString() };
  }

  @Get('link')
  @Route({ tier: 'open', summary: 'Sign in with a link', query: linkQuerySchema, reply: 'redirect' })
  async followLink(@Req() request: Request, @Res() response: Response): Promise<void> {
    // A link checker must not use it up.
    if (request.method === 'HEAD') return response.redirect('/');
    const link = await this.sessions.spendLink(linkQuerySchema.safeParse(request.query).data?.code ?? '');
    if (!link || !(await this.authenticator.stillGranted(link))) return refuse(response, 'link_spent');
    return this.startSession(response, link, link.next);
  }

  @Get('me')
  @Route({ tier: 'viewer', summary: 'Who is calling', reply: callerViewSchema })
  me(@Req() request: Request): CallerView {
    const { actor, name, role, session, expiresAt } = signedIn(request);
    const csrfToken = session?.csrfToken ?? null;
    return { actor, name, role: accessRoleSchema.parse(role), csrfToken, expiresAt: expiresAt?.toISOString() ?? null };
  }

  @Post('sign-out')
  @Route({ tier: 'viewer', summary: 'End this session', reply: okSchema })
  @HttpCode(200)
  async signOut(@Req() request: Request, @Res({ passthrough: true }) response: Response): Promise<{ ok: true }> {
    const { session, actor } = signedIn(request);
    if (!session) throw new ApiError(409, 'no_session', 'A token has no session. `andon token revoke` ends a token.');
    this.cookies.clear(response, 'session');
    await this.sessions.endOne(session.id, { by: actor, reason: 'signed_out' });
    return { ok: true };
  }

  private async sendToProvider(
    response: Response,
    oidc: OidcSettings,
    query: SignInQuery,
    mayAskOffline: boolean,
  ): Promise<void> {
    const begun = await this.oidc.begin(oidc, this.callbackUrl(response.req), mayAskOffline).catch(logFailure);
    if (!begun) return refuse(response, 'provider_failed');
    this.cookies.set(response, 'sign_in', new URLSearchParams({ ...begun.checks, ...query }).toString(), SIGN_IN_MS);
    response.redirect(begun.url.href);
  }

  private async startSession(
    response: Response,
    identity: Identity,
    next: string,
    tokens?: ProviderTokens,
  ): Promise<void> {
    const lifeMs = this.settings.current.sessionHours * HOUR_MS;
    const secrets = await this.sessions.start(identity, lifeMs, tokens).catch(logFailure);
    if (!secrets) return refuse(response, 'not_recorded');
    this.cookies.set(response, 'session', secrets.cookie, lifeMs);
    // A browser sends a fragment to no server. This is the only time that the token is given out.
    response.redirect(next + CSRF_FRAGMENT + secrets.csrfToken);
  }

  private callbackUrl({ protocol, headers }: Request): URL {
    return new URL('/api/auth/callback', this.settings.current.publicUrl ?? `${protocol}://${headers.host}`);
  }
}
