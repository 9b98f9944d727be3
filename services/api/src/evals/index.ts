import type { Feature } from '../feature';
import { Grader } from './grader';
import { Sampler } from './sampler';
import { ScoreBook } from './score-book';
import { ScoresController } from './scores.controller';
import { ScoringClaims } from './scoring-claims';

export const evalsFeature: Feature = {
  controllers: [ScoresController],
  providers: [Grader, Sampler, ScoreBook, ScoringClaims],
};
