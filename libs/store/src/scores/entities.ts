import { ScoreClaimEntity } from './score-claim.entity';
import { ScoringSpendEntity } from './scoring-spend.entity';

export const SCORES_ENTITIES = [ScoreClaimEntity, ScoringSpendEntity];
