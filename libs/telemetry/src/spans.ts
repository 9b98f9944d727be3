import { proxyAgentFor } from '@andon/egress/outgoing';
import type { OtlpSink } from './otlp';

export let sink: OtlpSink | undefined;

/** Exports this process's spans, if the environment names an OTLP receiver. Gives the function that ends it. */
export async function startTracing(onError: (message: string) => void): Promise<() => Promise<void>> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT: any, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: traces } = process.env;
  const endpoint = traces || any;
  if (endpoint && process.env.OTEL_SDK_DISABLED !== 'true') {
    const url = URL.parse(endpoint);
    // Traces are not worth a service that does not start.
    const agent = url && (await proxyAgentFor(url, process.env).catch(({ message }: Error) => void onError(message)));
    sink = new (await import('./otlp')).OtlpSink(onError, agent ?? undefined);
  }
  return async () => {
    await sink?.stop();
    sink = undefined;
  };
}
