import { pathsOf, type CommandEntry } from '@andon/settings';
import { Document, visit } from 'yaml';
import type { Detected } from './detect-commands';

const OPTIONAL_SETTINGS = `# Variables for every command. Never put a secret here: agents can read them.
# env: { TZ: UTC }

# Paths that no agent may change, beside the built-in ones such as this file and .github/.
# protectedPaths: ['infra/**']

# The name of an installed workflow.
# workflow: standard

# Limits on one change. They apply where they are below the operator's.
# limits: { files: 40, changedLines: 2000 }

# Sections of a Markdown file that every agent is given.
# guidance: { file: CONTRIBUTING.md, sections: [Code style] }

# A change to one of these paths gets a UX review, in the app that this command starts.
# ui: { paths: ['web/**'], start: npm run dev, port: 5173 }
`;

const ABOUT_PATHS = `# A command with \`paths\` is skipped when a change touches none of them. They hold its project, the projects that it
# uses and what all share. Add to them when it comes to use another, or remove them to run it for every change.
`;

/** One command to a line, and its globs together on another. */
function renderList(key: string, commands: CommandEntry[]): string {
  const document = new Document({ [key]: commands }, { aliasDuplicateObjects: false });
  visit(document, { Seq: (_, list, parents) => void (list.flow = parents.length > 3) });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, singleQuote: true });
}

/** The `andon.yaml` that `andon init` writes. */
export function renderProjectFile({ languages, setup, verify }: Detected): string {
  // A list that was not found stays out, so that it is detected again once the project has grown one.
  const list = (key: string, commands: CommandEntry[], example: string): string =>
    commands.length > 0 ? renderList(key, commands) : `# ${key}: [${example}]\n`;
  const noVerify = '# None was detected, and no run starts without one. Name the command that runs your tests.\n';
  return `# Andon's settings for this repository. Run \`andon check\` after you edit them.
# Detected: ${languages.join(', ') || 'no language that Andon knows'}.

# Commands that install dependencies. They run in the sandbox, with network, before any agent does.
# What they make is cached, so leave building the project to verify.
${list('setup', setup, 'make deps')}
# Commands that every change must pass. They run in the sandbox, without network.
${verify.length > 0 ? '' : noVerify}${verify.some(pathsOf) ? ABOUT_PATHS : ''}${list('verify', verify, 'make test')}
${OPTIONAL_SETTINGS}`;
}
