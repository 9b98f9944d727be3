import { shellWord } from '../formats/shell';
import { hookRequest, readJournals } from '../reports/journal';
import { ASKING, type Runner } from '../reports/runner';

const names: Runner['names'] = ['pytest', 'unittest', 'django'];

/** Every Python process loads the hook, which waits for a test runner to be imported. */
export const runner: Runner = {
  names,
  narrows: true,
  ask(context) {
    const { root, cwd, home, folder } = context;
    const hooks = `${context.hooks}/python`;
    const load = `(sys.path.append('${hooks}'), __import__('andon_tests'), sys.path.pop())`;
    const projects = [...new Set([root, `${root}/${cwd}`])].map(shellWord);
    const sites = [...projects.map((path) => `${path}/{.venv,venv}`), `${home}/.local`];
    return {
      files: {
        'request.json': hookRequest(context, names),
        'andon.pth': `import os, sys; sys.version_info >= (3, 6) and os.environ.get('${ASKING}') and ${load}\n`,
      },
      shell: [
        `export PYTHONPATH=${hooks}\${PYTHONPATH:+:$PYTHONPATH}`,
        // Commands often set PYTHONPATH anew. Python also reads this file, which does nothing outside a check.
        `mkdir -p ${home}/.local/lib/python3.{8..16}/site-packages 2>/dev/null`,
        `for site in ${sites.map((path) => `${path}/lib/python3*/site-packages`).join(' ')}; do`,
        `  [ -d "$site" ] && echo "$(<${folder}/andon.pth)" 2>/dev/null >"$site/andon.pth"`,
        'done',
      ].join('\n'),
    };
  },
  read: readJournals,
};
