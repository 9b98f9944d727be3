import { gradeRequestSchema, subjects, type Grades } from '@andon/protocol';
import { isActive } from '@andon/run';
import { ConfigFile, Libraries, RequestRefusal, Runs } from '@andon/run-requests';
import { gradedSteps } from '@andon/scores';
import { Controller } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';
import { z } from 'zod';
import { Grader } from './grader';

const requestSchema = gradeRequestSchema.extend({ actor: z.string() });

@Controller()
export class GradesController {
  constructor(
    private readonly config: ConfigFile,
    private readonly grader: Grader,
    private readonly libraries: Libraries,
    private readonly runs: Runs,
  ) {}

  @MessagePattern<string>(subjects.request('scorer', 'grade'))
  async grade(@Payload() message: unknown): Promise<Grades> {
    const { run: id, scorer: only, maxCostUsd = Infinity, actor } = requestSchema.parse(message);
    const [run, { scorers }, config] = await Promise.all([
      this.runs.find(id),
      this.libraries.current(),
      this.config.read(),
    ]);
    if (isActive(run))
      throw new RequestRefusal('conflict', 'run_active', `${id} has not ended. Grade it after \`andon wait ${id}\`.`);
    if (only !== undefined && !scorers.has(only))
      throw new RequestRefusal('not_found', 'unknown_scorer', 'There is no such scorer. `andon scores` names them.');

    const grades: Grades = { scores: [], spentUsd: 0 };
    for (const scorer of scorers.values()) {
      if ((only ?? scorer.name) !== scorer.name || gradedSteps(run, scorer).length === 0) continue;
      const grading = { run, scorer, config, actor, again: true, maxCostUsd: maxCostUsd - grades.spentUsd };
      const { score, spentUsd } = await this.grader.grade(grading);
      grades.scores.push(score);
      grades.spentUsd += spentUsd;
    }
    return grades;
  }
}
