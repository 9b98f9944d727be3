import type { ProjectView } from '@andon/protocol';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRead } from '../api/client';
import { options, useFilters } from '../parts/forms';
import { Empty } from '../parts/states';
import { Output } from '../parts/text';

const EXAMPLE = `projects:
  shop:
    repositories:
      - url: https://github.com/acme/shop.git`;

export const useProjects = (): UseQueryResult<ProjectView[]> => useRead(['projects'], (api) => api.projects());

export const NoProjects = (): ReactNode => (
  <Empty title="No project is configured">
    Without one, start a run with <code>andon run "what is wrong"</code> in a repository. To start runs here, name a
    repository in config.yaml:
    <Output text={EXAMPLE} />
  </Empty>
);

export function ProjectFilter(): ReactNode {
  const [{ project }, change] = useFilters();
  const configured = useProjects().data?.map(({ name }) => name) ?? [];
  // A link may name a project that has since left config.yaml.
  const names = configured.concat(project ?? []);
  if (names.length === 0) return null;
  return (
    <select aria-label="Project" value={project ?? ''} onChange={({ target }) => change({ project: target.value })}>
      {options([['', 'All projects'], ...names])}
    </select>
  );
}
