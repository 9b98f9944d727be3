import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module';
import { LibraryModule } from '../library/library.module';
import { Agenda } from './agenda';
import { Conversations } from './conversations';
import { Intake } from './intake';
import { IntakeController } from './intake.controller';
import { Issues } from './issues';
import { Notices } from './notices';
import { Polls } from './polls';
import { Projects } from './projects';
import { PullRequests } from './pull-requests';
import { Repairs } from './repairs';
import { Requests } from './requests';
import { Retries } from './retries';
import { RunStarter } from './run-starter';
import { Schedules } from './schedules';
import { SettingsFixer } from './settings-fixer';
import { Sightings } from './sightings';
import { SlackMessages } from './slack-messages';
import { Sources } from './sources';
import { Tasks } from './tasks';
import { Tickets } from './tickets';
import { WebhooksController } from './webhooks.controller';

@Module({
  imports: [AccessModule, LibraryModule],
  controllers: [IntakeController, WebhooksController],
  providers: [
    ...[Retries, RunStarter, SettingsFixer],
    ...[Agenda, Intake, Projects, Sightings, Sources, Tasks, Tickets],
    ...[Conversations, Issues, Notices, Polls, PullRequests, Repairs, Requests, Schedules, SlackMessages],
  ],
  exports: [Requests, Retries],
})
export class IntakeModule {}
