import { parseRequest } from '@andon/run-requests';
import { Injectable, type ArgumentMetadata, type PipeTransform } from '@nestjs/common';
import { z, type ZodType } from 'zod';

/** For a body that may be left out. */
export const orEmpty = (schema: ZodType): ZodType => z.preprocess((body) => body ?? {}, schema);

/** Parses every parameter that names a schema, as in `@Body({ schema })`. */
@Injectable()
export class ZodValidationPipe implements PipeTransform {
  transform(value: unknown, { schema }: ArgumentMetadata): unknown {
    return schema ? parseRequest(schema as ZodType, value) : value;
  }
}
