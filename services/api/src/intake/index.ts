import type { Feature } from '../feature';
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
import { SettingsFixer } from './settings-fixer';
import { Schedules } from './schedules';
import { Sightings } from './sightings';
import { SlackMessages } from './slack-messages';
import { Sources } from './sources';
import { Tasks } from './tasks';
import { Tickets } from './tickets';
import { WebhooksController } from './webhooks.controller';

export const intakeFeature: Feature = {
  controllers: [IntakeController, WebhooksController],
  providers: [
    ...[Retries, RunStarter, SettingsFixer],
    ...[Agenda, Intake, Projects, Sightings, Sources, Tasks, Tickets],
    ...[Conversations, Issues, Notices, Polls, PullRequests, Repairs, Requests, Schedules, SlackMessages],
  ],
  // A signature covers the raw bytes, of which GitHub sends up to 25 MB.
  mount: (app) =>
    void app.useBodyParser('raw', {
      type: ({ url }) => url?.startsWith('/api/webhooks/'),
      limit: '25mb',
      inflate: false,
    }),
};
