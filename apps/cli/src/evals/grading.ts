import type { Api } from '@andon/client';
import { gradesSchema, type GradeRequest, type Grades } from '@andon/protocol';

/** The answer comes once every scorer has had its turn. */
const SILENCE_MS = 30 * 60_000;

export const askForGrades = (api: Api, request: GradeRequest): Promise<Grades> =>
  api.send(gradesSchema, 'POST', 'scores', request, SILENCE_MS);
