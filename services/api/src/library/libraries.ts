import { homeOf } from '@andon/home';
import { loadLibrary, type Library } from '@andon/library';
import { Inject, Injectable } from '@nestjs/common';
import { valid } from '../api-error';
import { OPTIONS, type ApiOptions } from '../options';

@Injectable()
export class Libraries {
  constructor(@Inject(OPTIONS) private readonly options: ApiOptions) {}

  /** Every installed definition, whichever repositories it applies to. */
  async current(): Promise<Library> {
    return valid(await loadLibrary(homeOf(this.options.env)));
  }
}
