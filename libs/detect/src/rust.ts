import { field, type Commands, type Manifests } from './repository';

export async function detectRust(manifests: Manifests): Promise<Commands | undefined> {
  if (!manifests.has('Cargo.toml')) return undefined;
  const workspace = field(await manifests.toml('Cargo.toml'), 'workspace');
  // A project that lists default members has left the others out for a reason.
  const scope = workspace && !field(workspace, 'default-members') ? ' --workspace' : '';
  return { language: 'Rust', setup: ['cargo fetch'], verify: [`cargo test --offline${scope}`] };
}
