import { ScoreLog } from '@andon/scores';
import { ScoreRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { ScoresController } from './scores.controller';

@Module({ controllers: [ScoresController], providers: [ScoreRepository, ScoreLog] })
export class ScoresModule {}
