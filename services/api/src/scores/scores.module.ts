import { ScoreLog } from '@andon/scores';
import { provideRepositories } from '@andon/service';
import { ScoreRepository } from '@andon/store';
import { Module } from '@nestjs/common';
import { ScoresController } from './scores.controller';

@Module({ controllers: [ScoresController], providers: [...provideRepositories(ScoreRepository), ScoreLog] })
export class ScoresModule {}
