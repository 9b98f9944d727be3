import { Refusal } from '@andon/home';

export function requireLinux(platform: NodeJS.Platform = process.platform): void {
  if (platform === 'linux') return;
  const route = platform === 'win32' ? 'in WSL 2' : 'in a Linux container or virtual machine';
  throw new Refusal(
    'sandbox_unavailable',
    `Andon's sandbox needs Linux. Run Andon ${route}, or set ANDON_URL and ANDON_TOKEN to use one that runs elsewhere.`,
  );
}
