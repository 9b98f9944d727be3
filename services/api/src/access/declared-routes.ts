import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { Express, Request, Router } from 'express';
import { OPENAPI, templateOf, type OpenApiDocument } from '../http/openapi';

const patternOf = (template: string): RegExp =>
  new RegExp(`^${template.replace(/[^\w/{}]/g, '\\$&').replace(/\{\w+\}/g, '[^/]+')}/?$`, 'i');

function servedBy({ stack }: Router): string[] {
  return stack.flatMap(({ route, handle }) => {
    if (!route) return 'stack' in handle ? servedBy(handle as Router) : [];
    return route.stack.map(({ method = 'all' }) => `${method} ${templateOf(String(route.path))}`);
  });
}

/** The routes of the OpenAPI document, held against those that are really served. */
@Injectable()
export class DeclaredRoutes implements OnApplicationBootstrap {
  private readonly declared = new Set<string>();
  private readonly open: { method: string; template: string; pattern: RegExp }[] = [];

  constructor(
    @Inject(OPENAPI) { paths }: OpenApiDocument,
    private readonly host: HttpAdapterHost,
  ) {
    for (const [template, operations] of Object.entries(paths)) {
      for (const [method, operation] of Object.entries(operations)) {
        this.declared.add(`${method} ${template}`);
        if (operation['x-andon-tier'] === 'open') this.open.push({ method, template, pattern: patternOf(template) });
      }
    }
  }

  /** The document knows only the controllers' own handlers, and not one that is inherited or given to Express. */
  onApplicationBootstrap(): void {
    const served = servedBy(this.host.httpAdapter.getInstance<Express>().router);
    if (served.length === 0) throw new Error("The API's routes could not be listed, so their tiers are unchecked.");
    const stray = served.find((route) => !this.declared.has(route));
    if (stray) throw new Error(`The route "${stray}" declares no tier. Make it a controller's handler with a @Route.`);
  }

  /** The path of the open route that a request is for. */
  openRouteOf({ method, path }: Request): string | undefined {
    const asked = method === 'HEAD' ? 'get' : method.toLowerCase();
    return this.open.find((route) => route.method === asked && route.pattern.test(path))?.template;
  }
}
