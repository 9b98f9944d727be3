import 'react-diff-view/style/index.css';
import './styles/base.css';
import './styles/parts.css';
import './styles/shell.css';
import './styles/run.css';
import './styles/charts.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes } from 'react-router';
import { queries } from './api/client';
import { adoptCsrfToken } from './api/csrf-token';
import { AuditPage } from './audit/audit-page';
import { CredentialsPage } from './credentials/credentials-page';
import { FleetPage } from './fleet/fleet-page';
import { InboxPage } from './inbox/inbox-page';
import { DefinitionPage } from './library/definition-page';
import { LibraryPage } from './library/library-page';
import { OverviewPage } from './overview/overview-page';
import { Page } from './parts/layout';
import { ProjectsPage } from './projects/projects-page';
import { RunPage } from './run/run-page';
import { RunsPage } from './runs/runs-page';
import { StartPage } from './runs/start-page';
import { ApiPage } from './shell/api-page';
import { Session } from './shell/session';
import { Shell } from './shell/shell';
import { applyTheme } from './shell/theme';

const unknown = (
  <Page title="There is no such page">
    <Link to="/">Go to the inbox</Link>
  </Page>
);

applyTheme();
await adoptCsrfToken();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <BrowserRouter>
      <Session>
        <Routes>
          <Route element={<Shell />}>
            <Route index element={<InboxPage />} />
            <Route path="runs" element={<RunsPage />} />
            <Route path="runs/new" element={<StartPage />} />
            <Route path="runs/:id/:tab?" element={<RunPage />} />
            <Route path="overview" element={<OverviewPage />} />
            <Route path="fleet" element={<FleetPage />} />
            <Route path="audit" element={<AuditPage />} />
            <Route path="library" element={<LibraryPage />} />
            <Route path="library/definition" element={<DefinitionPage />} />
            <Route path="projects" element={<ProjectsPage />} />
            <Route path="credentials" element={<CredentialsPage />} />
            <Route path="api/*" element={<ApiPage />} />
            <Route path="*" element={unknown} />
          </Route>
        </Routes>
      </Session>
    </BrowserRouter>
  </QueryClientProvider>,
);
