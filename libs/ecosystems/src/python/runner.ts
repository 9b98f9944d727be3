import { shellWord } from '../formats/shell';
import { hookRequest, readJournals } from '../reports/journal';
import { ASKING, type Runner } from '../reports/runner';

const names: Runner['names'] = ['pytest', 'unittest', 'django'];

/** Where the user's own packages go, and where Poetry, Pipenv, Hatch, pipx and uv keep environments. */
const IN_HOME = [
  '{*,.[!.]*,.virtualenvs/*,.cache/pypoetry/virtualenvs/*}',
  '.local/share/{virtualenvs/*,hatch/env/virtual/*/*/*,pipx/venvs/*,uv/tools/*}',
];

/**
 * Python runs the `.pth` files among its packages as it starts, and this one does nothing outside a check. PYTHONPATH
 * would not do: commands set it anew, or give it a default that applies only while it is unset.
 */
export const runner: Runner = {
  names,
  narrows: true,
  ask(context) {
    const { root, cwd, home, folder, hooks } = context;
    const load = `(sys.path.append('${hooks}/python'), __import__('andon_tests'), sys.path.pop())`;
    const projects = [...new Set([root, cwd === '.' ? root : `${root}/${cwd}`])].map(shellWord).join(' ');
    const place = `#!/bin/bash
shopt -s nullglob
mkdir -p ${home}/.local/lib/python3.{6..16}/site-packages
mapfile -d '' found < <(find ${projects} -maxdepth 4 \\( -name node_modules -o -name .git \\) -prune -o -name pyvenv.cfg -printf '%h\\0')
for environment in "\${found[@]}" ${IN_HOME.map((glob) => `${home}/${glob}`).join(' ')}; do
  for site in "$environment"/lib/{python,pypy}3*/site-packages; do echo "$1" >"$site/andon.pth"; done
done
`;
    const line = `import os, sys; sys.version_info >= (3, 6) and os.environ.get('${ASKING}') and ${load}`;
    return {
      files: { 'request.json': hookRequest(context, names), place },
      shell: `bash ${folder}/place ${shellWord(line)} 2>/dev/null`,
    };
  },
  read: readJournals,
};
