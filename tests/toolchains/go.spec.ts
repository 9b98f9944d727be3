import { workspaceFixture } from '@andon/testing';

const FILES = {
  'go.mod': 'module example.com/label\n\ngo 1.20\n\nrequire github.com/google/uuid v1.6.0\n',
  'label.go': `package label

import (
	"fmt"

	"github.com/google/uuid"
)

func Label() string { return fmt.Sprintf("%s", uuid.Nil) }
`,
};

it('runs go vet offline with the modules that setup downloaded, and fails broken code', async () => {
  const { edit, verify, changed } = await workspaceFixture(FILES, { setup: ['go mod download all'] });
  const broken = await edit(`go vet ./... && sed -i 's/"%s", uuid.Nil/"%d", uuid.NewString()/' label.go`);
  expect(await changed(broken)).toEqual(['modified label.go']);
  expect(await verify('go vet ./...', broken)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('format %d'),
  });
}, 600_000);
