import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { Grader } from './grader';
import { Sampler } from './sampler';
import { ScoreBook } from './score-book';
import { ScoresController } from './scores.controller';
import { ScoringClaims } from './scoring-claims';

@Module({
  imports: [AccessModule],
  controllers: [ScoresController],
  providers: [Grader, Sampler, ScoreBook, ScoringClaims],
})
export class EvalsModule {}
